"""The registers that the law asks for: incoming mail (RPW), the list of cases, and a case's record."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, func, select
from sqlalchemy.orm import Session, aliased

from mtc.errors import InputError
from mtc.messages import Message
from mtc.records.access import load_case, visible_cases, visible_documents
from mtc.records.browsing import case_actions
from mtc.records.calendar import received_between
from mtc.records.documents import cases_by_document
from mtc.records.events import action_of
from mtc.records.paging import page_start
from mtc.records.plan import load_class, symbols_under
from mtc.records.units import unit_symbol
from mtc.records.values import typed_year
from mtc.store.database import AnyQuery, AnyRow
from mtc.store.office import Office
from mtc.store.tables import Case, Document, Event, Filing, State, User, rpw_of

Cell = str | int | date | Message | None
# Makes lines from some rows of a query, given the first one's ordinal.
_Lines = Callable[[Session, Sequence[AnyRow], int], Iterable[list[Cell]]]

_PAGE = 100
_BATCH = 1000
# Each sorts after every word that has the plain letter in its place.
_POLISH_LETTERS = dict(zip("ąćęłńóśźż", ("azz", "czz", "ezz", "lzz", "nzz", "ozz", "szz", "zzy", "zzz"), strict=True))
_SORTED_LETTERS = 40
_REMARKS = {
    State.REJECTED: Message("not for registration"),
    State.SPLIT: Message("split into separate letters"),
    State.ERASED: Message("erased"),
    State.UNREADABLE: Message("could not be read"),
}


def _alphabetically(text: SQLColumnExpression[str | None]) -> ColumnElement[Any]:
    """The Polish alphabet's order on any database: SQLite knows only ASCII, and would put Łukasz after Zenon."""
    key: ColumnElement[Any] = func.substr(text, 1, _SORTED_LETTERS)
    for letter, spelled in _POLISH_LETTERS.items():
        key = func.replace(func.replace(key, letter, spelled), letter.upper(), spelled)
    return func.lower(key)


def _first_of_its_cases(column: SQLColumnExpression[str]) -> ColumnElement[Any]:
    held = select(func.min(column)).join_from(Filing, Case).where(Filing.document_id == Document.id)
    return held.scalar_subquery()


INCOMING_SORTS: dict[str, SQLColumnExpression[Any]] = {
    "number": Document.rpw_number,
    "received": Document.received_at,
    "title": _alphabetically(func.coalesce(Document.title, Document.summary, Document.name)),
    "sender": _alphabetically(Document.sender),
    "letter_date": Document.letter_date,
    "sender_sign": Document.sender_sign,
    "unit": func.coalesce(_first_of_its_cases(Case.unit), Document.unit),
    "attachments": Document.attachments,
}


@dataclass(frozen=True)
class Register:
    # Fit for a file's name.
    name: str
    title: Message
    heading: list[tuple[Message, Cell]]
    columns: list[Message]
    # One page of a hundred or, when no page was asked for, a stream of them all.
    rows: Iterable[list[Cell]]
    has_more: bool


def cell_text(cell: Cell, language: str) -> str:
    return "" if cell is None else cell.render(language) if isinstance(cell, Message) else str(cell)


def incoming_register(
    office: Office,
    actor: User | None,
    *,
    year: int,
    since: date | None = None,
    until: date | None = None,
    sort: str = "number",
    page: int | None = None,
) -> Register:
    """Rejestr przesyłek wpływających."""
    if sort not in INCOMING_SORTS:
        raise InputError("The register can be sorted by {choices}.", choices=", ".join(INCOMING_SORTS))
    query = select(Document).where(Document.rpw_year == typed_year(year), visible_documents(actor))
    query = query.where(*received_between(office, since, until))

    def lines(session: Session, rows: Sequence[AnyRow], _: int) -> Iterator[list[Cell]]:
        cases = cases_by_document(session, actor, [document.id for (document,) in rows])
        return (_incoming_line(office, document, cases[document.id]) for (document,) in rows)

    columns = [
        *(Message("Number"), Message("Date of receipt"), Message("Title"), Message("Sender")),
        *(Message("Date on the letter"), Message("Sign on the letter"), Message("Assigned to"), Message("Case sign")),
        *(Message("Attachments"), Message("Remarks")),
    ]
    heading = _heading(office, [(Message("Year"), year), (Message("From"), since), (Message("To"), until)])
    if sort != "number":
        query = query.order_by(INCOMING_SORTS[sort].nulls_last())
    rows = _rows(office, query.order_by(Document.rpw_number), lines, page)
    return Register(f"rpw-{year}", Message("Register of incoming mail"), heading, columns, *rows)


