"""The steps that every filing, move and undo is made of, and what they keep true of cases and documents."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from mtc.errors import ConflictError
from mtc.records.events import DECISIONS, Kind
from mtc.records.indexing import index_case
from mtc.records.work import Work
from mtc.store.tables import Case, Document, Event, Filing, State, User

UNDECIDED = (State.WAITING, State.UNREADABLE)


def require_undecided(work: Work, document: Document) -> None:
    """Refuse a document that does not wait for a clerk, and say who got to it first."""
    if document.state in UNDECIDED:
        return
    if document.state == State.PENDING:
        raise ConflictError("This document is still being read: try again in a moment.")
    if document.state == State.REPEAT:
        raise ConflictError("This is a repeat delivery: dismiss it, or register it as a letter of its own.")
    event = latest_event(work, document, *DECISIONS, Kind.SPLIT, Kind.ERASED)
    if event and event.user_id and (first := work.session.get(User, event.user_id)):
        raise ConflictError("{person} has already dealt with this document.", person=first.full_name)
    raise ConflictError("This document has already been dealt with.")


def latest_event(work: Work, document: Document, *kinds: Kind) -> Event | None:
    query = select(Event).where(Event.document_id == document.id, Event.kind.in_(kinds))
    return work.session.scalar(query.order_by(Event.number.desc()).limit(1))


def cases_holding(work: Work, document: Document) -> list[Case]:
    """All of them, whether or not the actor may see them."""
    query = select(Case).join(Filing).where(Filing.document_id == document.id).order_by(Case.id)
    return list(work.session.scalars(query))


def continuation_of(work: Work, case_id: int) -> Case:
    """The case, or the one that continues it after a merge or a re-registration."""
    case = work.case(case_id)
    while case.successor_id:
        case = work.case(case.successor_id)
    return case


def receiving_case(work: Work, case_id: int) -> Case:
    case = continuation_of(work, case_id)
    if case.voided:
        raise ConflictError("Case {sign} was cancelled.", sign=case.sign)
    return case


def link(work: Work, document: Document, case: Case) -> None:
    work.session.add(Filing(case_id=case.id, document_id=document.id))
    day = work.office.day_of(document.received_at)
    case.opened_on, case.last_activity_on = min(case.opened_on, day), max(case.last_activity_on, day)


def unlink(work: Work, documents: Sequence[Document], case: Case) -> None:
    """Call `settle` on the case once its documents have left."""
    ids = [document.id for document in documents]
    work.session.execute(delete(Filing).where(Filing.case_id == case.id, Filing.document_id.in_(ids)))


def settle(work: Work, case: Case) -> None:
    """Take a case's dates from its documents, and cancel it if it has none."""
    span = select(func.min(Document.received_at), func.max(Document.received_at))
    first, last = work.session.execute(span.join(Filing).where(Filing.case_id == case.id)).one()
    if first:
        case.opened_on, case.last_activity_on = work.office.day_of(first), work.office.day_of(last)
    else:
        case.voided, case.closed_on = True, work.office.today()
        work.record(Kind.VOIDED, case=case)
        index_case(work, case)
