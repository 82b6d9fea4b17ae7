"""Stored suggestions. They are made for the whole office, and each reader gets those that they may see."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from mtc.engine.types import Suggestion
from mtc.records.access import load_document, sees_everything, visible_cases
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.tables import Advice, Case, Document, Filing, JrwaClass, State, Unit, User

STALE = -1
_LATEST_DOCUMENTS = 3


@dataclass(frozen=True)
class StoredSuggestions:
    suggestions: list[Suggestion]
    after_event: int


@dataclass(frozen=True)
class SuggestionView:
    suggestion: Suggestion
    case: Case | None
    jrwa_class: JrwaClass | None
    # The case's newest documents, newest first.
    latest: list[Document]


def store_suggestions(office: Office, suggestions: Mapping[int, list[Suggestion]], after_event: int) -> None:
    """Store them by document id, in one commit. A document that was decided meanwhile keeps what its clerk saw."""
    with working(office, None) as work:
        for document_id, made in suggestions.items():
            document = work.document(document_id)
            if document.state == State.WAITING or (document.state == State.PENDING and document.content):
                _advise(work, document, made, after_event)


def _advise(work: Work, document: Document, suggestions: list[Suggestion], after_event: int) -> None:
    stored = [suggestion.to_json() for suggestion in suggestions]
    work.session.merge(Advice(document_id=document.id, after_event=after_event, suggestions=stored))
    first = suggestions[0] if suggestions else None
    document.state = State.WAITING
    document.confidence = first.probability if first and first.calibrated else None
    # Only once: a letter must not vanish from the desk of a clerk who is reading it.
    if document.unit is None and first and first.unit and work.session.get(Unit, first.unit):
        document.unit = first.unit


def stored_suggestions(office: Office, actor: User | None, document_id: int) -> StoredSuggestions | None:
    with office.database.read() as session:
        load_document(session, actor, document_id)
        after_event = session.scalar(select(Advice.after_event).where(Advice.document_id == document_id))
        if after_event is None:
            return None
        return StoredSuggestions(suggestions_for(session, actor, [document_id])[document_id], after_event)


def mark_stale(work: Work, document: Document) -> None:
    work.session.execute(update(Advice).where(Advice.document_id == document.id).values(after_event=STALE))


def suggestions_for(
    session: Session, actor: User | None, ids: Collection[int], limit: int | None = None
) -> dict[int, list[Suggestion]]:
    """The stored suggestions of documents that the actor may see, less the cases that they may not."""
    rows = session.execute(select(Advice.document_id, Advice.suggestions).where(Advice.document_id.in_(ids))).all()
    allowed = {each["case_id"] for _, stored in rows for each in stored if each["case_id"]}
    if not sees_everything(actor):
        allowed = set(session.scalars(select(Case.id).where(Case.id.in_(allowed), visible_cases(actor))))
    found: dict[int, list[Suggestion]] = {document_id: [] for document_id in ids}
    for document_id, stored in rows:
        visible = [each for each in stored if each["case"] is None or each["case_id"] in allowed]
        found[document_id] = [Suggestion.from_json(each) for each in visible[:limit]]
    return found


def describe_suggestions(office: Office, actor: User | None, suggestions: Sequence[Suggestion]) -> list[SuggestionView]:
    with office.database.read() as session:
        named = [suggestion.case_id for suggestion in suggestions if suggestion.case_id]
        cases = {
            case.id: case for case in session.scalars(select(Case).where(Case.id.in_(named), visible_cases(actor)))
        }
        views = []
        for suggestion in suggestions:
            case = cases.get(suggestion.case_id or 0)
            if case or suggestion.case is None:
                symbol = case.class_symbol if case else suggestion.category
                jrwa_class = session.get(JrwaClass, symbol) if symbol else None
                views.append(SuggestionView(suggestion, case, jrwa_class, _latest(session, case) if case else []))
        return views


def _latest(session: Session, case: Case) -> list[Document]:
    query = select(Document).join(Filing).where(Filing.case_id == case.id)
    return list(
        session.scalars(query.order_by(Document.received_at.desc(), Document.id.desc()).limit(_LATEST_DOCUMENTS))
    )
