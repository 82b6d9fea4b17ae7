"""Erases a document that was registered by mistake. Its number, dates and events remain, and nothing that it said."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from mtc.errors import ConflictError
from mtc.records.access import load_document, require_administrator
from mtc.records.events import Kind
from mtc.records.filing import proposed_title
from mtc.records.indexing import index_case
from mtc.records.placing import cases_holding, settle, unlink
from mtc.records.suggestions import STALE
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.originals import sync_folder
from mtc.store.search import purge_deleted, put_terms
from mtc.store.tables import Advice, Case, Document, DocumentTerms, Event, Filing, JrwaClass, State, User

_WIPED = (
    *("sha256", "size", "media_type", "pages", "problem", "content"),
    *("title", "sender", "sender_sign", "letter_date", "summary"),
    *("confidence", "class_symbol", "reviewed_week", "took_first"),
)


def erase_document(office: Office, actor: User | None, document_id: int) -> bool:
    """False if its file stays, because another delivery has the same bytes."""
    require_administrator(actor)
    with office.database.read() as session:
        cases = _cases_ever_holding(session, load_document(session, actor, document_id))
        quoting = _advice_naming(session, {case.id for case in cases})
    with working(office, actor) as work:
        document = work.document(document_id)
        if document.state == State.ERASED:
            raise ConflictError("This document was erased.")
        sha256 = document.sha256
        _forget_titles(work, document)
        _forget_reasons(work.session, quoting)
        _wipe(work, document)
        purge_deleted(work.session)
    is_gone = sha256 is None or _remove_unless_shared(office, sha256)
    office.database.flush_log()
    return is_gone


def _wipe(work: Work, document: Document) -> None:
    cases = cases_holding(work, document)
    for name in _WIPED:
        setattr(document, name, None)
    document.state, document.name, document.attachments = State.ERASED, "", 0
    work.session.execute(delete(Advice).where(Advice.document_id == document.id))
    put_terms(work.session, DocumentTerms, {document.id: ()})
    if not cases:
        work.record(Kind.ERASED, document)
    for case in cases:
        unlink(work, [document], case)
        work.record(Kind.ERASED, document, case)
        settle(work, case)


def _cases_ever_holding(session: Session, document: Document) -> list[Case]:
    named = select(Event.case_id).where(Event.document_id == document.id)
    return list(session.scalars(select(Case).where(Case.id.in_(named))))


def _forget_titles(work: Work, document: Document) -> None:
    """A case that took its title from the document, or that holds nothing else, goes by its sign."""
    for case in _cases_ever_holding(work.session, document):
        others = select(Filing).where(Filing.case_id == case.id, Filing.document_id != document.id).limit(1)
        is_empty = not (case.successor_id or work.session.scalar(others))
        proposed = proposed_title(document, work.session.get(JrwaClass, case.class_symbol))
        if is_empty or case.title in (proposed, document.title, document.summary, document.name):
            case.title = case.sign
            index_case(work, case)


def _advice_naming(session: Session, case_ids: set[int]) -> list[int]:
    """The documents for which one of the cases was suggested: the reasons may quote what is being erased."""
    if not case_ids:
        return []
    rows = session.execute(select(Advice.document_id, Advice.suggestions).execution_options(yield_per=1000))
    return [document_id for document_id, made in rows if any(each["case_id"] in case_ids for each in made)]


def _forget_reasons(session: Session, document_ids: list[int]) -> None:
    for document_id in document_ids:
        if advice := session.get(Advice, document_id):
            advice.suggestions = [{**each, "reasons": [], "marks": []} for each in advice.suggestions]
            advice.after_event = STALE


def _remove_unless_shared(office: Office, sha256: str) -> bool:
    """After the erasure is committed, so that a crash leaves a stray file and never a record without its file."""
    with office.database.write() as session:
        if session.scalar(select(Document.id).where(Document.sha256 == sha256).limit(1)):
            return False
        path = office.originals.path(sha256)
        if path.exists():
            path.unlink()
            sync_folder(path.parent)
        return True
