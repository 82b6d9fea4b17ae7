"""Cases and their histories."""

from datetime import date

from fastapi import APIRouter

from mtc.records import browsing, cases
from mtc.web.api.models import Case, Document, Page, PageNumber, PageSize
from mtc.web.dependencies import CurrentOffice, CurrentUser, Id

router = APIRouter(prefix="/cases", tags=["cases"])


@router.get("")
def list_cases(
    office: CurrentOffice,
    user: CurrentUser,
    class_symbol: str | None = None,
    unit: str | None = None,
    year: int | None = None,
    is_open: bool | None = None,
    due_by: date | None = None,
    page: PageNumber = 1,
    size: PageSize = 50,
) -> Page[Case]:
    """Cases, narrowed by any of the filters. A class of any level includes those below it."""
    wanted = browsing.CaseFilter(class_symbol=class_symbol, unit=unit, year=year, is_open=is_open, due_by=due_by)
    return Page[Case].model_validate(browsing.list_cases(office, user, wanted, page, size))


@router.get("/by-sign")
def find_case(office: CurrentOffice, user: CurrentUser, sign: str) -> Case:
    """The case with this sign, however it is spaced or cased."""
    return Case.model_validate(browsing.find_case(office, user, sign))


@router.get("/{case_id}")
def get_case(office: CurrentOffice, user: CurrentUser, case_id: Id) -> Case:
    return Case.model_validate(browsing.get_case(office, user, case_id))


@router.get("/{case_id}/history")
def get_history(
    office: CurrentOffice, user: CurrentUser, case_id: Id, page: PageNumber = 1, size: PageSize = 100
) -> Page[Document]:
    """The case's documents, oldest first."""
    return Page[Document].model_validate(browsing.case_view(office, user, case_id, page, size).documents)


@router.post("/{case_id}/close")
def close_case(office: CurrentOffice, user: CurrentUser, case_id: Id, on: date | None = None) -> Case:
    """Close a case, today unless a day is given. It is then suggested only to letters that quote it."""
    return Case.model_validate(cases.close_case(office, user, case_id, on))


@router.post("/{case_id}/reopen")
def reopen_case(office: CurrentOffice, user: CurrentUser, case_id: Id) -> Case:
    return Case.model_validate(cases.reopen_case(office, user, case_id))
