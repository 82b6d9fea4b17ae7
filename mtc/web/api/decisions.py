"""The four outcomes of a review, and taking one back."""

from fastapi import APIRouter

from mtc.records import browsing, filing
from mtc.records.numbering import NewCase
from mtc.web.api.models import Case, Document, Given, RecordId, Shown
from mtc.web.dependencies import CurrentOffice, CurrentUser, Id

router = APIRouter(prefix="/documents/{document_id}", tags=["decisions"])


class Filed(Shown):
    document: Document
    case: Case | None


class CaseById(Given):
    case_id: RecordId


class CaseBySign(Given):
    sign: str


class ChosenClass(Given):
    class_symbol: str


class DescribedCase(ChosenClass):
    title: str | None = None
    """The document's title, if it is left out."""
    unit: str | None = None
    sign: str | None = None
    """For an office whose own system issues signs. Otherwise the next one is issued."""


@router.post("/file")
def file_in_case(office: CurrentOffice, user: CurrentUser, document_id: Id, given: CaseById | CaseBySign) -> Filed:
    """File in an existing case. A closed one opens again."""
    case_id = given.case_id if isinstance(given, CaseById) else browsing.find_case(office, user, given.sign).id
    return Filed.model_validate(filing.file_in_case(office, user, document_id, case_id))


@router.post("/new-case")
def open_case(office: CurrentOffice, user: CurrentUser, document_id: Id, given: DescribedCase) -> Filed:
    """Open a case with this document."""
    return Filed.model_validate(filing.open_case(office, user, document_id, NewCase(**given.model_dump())))


@router.post("/class-only")
def file_in_class(office: CurrentOffice, user: CurrentUser, document_id: Id, given: ChosenClass) -> Filed:
    """File a document that forms no case, such as an invoice."""
    return Filed.model_validate(filing.file_in_class(office, user, document_id, given.class_symbol))


@router.post("/reject")
def reject(office: CurrentOffice, user: CurrentUser, document_id: Id) -> Filed:
    """Set aside as not for registration. The file is kept."""
    return Filed.model_validate(filing.reject(office, user, document_id))


@router.post("/confirm")
def confirm(office: CurrentOffice, user: CurrentUser, document_id: Id) -> Filed:
    """Make an automatic filing a person's decision."""
    return Filed.model_validate(filing.confirm(office, user, document_id))


@router.post("/undo")
def undo(office: CurrentOffice, user: CurrentUser, document_id: Id) -> Document:
    """Return a document to the queue."""
    return Document.model_validate(filing.undo(office, user, document_id))
