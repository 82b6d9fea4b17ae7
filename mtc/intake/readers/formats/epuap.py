"""ePUAP: letters, the descriptor of a downloaded package, and the UPP and UPD receipts."""

import datetime
from base64 import b64decode
from functools import partial

from lxml import etree

from mtc.intake.readers.contract import Attachment, Content, one_line
from mtc.intake.readers.markup import Element, date_at, find_all, local_name, text_at, values_in
from mtc.messages import Message
from mtc.text.heading import Heading
from mtc.text.signs import parse_sign

_MOST_LINKS_NAMED = 100
_RECEIPTS = {"UPP": "Urzędowe poświadczenie przedłożenia", "UPD": "Urzędowe poświadczenie doręczenia"}


def letter(root: Element) -> Content:
    attachments, remarks = _take_attachments(root)
    senders = find_all(root, "DaneDokumentu/Nadawcy/Podmiot")
    identifiers = [value.text or "" for value in find_all(root, "*//Identyfikator/Wartosc")]
    sign = next((str(sign) for sign in map(parse_sign, identifiers) if sign), None)
    title = text_at(root, "TrescDokumentu/Tytul", "DaneDokumentu/Naglowek/NazwaDokumentu", "*/OpisDokumentu")
    for repeated in find_all(root, "TrescDokumentu/Tytul") + find_all(root, "TrescDokumentu/MiejscowoscDokumentu"):
        repeated.clear()
    return Content(
        text=values_in(*(find_all(root, "TrescDokumentu") or [root])),
        fields=Heading(title, _party_name(senders[0]) if senders else None, _created_on(root), sign),
        references=[
            *([f"sign:{sign}"] if sign else []),
            *(f"nip:{nip}" for sender in senders if (nip := text_at(sender, "*/*/NIP")) and nip.isdigit()),
        ],
        attachments=attachments,
        remarks=remarks,
    )


def descriptor(root: Element) -> Content:
    party = find_all(root, "Dokument/DanePodmiotu")[0]
    first_name = text_at(party, "ImieSkrot") if text_at(party, "TypOsoby") != "PP" else None
    sender = " ".join(filter(None, (first_name, text_at(party, "NazwiskoNazwa"))))
    return Content(fields=Heading(sender=sender, date=date_at(root, "Dokument/DataNadania")), is_letter=False)


def receipt(body: Element) -> Content:
    dates = ("DataDoreczenia", "DataOdbioru", "DataWytworzeniaPoswiadczenia", "DataUtworzeniaPoswiadczenia")
    identifiers = (text_at(body, name) or "" for name in ("IdentyfikatorSprawy", "IdentyfikatorDokumentu"))
    for detail in find_all(body, "InformacjaUzupelniajaca"):
        if detail.get("TypInformacjiUzupelniajacej", "").startswith(("Suma kontrolna", "Id ", "Algorytm")):
            detail.clear()
    return Content(
        text=values_in(body),
        fields=Heading(
            title=_RECEIPTS[local_name(body)],
            sender=text_at(body, "Nadawca/Nazwa"),
            date=date_at(body, *dates, "InformacjaUzupelniajaca"),
            sign=next((str(sign) for sign in map(parse_sign, identifiers) if sign), None),
        ),
        is_letter=False,
    )


def _take_attachments(root: Element) -> tuple[list[Attachment], list[Message]]:
    """Their data leaves the tree, so that what remains is the letter's text."""
    attachments, remarks = [], []
    for holder in find_all(root, ".//Zalacznik"):
        name = holder.get("nazwaPliku") or text_at(holder, "NazwaPliku") or "zalacznik"
        for data in find_all(holder, "DaneZalacznika"):
            text = (data.text or "").strip()
            if holder.get("kodowanie", "").upper() == "URI" or text.startswith(("http://", "https://")):
                remarks.append(Message("The attachment {name} is a link and was not fetched.", name=one_line(name)))
            elif len(data):
                inline = etree.tostring(data[0], encoding="utf-8", xml_declaration=True, with_tail=False)
                attachments.append(Attachment(name, partial(bytes, inline)))
            elif text:
                attachments.append(Attachment(name, partial(b64decode, text + "==")))
            data.clear()
    return attachments, remarks[:_MOST_LINKS_NAMED]


def _party_name(party: Element) -> str | None:
    names = find_all(party, "Osoba/Imie") + find_all(party, "Osoba/Nazwisko")
    return text_at(party, "Instytucja/NazwaInstytucji") or values_in(*names)


def _created_on(root: Element) -> datetime.date | None:
    dates = find_all(root, "DaneDokumentu/Data") + find_all(root, "OpisDokumentu/Data")
    dates.sort(key=lambda date: date.get("typDaty") != "stworzony")
    return next(filter(None, (date_at(date, "Czas") for date in dates)), None)
