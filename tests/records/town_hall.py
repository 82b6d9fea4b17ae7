"""An office with a plan, two units, four people and a clock that stands still."""

import io
import json
import uuid
from dataclasses import replace
from datetime import UTC, date, datetime

from sqlalchemy import select

from mtc.engine.types import Suggestion
from mtc.intake.readers import Reading
from mtc.records import filing
from mtc.records.browsing import case_documents, find_case, get_case
from mtc.records.deliveries import Delivery, register_deliveries
from mtc.records.documents import get_document
from mtc.records.jrwa_file import PlanRow
from mtc.records.numbering import NewCase
from mtc.records.plan import import_plan
from mtc.records.readings import Result, store_readings
from mtc.records.suggestions import store_suggestions
from mtc.service.importing import import_path
from mtc.store.tables import Direction, Event, Role, Unit, User

TODAY = date(2026, 6, 10)
PLAN = [
    PlanRow("0", "Zarządzanie gminą"),
    PlanRow("0050", "Zarządzenia wójta", "A"),
    PlanRow("3220", "Dowody księgowe", "B5", "faktury i rachunki"),
    PlanRow("50", "Zarządzanie kryzysowe", "B5"),
    PlanRow("6", "Rozwój gminy"),
    PlanRow("6131", "Usuwanie drzew i krzewów", "B5"),
    PlanRow("68", "Gospodarka nieruchomościami"),
    PlanRow("6840", "Sprzedaż nieruchomości", "BE10"),
]


def case_suggestion(case, probability=0.9, reasons=()):
    return Suggestion(case.sign, case.class_symbol, probability, True, list(reasons), case.unit, case.id)


def no_case_suggestion(symbol, outcome="new_case"):
    return Suggestion(None, symbol, 0.1, True, [], outcome=outcome)


class TownHall:
    def __init__(self, office):
        self.now = datetime(2026, 6, 10, 10, tzinfo=UTC)
        self.office = replace(office, now=lambda: self.now)
        import_plan(self.office, None, PLAN)
        with office.database.write() as session:
            session.add_all([Unit(symbol="GN", name="Nieruchomości"), Unit(symbol="OŚ", name="Środowisko")])
            session.flush()
            self.administrator = _person(session, "Adam Sowa", Role.ADMINISTRATOR)
            self.registry = _person(session, "Renata Kos", Role.REGISTRY)
            self.gn_clerk = _person(session, "Grażyna Lis", Role.CLERK, "GN")
            self.os_clerk = _person(session, "Olga Żubr", Role.CLERK, "OŚ")

    def configure(self, **settings):
        self.office = replace(self.office, settings=self.office.settings.model_copy(update=settings))

    def deliver(self, text, *, day=None, by=None, direction=Direction.INCOMING):
        original = self.office.originals.put(io.BytesIO(text.encode()))
        received_at = day and datetime.fromisoformat(f"{day}T09:00Z")
        delivery = Delivery(uuid.uuid4().hex, "pismo.txt", original, direction=direction, received_at=received_at)
        return register_deliveries(self.office, by, [delivery])[0]

    def letter(self, title="Pismo", *, text=None, sender=None, suggestions=(), **delivery):
        """The id of a letter that waits for a clerk."""
        document = self.deliver(f"{title} {text} {uuid.uuid4()}", **delivery)
        reading = Reading(text=text or title, title=title, sender=sender)
        store_readings(self.office, [Result(document.id, reading)])
        store_suggestions(self.office, {document.id: list(suggestions)}, after_event=0)
        return document.id

    def open(self, document=None, symbol="6840", *, unit="GN", by=None, **new):
        return filing.open_case(self.office, by, document or self.letter(), NewCase(symbol, unit=unit, **new)).case

    def case(self, *titles, **new):
        """A case with a letter of each title."""
        case = self.open(self.letter(titles[0]), **new)
        for title in titles[1:]:
            self.file(self.letter(title), case)
        return case

    def file(self, document, case, by=None):
        return filing.file_in_case(self.office, by, document, case.id).case

    def signed(self, sign):
        return find_case(self.office, None, sign)

    def fresh(self, case):
        return get_case(self.office, None, case.id)

    def document(self, document_id):
        return get_document(self.office, None, document_id)

    def ids(self, case):
        return [document.id for document in case_documents(self.office, None, case.id)]

    def titles(self, case):
        return [document.label for document in case_documents(self.office, None, case.id)]

    def events(self):
        with self.office.database.read() as session:
            return session.execute(select(Event.__table__).order_by(Event.number)).all()

    def import_lines(self, *lines):
        return import_path(self.office, corpus_file(self.office.settings.home.parent, *lines))


def corpus_file(folder, *lines):
    usual = {"category": "6840", "date": "2026-01-05", "text": "Treść pisma"}
    rows = [json.dumps({"id": number} | usual | line) for number, line in enumerate(lines)]
    (folder / "history.jsonl").write_text("\n".join(rows))
    return folder / "history.jsonl"


def _person(session, name, role, unit=None):
    login = name.split()[0].lower()
    session.add(user := User(login=login, full_name=name, position="inspektor", role=role, unit=unit, password_hash=""))
    return user
