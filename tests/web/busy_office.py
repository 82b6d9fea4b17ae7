"""A trained office with two units. The unit GN has a document in every state, and words that occur nowhere else."""

import io
from dataclasses import dataclass
from datetime import timedelta

from mtc.intake.readers import read_file
from mtc.records import browsing, cases, corrections, credentials, filing, regrouping, users
from mtc.records.documents import get_document
from mtc.records.erasure import erase_document
from mtc.records.importing.entries import Entry
from mtc.records.importing.history import import_history
from mtc.records.jrwa_file import PlanRow
from mtc.records.numbering import NewCase
from mtc.records.plan import import_plan
from mtc.records.units import save_unit
from mtc.service import desk
from mtc.service.daemon import Daemon
from mtc.service.training import train_now
from mtc.store.tables import Role, State
from tests.intake.readers.files import joined_pdf, mail, pdf, pdf_lines
from tests.support import wait_for

PASSWORD = "four unrelated words here"
PLAN = {
    "3": "Finanse",
    "32": "Rachunkowość",
    "322": "Księgowość",
    "3220": "Dowody księgowe",
    "6": "Środowisko i nieruchomości",
    "61": "Ochrona środowiska",
    "613": "Ochrona przyrody",
    "6131": "Usuwanie drzew",
    "68": "Nieruchomości",
    "684": "Obrót nieruchomościami",
    "6840": "Sprzedaż nieruchomości",
}
STREETS = ("Polna", "Leśna", "Krótka", "Szkolna", "Ogrodowa", "Lipowa", "Łąkowa", "Brzozowa", "Kwiatowa", "Sosnowa")
STAGES = {
    "GN": ("Wniosek o sprzedaż gruntu", "Wycena gruntu", "Ogłoszenie o przetargu", "Wpłata wadium"),
    "OS": ("Wniosek o usunięcie dębu", "Oględziny dębu", "Opinia dendrologa", "Uzupełnienie wniosku"),
}
SECRETS = ("Tajemnicki", "GN.6840", "gruntu", "poufny")


@dataclass(frozen=True)
class Matter:
    unit: str
    number: int

    @property
    def sign(self):
        return f"{self.unit}.{'6840' if self.unit == 'GN' else '6131'}.{self.number}.2020"

    @property
    def sender(self):
        return f"Jan Tajemnicki {self.number}" if self.unit == "GN" else f"Anna Jawna {self.number}"

    def letter(self, subject, *, quoting=True):
        parcel = f"{100 * len(self.unit) + ord(self.unit[0])}{self.number}/{self.number}"
        sign = f"Znak sprawy: {self.sign}\n" if quoting else ""
        place = f"działki nr {parcel} przy ul. {STREETS[self.number - 1]} {self.number + ord(self.unit[0])}"
        return f"{self.sender}\n{sign}\nDotyczy: {subject}\n\n{subject}: pismo w sprawie {place}.\n"


MATTERS = [Matter(unit, number) for number in range(1, 11) for unit in ("GN", "OS")]


def invoice(number):
    return f"Faktura VAT nr {number}/2020\n\nPapier i tonery, do zapłaty {number}00 zł przelewem.\n"


def history(now):
    for stage in range(4):
        for place, matter in enumerate(MATTERS):
            subject = STAGES[matter.unit][stage]
            yield Entry(
                key=f"{matter.sign}:{stage}",
                where="",
                category=matter.sign.split(".")[1],
                case=matter.sign,
                date=now - timedelta(days=600 - 10 * place - 33 * stage),
                title=subject,
                sender=matter.sender,
                name=f"{stage}.txt",
                text=matter.letter(subject, quoting=stage % 2),
            )
    for number in range(1, 9):
        when = now - timedelta(days=600 - 35 * number)
        yield Entry(f"invoice:{number}", "", "3220", date=when, name="faktura.txt", text=invoice(number), unit="OS")


