"""What the engine learns from: decisions that a person made or confirmed, and the cases that they went to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.orm import Session

from mtc.batches import batched
from mtc.engine.types import CaseFacts, Decision, History, Letter, PlanClass
from mtc.errors import NotFoundError
from mtc.records.events import Kind
from mtc.records.work import LEARNED_FROM
from mtc.store.database import AnyQuery, AnyRow
from mtc.store.office import Office
from mtc.store.tables import Case, Content, Direction, Document, Event, Filing, JrwaClass

_BATCH = 1000
# A note is a clerk's remark, not mail that anybody had to route.
_IS_DECISION = Document.state.in_(LEARNED_FROM) & (Document.direction != Direction.NOTE)


@dataclass(frozen=True)
class Changes:
    """The present truth of what some events touched. Apply the fields in their order."""

    last_event: int
    plan: list[PlanClass] | None
    cases: list[CaseFacts]
    decisions: list[Decision]
    # Some of these were never put.
    removed: list[int]
    has_more: bool


@contextmanager
def history(office: Office) -> Iterator[tuple[History, int]]:
    """One snapshot and the number of its last event. The decisions stream from it, so read them inside the block."""
    with office.database.read() as session:
        order = select(Document.id).where(_IS_DECISION).order_by(Document.received_at, Document.id)
        ids = session.scalars(order).all()
        batches = batched(ids, _BATCH)
        decisions = (decision for batch in batches for decision in _decisions(office, session, Document.id.in_(batch)))
        yield History(_plan(session), _cases(session, true()), decisions, len(ids)), _last_event(session)


def changes_since(office: Office, event: int) -> Changes:
    """What the next events changed; call again while there are more."""
    with office.database.read() as session:
        later = select(Event.number, Event.kind, Event.document_id, Event.case_id)
        later = later.where(Event.teaches == true(), Event.number > event).order_by(Event.number).limit(_BATCH)
        events = session.execute(later).all()
        if not events:
            return Changes(event, None, [], [], [], has_more=False)
        touched = {each.document_id for each in events if each.document_id}
        decisions = _decisions(office, session, Document.id.in_(touched))
        case_ids = {each.case_id for each in events if each.case_id}.union(*(each.cases for each in decisions))
        return Changes(
            last_event=events[-1].number,
            plan=_plan(session) if any(each.kind == Kind.PLAN_CHANGED for each in events) else None,
            cases=_cases(session, Case.id.in_(case_ids)),
            decisions=decisions,
            removed=sorted(touched - {decision.document for decision in decisions}),
            has_more=len(events) == _BATCH,
        )


def last_event(office: Office) -> int:
    """The last event that matters to the engine: the arrival of mail does not."""
    with office.database.read() as session:
        return _last_event(session)


def erased_since(office: Office, event: int) -> bool:
    erasures = select(Event.number).where(Event.number > event, Event.kind == Kind.ERASED)
    with office.database.read() as session:
        return session.scalar(erasures.limit(1)) is not None


def count_decisions(office: Office) -> int:
    with office.database.read() as session:
        return session.scalar(select(func.count(Document.id)).where(_IS_DECISION)) or 0


def letter_of(office: Office, document_id: int) -> Letter:
    with office.database.read() as session:
        if row := session.execute(_letters().where(Document.id == document_id)).first():
            return _letter(office, row)
    raise NotFoundError("There is no such document.")


def _last_event(session: Session) -> int:
    return session.scalar(select(func.max(Event.number)).where(Event.teaches == true())) or 0


def _plan(session: Session) -> list[PlanClass]:
    """Retired classes stay, for their cases' sake, but take nothing new."""
    columns = (JrwaClass.symbol, JrwaClass.parent, JrwaClass.title, JrwaClass.notes)
    rows = session.execute(select(*columns, JrwaClass.is_final, JrwaClass.retired))
    classes = (PlanClass(r.symbol, r.parent, r.title, r.notes, r.is_final and not r.retired) for r in rows)
    return sorted(classes, key=lambda each: each.symbol)


def _cases(session: Session, condition: ColumnElement[bool]) -> list[CaseFacts]:
    columns = (Case.id, Case.sign, Case.class_symbol, Case.unit, Case.closed_on.is_(None), Case.successor_id)
    return [CaseFacts(*row) for row in session.execute(select(*columns).where(condition).order_by(Case.id))]


def _decisions(office: Office, session: Session, condition: ColumnElement[bool]) -> list[Decision]:
    query = _letters().add_columns(Document.state, Document.direction, Document.class_symbol, Filing.case_id)
    rows = session.execute(query.outerjoin(Filing, Filing.document_id == Document.id).where(condition)).all()
    # Filtered here, or SQLite would rather walk the index of states than look the ids up.
    rows = [row for row in rows if row.state in LEARNED_FROM and row.direction != Direction.NOTE]
    rows.sort(key=lambda row: (row.received_at, row.id, row.case_id or 0))
    decisions = []
    for _, group in groupby(rows, lambda row: row.id):
        filings = list(group)
        cases = tuple(row.case_id for row in filings if row.case_id)
        decisions.append(Decision(filings[0].id, _letter(office, filings[0]), filings[0].class_symbol, cases))
    return decisions


def _letters() -> AnyQuery:
    columns = (Document.id, Document.received_at, Document.title, Document.sender, Content.text, Content.references)
    return select(*columns).outerjoin(Content, Content.document_id == Document.id)


def _letter(office: Office, row: AnyRow) -> Letter:
    received_at = row.received_at.astimezone(office.settings.timezone)
    return Letter(row.text or "", received_at, row.title, row.sender, tuple(row.references or ()))