def case_list(
    office: Office,
    actor: User | None,
    *,
    year: int,
    class_symbol: str | None = None,
    unit: str | None = None,
    since: date | None = None,
    until: date | None = None,
    page: int | None = None,
) -> Register:
    """Spis spraw, for a class of any level. A case stays in the list of the unit that gave it its sign.

    It covers the cases signed in the year or, given a period, those opened in it, whatever their year.
    """
    query = select(Case).where(visible_cases(actor))
    facts: list[tuple[Message, Cell]] = [(Message("From"), since), (Message("To"), until)]
    if since or until:
        query = query.where(Case.opened_on.between(since or date.min, until or date.max)).order_by(Case.year)
        period = [str(day) for day in (since, until) if day]
    else:
        query, period = query.where(Case.year == typed_year(year)), [str(year)]
        facts.append((Message("Year"), year))
    if unit:
        unit = unit_symbol(office, unit)
        query = query.where(Case.sign_unit == unit)
        facts.append((Message("Unit"), unit))
    if class_symbol:
        with office.database.read() as session:
            jrwa_class = load_class(session, class_symbol)
            query = query.where(Case.class_symbol.in_(symbols_under(session, class_symbol)))
        facts += [(Message("Class symbol"), jrwa_class.symbol), (Message("Class title"), jrwa_class.title)]
    columns = [
        *(Message("No."), Message("Case sign"), Message("Title"), Message("From whom")),
        *(Message("Sign on the letter"), Message("Date on the letter"), Message("Date opened"), Message("Date closed")),
        *(Message("Handled by"), Message("Remarks")),
    ]
    rows = _rows(office, query.order_by(Case.class_symbol, Case.sign_unit, Case.number, Case.id), _case_lines, page)
    name = _file_name("spis-spraw", unit, class_symbol, *period)
    return Register(name, Message("List of cases"), _heading(office, facts), columns, *rows)


def case_record(office: Office, actor: User | None, case_id: int, page: int | None = None) -> Register:
    """Metryka sprawy: who did what in the case, and when."""
    with office.database.read() as session:
        case = load_case(session, actor, case_id)
    query = case_actions(case).add_columns(Document.rpw_number, Document.rpw_year)
    query = query.outerjoin(Document, Document.id == Event.document_id).order_by(Event.number)

    def lines(_: Session, rows: Sequence[AnyRow], first: int) -> Iterator[list[Cell]]:
        for ordinal, row in enumerate(rows, first):
            action = action_of(row)
            document = rpw_of(row.rpw_number, row.rpw_year) or (action.document_id and f"#{action.document_id}")
            yield [
                ordinal,
                office.day_of(action.at),
                action.person or "mtc",
                action.position,
                action.description,
                document,
            ]

    columns = [
        *(Message("No."), Message("Date"), Message("Person"), Message("Position")),
        *(Message("Action"), Message("Document identifier")),
    ]
    facts: list[tuple[Message, Cell]] = [(Message("Case sign"), case.sign), (Message("Title"), case.title)]
    heading = _heading(office, [*facts, (Message("Date opened"), case.opened_on)])
    rows = _rows(office, query, lines, page)
    return Register(_file_name("metryka", case.sign), Message("Case record"), heading, columns, *rows)


def _incoming_line(office: Office, document: Document, cases: list[Case]) -> list[Cell]:
    remark = _REMARKS.get(document.state)
    if document.state == State.CLASS_ONLY:
        remark = Message("class {symbol}, no case", symbol=str(document.class_symbol))
    units = ", ".join(dict.fromkeys(case.unit for case in cases)) or document.unit
    # A scanner's name for a file says nothing of the letter.
    subject = document.title or document.summary or document.name
    return [
        *(document.rpw, office.day_of(document.received_at), subject, document.sender),
        *(document.letter_date, document.sender_sign, units, ", ".join(case.sign for case in cases)),
        *(document.attachments, remark),
    ]


def _case_lines(session: Session, rows: Sequence[AnyRow], first: int) -> Iterator[list[Cell]]:
    opener, successor = aliased(Document), aliased(Case)
    oldest = select(Document.id).join(Filing).where(Filing.case_id == Case.id).correlate(Case)
    oldest = oldest.order_by(Document.received_at, Document.id).limit(1)
    query = (
        select(Case.id, opener.sender, opener.sender_sign, opener.letter_date, User.full_name, successor.sign)
        .select_from(Case)
        .outerjoin(opener, opener.id == oldest.scalar_subquery())
        .outerjoin(User, User.id == Case.assignee_id)
        .outerjoin(successor, successor.id == Case.successor_id)
    )
    details = {row.id: row for row in session.execute(query.where(Case.id.in_([case.id for (case,) in rows])))}
    for ordinal, (case,) in enumerate(rows, first):
        more = details[case.id]
        moved = Message("moved to case sign {sign}", sign=more.sign) if more.sign else None
        yield [
            *(ordinal, case.sign, case.title, more.sender, more.sender_sign, more.letter_date),
            *(
                case.opened_on,
                case.closed_on,
                more.full_name or case.unit,
                Message("cancelled") if case.voided else moved,
            ),
        ]


def _heading(office: Office, facts: list[tuple[Message, Cell]]) -> list[tuple[Message, Cell]]:
    given = [(label, value) for label, value in facts if value]
    return [(Message("Office"), office.settings.office_name), *given, (Message("Date of this report"), office.today())]


def _file_name(*parts: str | None) -> str:
    return re.sub(r"[^\w.]+", "-", "-".join(filter(None, parts)))[:100]


def _rows(office: Office, query: AnyQuery, lines: _Lines, page: int | None) -> tuple[Iterable[list[Cell]], bool]:
    if page is None:
        return _stream(office, query, lines), False
    start = page_start(page, _PAGE)
    with office.database.read() as session:
        rows = session.execute(query.offset(start).limit(_PAGE + 1)).all()
        return list(lines(session, rows[:_PAGE], start + 1)), len(rows) > _PAGE


def _stream(office: Office, query: AnyQuery, lines: _Lines) -> Iterator[list[Cell]]:
    with office.database.read() as session:
        for index, rows in enumerate(session.execute(query.execution_options(yield_per=_BATCH)).partitions(_BATCH)):
            yield from lines(session, rows, index * _BATCH + 1)
