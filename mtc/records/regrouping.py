"""Moves filed documents between cases: one at a time, or by merging, splitting or re-registering a case."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from mtc.errors import ConflictError, InputError
from mtc.records.access import IN_A_CASE
from mtc.records.cases import require_own_files
from mtc.records.events import Kind
from mtc.records.numbering import NewCase, create_case
from mtc.records.placing import cases_holding, link, receiving_case, settle, unlink
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.tables import Case, Document, Filing, State, User


def add_to_case(office: Office, actor: User | None, document_id: int, case_id: int) -> Case:
    """Put a filed document in one more case."""
    with working(office, actor) as work:
        document, case = work.document(document_id), _target(work, case_id)
        if document.state not in IN_A_CASE:
            raise ConflictError("File the document in its first case before adding it to another.")
        if case in cases_holding(work, document):
            raise ConflictError("The document is already in case {sign}.", sign=case.sign)
        document.state = State.FILED
        link(work, document, case)
        work.record(Kind.ADDED, document, case)
        return case


def remove_from_case(office: Office, actor: User | None, document_id: int, case_id: int) -> Case:
    """Take a document out of one of its several cases."""
    with working(office, actor) as work:
        case = work.open_case(case_id)
        (document,) = _documents_in(work, case, [document_id])
        others = [other for other in cases_holding(work, document) if other is not case]
        if not others:
            raise ConflictError("This is the document's only case: move it, or return it to the queue.")
        if document.class_symbol not in [other.class_symbol for other in others]:
            document.class_symbol = others[0].class_symbol
        unlink(work, [document], case)
        work.record(Kind.REMOVED, document, case)
        settle(work, case)
        return case


def move_document(office: Office, actor: User | None, document_id: int, from_case_id: int, to_case_id: int) -> Case:
    with working(office, actor) as work:
        source, target = work.open_case(from_case_id), _target(work, to_case_id)
        (document,) = _documents_in(work, source, [document_id])
        document.state = State.FILED
        # The first suggestion proved wrong after all.
        document.took_first = document.took_first and False
        _move(work, [document], source, target)
        settle(work, source)
        return target


def merge_cases(office: Office, actor: User | None, case_id: int, into_id: int) -> Case:
    with working(office, actor) as work:
        source, target = work.open_case(case_id), _target(work, into_id)
        _continue_in(work, source, target)
        target.deadline = min(filter(None, (source.deadline, target.deadline)), default=None)
        return target


def split_case(office: Office, actor: User | None, case_id: int, document_ids: Collection[int], new: NewCase) -> Case:
    """Open a new case with some of a case's documents."""
    with working(office, actor) as work:
        source = work.open_case(case_id)
        documents = _documents_in(work, source, document_ids)
        if not 0 < len(documents) < len(_documents_in(work, source)):
            raise InputError("Choose some of the case's documents for the new case, but not all.")
        began_on = office.day_of(documents[0].received_at)
        target = create_case(work, new, title=documents[0].label, began_on=began_on, unit=source.unit)
        _move(work, documents, source, target)
        settle(work, source)
        return target


def reregister_case(office: Office, actor: User | None, case_id: int, new: NewCase) -> Case:
    """Give a new sign to a closed case that starts again, or to one that passes to another unit or class."""
    with working(office, actor) as work:
        source = work.case(case_id)
        require_own_files(source)
        target = create_case(work, new, title=source.title, began_on=office.today(), unit=source.unit)
        if source.is_open:
            target.deadline, target.instructions = source.deadline, source.instructions
            target.assignee_id = source.assignee_id if target.unit == source.unit else None
        _continue_in(work, source, target)
        return target


def _target(work: Work, case_id: int) -> Case:
    return work.open_case(receiving_case(work, case_id).id)


def _documents_in(work: Work, case: Case, ids: Collection[int] | None = None) -> list[Document]:
    """Oldest first: all of them, or those with the given ids."""
    query = select(Document).join(Filing).where(Filing.case_id == case.id).order_by(Document.received_at, Document.id)
    chosen = None if ids is None else set(ids)
    documents = [document for document in work.session.scalars(query) if chosen is None or document.id in chosen]
    if chosen is not None and len(documents) < len(chosen):
        raise ConflictError("The document is not in case {sign}.", sign=case.sign)
    return documents


def _continue_in(work: Work, source: Case, target: Case) -> None:
    _move(work, _documents_in(work, source), source, target)
    source.successor_id, source.closed_on = target.id, source.closed_on or work.office.today()
    work.record(Kind.TOOK_OVER, case=target, sign=source.sign)
    work.record(Kind.CONTINUED, case=source, sign=target.sign)


def _move(work: Work, documents: Sequence[Document], source: Case, target: Case) -> None:
    if source is target:
        raise InputError("Choose another case than {sign} itself.", sign=source.sign)
    already_there = set(_documents_in(work, target))
    unlink(work, documents, source)
    for document in documents:
        document.class_symbol = target.class_symbol
        work.record(Kind.REMOVED, document, source)
        if document not in already_there:
            link(work, document, target)
            work.record(Kind.ADDED, document, target)
