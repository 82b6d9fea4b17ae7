"""Looking documents up."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from mtc.engine.types import Suggestion
from mtc.records.access import load_document, visible_cases, visible_documents
from mtc.records.events import Action, action_of, actions_where
from mtc.records.paging import bounded_size
from mtc.records.suggestions import suggestions_for
from mtc.records.values import IDS
from mtc.store.office import Office
from mtc.store.tables import Case, Content, Document, Event, Filing, JrwaClass, State, User

_MOST_RELATED = 200


@dataclass(frozen=True)
class DocumentView:
    document: Document
    content: Content | None
    cases: list[Case]
    jrwa_class: JrwaClass | None
    repeat_of: Document | None
    # Its repeats, the parts that it was split into, and the stack that it came from.
    related: list[Document]
    actions: list[Action]


def get_document(office: Office, actor: User | None, document_id: int) -> Document:
    with office.database.read() as session:
        return load_document(session, actor, document_id)


def get_documents(office: Office, actor: User | None, ids: Collection[int]) -> list[Document]:
    """Those of them that the actor may see."""
    query = select(Document).where(Document.id.in_([each for each in ids if each in IDS]), visible_documents(actor))
    with office.database.read() as session:
        return list(session.scalars(query.order_by(Document.id)))


def document_view(office: Office, actor: User | None, document_id: int) -> DocumentView:
    with office.database.read() as session:
        document = load_document(session, actor, document_id)
        first, stack = document.repeat_of_id or 0, document.split_from_id or 0
        kin = or_(
            Document.repeat_of_id == document_id, Document.split_from_id == document_id, Document.id.in_([first, stack])
        )
        found = session.scalars(select(Document).where(kin, visible_documents(actor)).limit(_MOST_RELATED))
        related = {each.id: each for each in found}
        actions = actions_where(Event.document_id == document_id).order_by(Event.number)
        return DocumentView(
            document=document,
            content=document.content,
            cases=cases_by_document(session, actor, [document_id])[document_id],
            jrwa_class=session.get(JrwaClass, document.class_symbol) if document.class_symbol else None,
            repeat_of=related.pop(first, None),
            related=[related[key] for key in sorted(related)],
            actions=[action_of(row) for row in session.execute(actions)],
        )


def list_documents(
    office: Office, actor: User | None, *, state: State | None = None, after_id: int = 0, limit: int = 500
) -> list[tuple[Document, list[Suggestion]]]:
    """The next documents in the order of registration, each with its stored suggestions."""
    query = select(Document).where(Document.id > min(max(after_id, 0), IDS.stop), visible_documents(actor))
    if state:
        query = query.where(Document.state == state)
    with office.database.read() as session:
        documents = session.scalars(query.order_by(Document.id).limit(bounded_size(limit))).all()
        suggestions = suggestions_for(session, actor, [document.id for document in documents])
        return [(document, suggestions[document.id]) for document in documents]


def cases_by_document(session: Session, actor: User | None, ids: Collection[int]) -> dict[int, list[Case]]:
    """The cases that hold each document, of those that the actor may see."""
    query = select(Filing.document_id, Case).join(Case).where(Filing.document_id.in_(ids), visible_cases(actor))
    cases = defaultdict(list)
    for document_id, case in session.execute(query.order_by(Filing.document_id, Filing.case_id)):
        cases[document_id].append(case)
    return cases
