"""Writes cases as an archival package, described in schema 1.7."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePosixPath

from lxml import etree
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from mtc.errors import InputError, NotFoundError
from mtc.intake.readers.markup import Element
from mtc.progress import track
from mtc.records.archive_containers import AddFile, new_container
from mtc.records.archive_metadata import CASE_SIGN, CLASS, FILE_NAME, NOTE, ORIGIN, SENDER_SIGN, STILL_OPEN, UNIT
from mtc.records.browsing import CaseFilter, case_conditions, find_case
from mtc.store.check import hash_of
from mtc.store.office import Office
from mtc.store.tables import Case, Content, Direction, Document, Filing, JrwaClass

_NAMESPACE = "http://www.mswia.gov.pl/standardy/ndap"
_DATE_KINDS = {Direction.INCOMING: "otrzymany", Direction.OUTGOING: "wyslany", Direction.NOTE: "stworzony"}
# The regulation forbids some characters in names and Windows others; these are safe everywhere.
_UNSAFE_IN_NAME = re.compile(r"[^\w.()-]+|\.{2,}")
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Exported:
    cases: int
    documents: int


def export_cases(office: Office, target: Path, signs: Sequence[str], among: CaseFilter) -> Exported:
    """The cases that pass the filter and, if signs are given, have one of them."""
    named = [Case.id.in_([find_case(office, None, sign).id for sign in signs])] if signs else []
    office.require_outside_inbox(target)
    with new_container(target) as add, office.database.read() as session:
        chosen = case_conditions(office, session, None, among) + named
        writer = _Writer(office, session, add)
        exported = Exported(writer.write_cases(chosen), writer.write_documents(chosen))
        if not exported.documents:
            raise NotFoundError("No case with documents matches that choice.")
    return exported


class _Writer:
    def __init__(self, office: Office, session: Session, add: AddFile) -> None:
        self._office = office
        self._session = session
        self._add = add

    def write_cases(self, chosen: list[ColumnElement[bool]]) -> int:
        query = select(Case, JrwaClass).join(JrwaClass).where(*chosen).order_by(Case.id)
        count = 0
        for case, jrwa_class in track(self._session.execute(query.execution_options(yield_per=500)), "Cases"):
            count += 1
            self._add_xml(f"sprawy/{_safe_name(count, case.sign + '.xml')}", self._describe_case(case, jrwa_class))
        return count

    def write_documents(self, chosen: list[ColumnElement[bool]]) -> int:
        """Numbered in the order of the histories, which so survives equal dates."""
        query = (
            select(Document, Content.text, Case.sign, Case.title)
            .join(Filing, Filing.document_id == Document.id)
            .join(Case, Case.id == Filing.case_id)
            .outerjoin(Content, (Content.document_id == Document.id) & Document.sha256.is_(None))
            .where(*chosen)
            .order_by(Document.received_at, Document.id, Case.id)
        )
        rows = self._session.execute(query.execution_options(yield_per=500))
        count = 0
        for (document, text), filings in track(groupby(rows, key=lambda row: row[:2]), "Documents"):
            count += 1
            self._write_document(count, document, text or "", [(row.sign, row.title) for row in filings])
        return count

    def _write_document(self, number: int, document: Document, text: str, cases: list[tuple[str, str]]) -> None:
        if document.sha256:
            name, media_type = document.name, document.media_type or "application/octet-stream"
            path = self._office.originals.path(document.sha256)
            if not path.is_file() or hash_of(path) != document.sha256:
                raise InputError("The original of document {id} is missing or damaged: run mtc check.", id=document.id)
            with path.open("rb") as original:
                self._add(f"dokumenty/{_safe_name(number, name)}", original, path.stat().st_size)
        else:  # a note, or a line of a corpus
            name, media_type = document.name.removesuffix(".txt") + ".txt", "text/plain"
            self._add_bytes(f"dokumenty/{_safe_name(number, name)}", text.encode())
        self._add_xml(
            f"metadane/{_safe_name(number, name)}.xml", self._describe_document(document, name, media_type, cases)
        )

    def _describe_document(
        self, document: Document, name: str, media_type: str, cases: list[tuple[str, str]]
    ) -> list[Element | None]:
        is_note = document.direction is Direction.NOTE
        moment = document.received_at.astimezone(self._office.settings.timezone)
        own_name = None if document.direction is Direction.INCOMING else self._office.settings.office_name
        identifiers = {ORIGIN: document.origin, "RPW": document.rpw, FILE_NAME: name, SENDER_SIGN: document.sender_sign}
        return [
            _node("data", typ=_DATE_KINDS[document.direction], czas=moment.isoformat()),
            _node("data", typ="stworzony", czas=document.letter_date) if document.letter_date and not is_note else None,
            *_access_and_format(media_type),
            *(_node("grupowanie", typ=CASE_SIGN, kod=sign, opis=title) for sign, title in cases),
            *(_node("identyfikator", typ=kind, wartosc=value) for kind, value in identifiers.items() if value),
            _creator(document.sender or own_name),
            _node("typ", kategoria="Text", rodzaj=NOTE if is_note else "pismo"),
            _node("tytul", oryginalny=document.title),
        ]

    def _describe_case(self, case: Case, jrwa_class: JrwaClass) -> list[Element | None]:
        category = jrwa_class.archival_category
        return [
            _node("data", typ="daty skrajne", od=case.opened_on, do=case.closed_on or case.last_activity_on),
            *_access_and_format("text/xml"),
            _node("grupowanie", typ=CLASS, kod=jrwa_class.symbol, opis=jrwa_class.title),
            _node("identyfikator", typ=CASE_SIGN, wartosc=case.sign),
            _node("kwalifikacja", kategoria=category, data=case.opened_on) if category else None,
            _node("status", rodzaj=STILL_OPEN if case.is_open else "zakończona", wersja=1),
            _node("tematyka", _node("inne", klucz=UNIT, wartosc=case.unit)),
            _creator(self._office.settings.office_name),
            _node("typ", kategoria="Collection", rodzaj="Sprawa"),
            _node("tytul", oryginalny=case.title),
        ]

    def _add_xml(self, name: str, elements: list[Element | None]) -> None:
        root = _node("dokument", *(element for element in elements if element is not None))
        self._add_bytes(name, etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True))

    def _add_bytes(self, name: str, data: bytes) -> None:
        self._add(name, io.BytesIO(data), len(data))


def _access_and_format(media_type: str) -> tuple[Element, Element]:
    # Nobody has judged what may be published, so nothing is.
    return _node("dostep", dostepnosc="niedostepne"), _node("format", typ=media_type)


def _creator(name: str | None) -> Element:
    return _node("tworca", _node("podmiot", _node("instytucja", nazwa=name)), funkcja="stworzyl")


def _node(tag: str, *children: Element, **values: object) -> Element:
    """Values come before children. The schema wants each on one line and never blank."""
    node = etree.Element(f"{{{_NAMESPACE}}}{tag}", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    for name, value in values.items():
        etree.SubElement(node, f"{{{_NAMESPACE}}}{name}").text = _NOT_XML.sub(" ", str(value or "")).strip() or "-"
    node.extend(children)
    return node


def _safe_name(number: int, name: str) -> str:
    safe = PurePosixPath(_UNSAFE_IN_NAME.sub("_", name).rstrip("."))
    return f"{number:06}_{safe.stem[:45]}{safe.suffix[:10]}"
