"""Looking cases up: lists of them, and one case with its history."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, false, func, select, union_all
from sqlalchemy.orm import Session

from mtc.errors import NotFoundError
from mtc.records.access import cases_of, load_case, visible_cases, visible_documents
from mtc.records.calendar import Retention, retention
from mtc.records.events import Action, Kind, action_of, actions_where
from mtc.records.paging import Page, bounded_count, read_page
from mtc.records.plan import load_class, symbols_under
from mtc.records.values import IDS, YEARS, one_line
from mtc.store.database import AnyQuery
from mtc.store.office import Office
from mtc.store.tables import Case, Content, Direction, Document, Event, Filing, JrwaClass, State, User
from mtc.text.signs import sign_key

_LATEST_ACTIONS = 50
_LONGEST_IDLE_DAYS = 36_500
# What was done to a document before or outside its filing, and still belongs in its case's record.
_HANDLING = (Kind.REGISTERED, Kind.SEPARATED, Kind.ROUTED, Kind.CORRECTED)


@dataclass(frozen=True)
class CaseFilter:
    # Of any level.
    class_symbol: str | None = None
    unit: str | None = None
    year: int | None = None
    is_open: bool | None = None
    assignee_id: int | None = None
    # Each of these two leaves only open cases, the most urgent or the idlest first.
    due_by: date | None = None
    idle_days: int | None = None


@dataclass(frozen=True)
class CaseLink:
    """The law wants the sign on the old case and the new, also where the reader may not open the other."""

    id: int
    sign: str
    visible: bool


@dataclass(frozen=True)
class CaseView:
    case: Case
    jrwa_class: JrwaClass
    assignee: User | None
    documents: Page[Document]
    document_count: int
    # The text of the notes among those documents.
    notes: dict[int, str]
    actions: list[Action]
    successor: CaseLink | None
    predecessors: list[CaseLink]
    retention: Retention | None


def get_case(office: Office, actor: User | None, case_id: int) -> Case:
    with office.database.read() as session:
        return load_case(session, actor, case_id)


def find_case(office: Office, actor: User | None, sign: str) -> Case:
    with office.database.read() as session:
        if case := case_signed(session, actor, sign):
            return case
    raise NotFoundError("There is no case {sign}.", sign=one_line(sign))


def case_signed(session: Session, actor: User | None, sign: str) -> Case | None:
    return session.scalar(select(Case).where(Case.sign_key == sign_key(one_line(sign)), visible_cases(actor)))


def list_cases(
    office: Office, actor: User | None, wanted: CaseFilter = CaseFilter(), page: int = 1, size: int = 50
) -> Page[Case]:
    """The latest activity first, unless the filter has an order of its own."""
    with office.database.read() as session:
        return read_page(session, _cases(office, session, actor, wanted), page, size)


def all_cases(office: Office, actor: User | None, wanted: CaseFilter) -> Iterator[Case]:
    with office.database.read() as session:
        yield from session.scalars(_cases(office, session, actor, wanted).execution_options(yield_per=1000))


def count_cases(office: Office, actor: User | None, wanted: CaseFilter) -> int:
    with office.database.read() as session:
        return bounded_count(session, _cases(office, session, actor, wanted))


def case_view(office: Office, actor: User | None, case_id: int, page: int = 1, size: int = 100) -> CaseView:
    with office.database.read() as session:
        case = load_case(session, actor, case_id)
        jrwa_class, documents = load_class(session, case.class_symbol), read_page(session, _held_by(case), page, size)
        notes = [document.id for document in documents.items if document.direction == Direction.NOTE]
        texts = session.execute(select(Content.document_id, Content.text).where(Content.document_id.in_(notes)))
        latest = session.execute(case_actions(case).order_by(Event.number.desc()).limit(_LATEST_ACTIONS)).all()
        successors = _links(session, actor, Case.id == case.successor_id) if case.successor_id else []
        has_files = not (case.voided or case.successor_id)
        return CaseView(
            case=case,
            jrwa_class=jrwa_class,
            assignee=session.get(User, case.assignee_id) if case.assignee_id else None,
            documents=documents,
            document_count=session.scalar(select(func.count()).where(Filing.case_id == case.id)) or 0,
            notes={document_id: text for document_id, text in texts},  # noqa: C416
            actions=[action_of(row) for row in reversed(latest)],
            successor=next(iter(successors), None),
            predecessors=_links(session, actor, Case.successor_id == case.id),
            retention=retention(jrwa_class.archival_category, case.closed_on) if case.closed_on and has_files else None,
        )


def case_documents(office: Office, actor: User | None, case_id: int) -> list[Document]:
    """The whole history, by the date of receipt or creation."""
    with office.database.read() as session:
        return list(session.scalars(_held_by(load_case(session, actor, case_id))))


def class_documents(office: Office, actor: User | None, symbol: str, page: int = 1, size: int = 50) -> Page[Document]:
    """The documents of a class that form no case, newest first."""
    query = select(Document).where(Document.state == State.CLASS_ONLY, Document.class_symbol == one_line(symbol))
    query = query.where(visible_documents(actor)).order_by(Document.received_at.desc(), Document.id.desc())
    with office.database.read() as session:
        return read_page(session, query, page, size)


def case_actions(case: Case) -> AnyQuery:
    """A query for everything that the case's record lists."""
    own = select(Event.number).where(Event.case_id == case.id)
    handling = select(Event.number).join(Filing, Filing.document_id == Event.document_id)
    handling = handling.where(Filing.case_id == case.id, Event.kind.in_(_HANDLING))
    return actions_where(Event.number.in_(union_all(own, handling)))


def _held_by(case: Case) -> Select[Any]:
    return select(Document).join(Filing).where(Filing.case_id == case.id).order_by(Document.received_at, Document.id)


def _links(session: Session, actor: User | None, condition: ColumnElement[bool]) -> list[CaseLink]:
    rows = session.execute(select(Case.id, Case.sign, visible_cases(actor)).where(condition).order_by(Case.id))
    return [CaseLink(case_id, sign, bool(visible)) for case_id, sign, visible in rows]


def case_conditions(
    office: Office, session: Session, actor: User | None, wanted: CaseFilter
) -> list[ColumnElement[bool]]:
    conditions = [visible_cases(actor), cases_of(one_line(wanted.unit) or None), ~Case.voided]
    if wanted.class_symbol:
        conditions.append(Case.class_symbol.in_(symbols_under(session, wanted.class_symbol)))
    if wanted.year is not None:
        conditions.append(Case.year == wanted.year if wanted.year in YEARS else false())
    if wanted.assignee_id is not None:
        conditions.append(Case.assignee_id == wanted.assignee_id if wanted.assignee_id in IDS else false())
    if wanted.is_open is not None:
        conditions.append(Case.closed_on.is_(None) if wanted.is_open else Case.closed_on.is_not(None))
    if wanted.due_by:
        conditions += [Case.closed_on.is_(None), Case.deadline <= wanted.due_by]
    if wanted.idle_days is not None:
        since = office.today() - timedelta(days=min(max(wanted.idle_days, 0), _LONGEST_IDLE_DAYS))
        conditions += [Case.closed_on.is_(None), Case.last_activity_on <= since]
    return conditions


def _cases(office: Office, session: Session, actor: User | None, wanted: CaseFilter) -> Select[Any]:
    query = select(Case).where(*case_conditions(office, session, actor, wanted))
    if wanted.due_by:
        return query.order_by(Case.deadline, Case.id)
    if wanted.idle_days is not None:
        return query.order_by(Case.last_activity_on, Case.id)
    return query.order_by(Case.last_activity_on.desc(), Case.id.desc())