def add_people(office):
    for login, role, unit in (
        ("admin", Role.ADMINISTRATOR, None),
        ("registry", Role.REGISTRY, None),
        ("gn", Role.CLERK, "GN"),
        ("os", Role.CLERK, "OS"),
    ):
        name = f"Ewa {login.title()}"
        users.create_user(
            office, None, login=login, password=PASSWORD, role=role, unit=unit, full_name=name, position="Inspektor"
        )


def deliver(daemon, name, content, actor=None):
    """The id of a document, once it has been read."""
    data = content.encode() if isinstance(content, str) else content
    number = desk.upload(daemon, actor, name, io.BytesIO(data)).id
    wait_for(lambda: get_document(daemon.office, None, number).state != State.PENDING)
    return number


def fill(office):
    """The ids of GN's documents by their state, and of some of its cases."""
    import_plan(office, None, [PlanRow(symbol, title, "B5" if symbol[3:] else None) for symbol, title in PLAN.items()])
    for unit in STAGES:
        save_unit(office, None, unit, f"Referat {unit}")
    import_history(office, lambda: sorted(history(office.now()), key=lambda entry: entry.date), read_file)
    add_people(office)
    train_now(office)
    clerk = users.find_user(office, "gn")
    credentials.create_token(office, clerk, clerk.id, "poufny")
    with Daemon(office) as daemon:
        documents = _documents_in_every_state(daemon, clerk)
    return {"documents": documents, "cases": _cases_in_every_state(office, clerk)}


def _documents_in_every_state(daemon, clerk):
    office, matter = daemon.office, MATTERS[0]
    case = browsing.find_case(office, None, matter.sign)
    pages = [pdf(pdf_lines(f"Znak sprawy: {matter.sign}", f"Strona {n} pisma o wycenie gruntu")) for n in (1, 2, 3)]
    page_with_script = b"<html><body><p>Mapa gruntu</p><script>document.title = 'ran'</script></body></html>"
    files = {
        "waiting": ("poufny.txt", matter.letter("Pytanie o cenę gruntu")),
        "repeat": ("poufny-znowu.txt", matter.letter("Pytanie o cenę gruntu")),
        "pdf": ("poufny.pdf", joined_pdf(*pages)),
        "mail": ("poufny.eml", mail(matter.letter("Mapa gruntu"), {"mapa.html": page_with_script})),
        "unreadable": ("poufny.bin", bytes(range(256)) * 4),
        "split": ("poufny-stos.pdf", joined_pdf(*pages[:2])),
    }
    for state in ("filed", "automatic", "class_only", "rejected", "erased"):
        files[state] = (f"poufny-{state}.txt", matter.letter(f"Pismo {state} o cenie gruntu"))
    ids = {state: deliver(daemon, name, content, clerk) for state, (name, content) in files.items()}
    for part in desk.split(daemon, clerk, ids["split"], [1, 2]):
        wait_for(lambda part=part: get_document(office, None, part.id).state == State.WAITING)
    filing.file_automatically(office, ids["automatic"], case.id)
    filing.file_in_class(office, clerk, ids["class_only"], "3220")
    filing.reject(office, clerk, ids["rejected"])
    filing.file_in_case(office, clerk, ids["filed"], case.id)
    erase_document(office, None, ids["erased"])
    return {**ids, "note": corrections.add_note(office, clerk, case.id, "Telefon w sprawie gruntu").id}


def _cases_in_every_state(office, clerk):
    late, closed, moved = (browsing.find_case(office, None, Matter("GN", number).sign) for number in (1, 9, 10))
    yesterday = office.today() - timedelta(days=1)
    cases.assign_case(office, clerk, late.id, unit="GN", assignee_id=clerk.id, deadline=yesterday, instructions="Pilne")
    cases.close_case(office, clerk, closed.id)
    successor = regrouping.reregister_case(office, clerk, moved.id, NewCase("6840"))
    return {"open": late.id, "closed": closed.id, "moved": moved.id, "successor": successor.id}
