"""What clerks write themselves: corrections of what was read, and notes in a case."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, TypedDict, Unpack
from uuid import uuid4

from mtc.errors import ConflictError, InputError
from mtc.records.access import IN_A_CASE
from mtc.records.events import Kind
from mtc.records.indexing import finder_of, index_document
from mtc.records.placing import cases_holding, link, settle
from mtc.records.suggestions import mark_stale
from mtc.records.units import known_unit
from mtc.records.values import one_line, typed_day, typed_line, typed_text
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.tables import Content, Direction, Document, Source, State, User
from mtc.text.references import find_references

_LONGEST_NOTE = 100_000
_LONGEST_NOTE_TITLE = 80
_MOST_REFERENCES = 200


class Corrections(TypedDict, total=False):
    title: str | None
    sender: str | None
    sender_sign: str | None
    letter_date: date | None
    received_on: date
    # Those beyond the text, as a letter would write them or as "kind:value".
    references: Sequence[str]
    unit: str | None


def correct_document(office: Office, actor: User | None, document_id: int, **given: Unpack[Corrections]) -> Document:
    """Change the given details. Its number in the register of incoming mail stays."""
    with working(office, actor) as work:
        document = work.document(document_id)
        if document.state == State.ERASED:
            raise ConflictError("This document was erased.")
        if "unit" in given:
            _route(work, document, given["unit"])
        changed = [name for name, value in _checked(work, document, given).items() if _set(document, name, value)]
        if "references" in given and _set_references(document, given["references"]):
            changed.append("references")
        if changed:
            for case in cases_holding(work, document):
                if not case.is_open:
                    raise ConflictError("The document is in a closed case: reopen it first.")
                settle(work, case)
            work.record(Kind.CORRECTED, document, fields=changed)
            mark_stale(work, document)
            index_document(work, document)
        return document


def add_note(office: Office, actor: User | None, case_id: int, text: str, title: str | None = None) -> Document:
    if not (text := typed_text(text, _LONGEST_NOTE)):
        raise InputError("The note is empty.")
    title = typed_line(title) or one_line(text.partition("\n")[0])[:_LONGEST_NOTE_TITLE]
    terms = finder_of(office).of_text(text)
    with working(office, actor) as work:
        case = work.open_case(case_id)
        note = Document(
            origin=f"note:{uuid4().hex}",
            source=Source.TYPED,
            direction=Direction.NOTE,
            state=State.FILED,
            name=title,
            title=title,
            sender=actor.full_name if actor else None,
            registered_at=office.now(),
            received_at=office.now(),
            unit=case.unit,
            class_symbol=case.class_symbol,
            content=Content(text=text, references=[]),
        )
        work.session.add(note)
        work.session.flush()
        link(work, note, case)
        work.record(Kind.NOTED, note, case)
        index_document(work, note, terms)
        return note


def _route(work: Work, document: Document, unit: str | None) -> None:
    unit = known_unit(work.session, unit) if unit else None
    if unit == document.unit:
        return
    if document.state in IN_A_CASE:
        raise ConflictError("A filed document goes with its case: assign the case instead.")
    document.unit = unit
    work.record(Kind.ROUTED, document, unit=unit or "—")


def _checked(work: Work, document: Document, given: Corrections) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: typed_line(value) or None  # type: ignore[arg-type]
        for name, value in given.items()
        if name in ("title", "sender", "sender_sign")
    }
    if "letter_date" in given:
        values["letter_date"] = given["letter_date"] and typed_day(given["letter_date"])
    day = given.get("received_on")
    if day and day != work.office.day_of(document.received_at):
        if day > work.office.today():
            raise InputError("The date of receipt cannot be in the future.")
        clock = document.received_at.astimezone(work.office.settings.timezone).timetz()
        values["received_at"] = datetime.combine(typed_day(day), clock)
    return values


def _set(record: Document | Content, name: str, value: object) -> bool:
    """Whether that changed anything."""
    if getattr(record, name) == value:
        return False
    setattr(record, name, value)
    return True


def _set_references(document: Document, typed: Sequence[str]) -> bool:
    kept = document.content.references if document.content else []
    lines = [line for line in typed if line.strip()]
    if len(lines) > max(_MOST_REFERENCES, len(kept)):
        raise InputError("A document can be given at most {most} references.", most=_MOST_REFERENCES)
    references = [each for line in lines for each in ([line] if line in kept else _references_in(typed_line(line)))]
    if document.content:
        return _set(document.content, "references", list(dict.fromkeys(references)))
    if references:
        raise ConflictError("This document is still being read: try again in a moment.")
    return False


def _references_in(line: str) -> list[str]:
    kind, _, value = line.partition(":")
    if kind.isidentifier() and kind.islower() and value[:1].strip():
        return [line]
    # Any other code is taken for the sign that the sender uses.
    return [f"{found.kind}:{found.value}" for found in find_references(line)] or [f"other_sign:{line}"]
