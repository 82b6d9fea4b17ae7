"""The documents that wait for somebody, oldest first."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Select, or_, select, tuple_

from mtc.engine.types import Suggestion
from mtc.records.access import IN_A_CASE, documents_of, visible_documents
from mtc.records.documents import cases_by_document
from mtc.records.paging import Page, bounded_count, read_page
from mtc.records.plan import classes_by_symbol
from mtc.records.suggestions import suggestions_for
from mtc.records.values import IDS, one_line
from mtc.store.office import Office
from mtc.store.tables import Case, Document, JrwaClass, State, User

_COUNTED = (State.PENDING, State.WAITING, State.UNREADABLE, State.REPEAT, State.AUTOMATIC, State.REJECTED)


@dataclass(frozen=True)
class QueueFilter:
    state: State = State.WAITING
    unit: str | None = None
    # At least, and less than. A suggestion with no calibrated probability counts as unsure.
    min_confidence: float | None = None
    max_confidence: float | None = None


@dataclass(frozen=True)
class QueueItem:
    document: Document
    suggestion: Suggestion | None
    # Where it is filed, or else where the suggestion would put it.
    case: Case | None
    jrwa_class: JrwaClass | None


def list_queue(
    office: Office, actor: User | None, wanted: QueueFilter = QueueFilter(), page: int = 1, size: int = 50
) -> Page[QueueItem]:
    with office.database.read() as session:
        found = read_page(session, queue_query(actor, wanted, Document), page, size)
        ids = [document.id for document in found.items]
        first = {key: made[0] for key, made in suggestions_for(session, actor, ids, limit=1).items() if made}
        if wanted.state in IN_A_CASE:
            cases = {key: held[0] for key, held in cases_by_document(session, actor, ids).items()}
        else:
            named = select(Case).where(Case.id.in_({each.case_id for each in first.values() if each.case_id}))
            by_id = {case.id: case for case in session.scalars(named)}
            cases = {key: by_id[each.case_id] for key, each in first.items() if each.case_id in by_id}
        symbols = {key: each.category for key, each in first.items() if each.category}
        symbols |= {document.id: document.class_symbol for document in found.items if document.class_symbol}
        classes = classes_by_symbol(session, set(symbols.values()))
    items = [QueueItem(d, first.get(d.id), cases.get(d.id), classes.get(symbols.get(d.id, ""))) for d in found.items]
    return replace(found, items=items)


def next_document(
    office: Office, actor: User | None, wanted: QueueFilter = QueueFilter(), after: int | None = None
) -> int | None:
    """The id of the next document in the queue, starting again from the top after the last."""
    query = queue_query(actor, wanted, Document.id).limit(1)
    with office.database.read() as session:
        if after is not None and after in IDS and (current := session.get(Document, after)):
            later = tuple_(Document.received_at, Document.id) > (current.received_at, current.id)
            following: int | None = session.scalar(query.where(later))
            return following or session.scalar(query.where(Document.id != after))
        first: int | None = session.scalar(query)
        return first


def count_queue(office: Office, actor: User | None, wanted: QueueFilter) -> int:
    with office.database.read() as session:
        return bounded_count(session, queue_query(actor, wanted, Document.id))


def queue_counts(office: Office, actor: User | None) -> dict[State, int]:
    with office.database.read() as session:
        return {
            state: bounded_count(session, queue_query(actor, QueueFilter(state), Document.id)) for state in _COUNTED
        }


def queue_query(actor: User | None, wanted: QueueFilter, selected: Any) -> Select[Any]:
    query = select(selected).where(Document.state == wanted.state, visible_documents(actor))
    if wanted.unit:
        query = query.where(documents_of(one_line(wanted.unit)))
    if wanted.min_confidence is not None:
        query = query.where(Document.confidence >= wanted.min_confidence)
    if wanted.max_confidence is not None:
        query = query.where(or_(Document.confidence.is_(None), Document.confidence < wanted.max_confidence))
    return query.order_by(Document.received_at, Document.id)
