"""Lists of cases, a case's own page, and the changes that keep its documents where they are."""

from datetime import date, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from mtc.messages import Message
from mtc.records import access, browsing, cases, corrections, units, users
from mtc.records.browsing import CaseFilter
from mtc.service import desk
from mtc.web.dependencies import Id
from mtc.web.pages.choices import TickedRows, Uploads
from mtc.web.visit import Blankable, CurrentVisit, PageNumber, Text, Year

router = APIRouter(prefix="/cases")
Days = Annotated[int, Query(ge=0, le=36500)]
_IDLE_AT_ONCE = 200


@router.get("")
def all_cases(
    visit: CurrentVisit,
    status: Literal["open", "closed", "all"] = "open",
    unit: str = "",
    year: Blankable[Year] = None,
    mine: bool = False,
    page: PageNumber = 1,
) -> Response:
    chosen = CaseFilter(
        unit=unit or None,
        year=year,
        is_open=None if status == "all" else status == "open",
        assignee_id=visit.user.id if mine else None,
    )
    return visit.show(
        "cases/list.html",
        listed=browsing.list_cases(visit.office, visit.user, chosen, page),
        query={"status": status, "unit": unit, "year": year, "mine": mine},
        units=units.list_units(visit.office),
    )


@router.get("/due")
def due_cases(
    visit: CurrentVisit, days: Days = 14, unit: str = "", mine: bool = False, page: PageNumber = 1
) -> Response:
    chosen = CaseFilter(
        unit=unit or None,
        is_open=True,
        due_by=visit.office.today() + timedelta(days),
        assignee_id=visit.user.id if mine else None,
    )
    return visit.show(
        "cases/due.html",
        listed=browsing.list_cases(visit.office, visit.user, chosen, page),
        query={"days": days, "unit": unit, "mine": mine},
        units=units.list_units(visit.office),
        people={person.id: person for person in users.assignable_users(visit.office, visit.user)},
    )


@router.get("/idle")
def idle_cases(visit: CurrentVisit, days: Days = 180, unit: str = "", page: PageNumber = 1) -> Response:
    chosen = CaseFilter(unit=unit or None, is_open=True, idle_days=days)
    return visit.show(
        "cases/idle.html",
        listed=browsing.list_cases(visit.office, visit.user, chosen, page, size=_IDLE_AT_ONCE),
        query={"days": days, "unit": unit},
        units=units.list_units(visit.office),
    )


@router.post("/idle")
def close_idle(visit: CurrentVisit, case_ids: TickedRows) -> Response:
    return visit.go_back(Message("Cases closed: {count}.", count=cases.close_cases(visit.office, visit.user, case_ids)))


@router.get("/{case_id}")
def case_page(visit: CurrentVisit, case_id: Id, page: PageNumber = 1) -> Response:
    record = browsing.case_view(visit.office, visit.user, case_id, page)
    return visit.show(
        "cases/case.html",
        record=record,
        case=record.case,
        units=units.list_units(visit.office),
        people=users.assignable_users(visit.office, visit.user),
    )


@router.post("/{case_id}/assign")
def assign(
    visit: CurrentVisit,
    case_id: Id,
    owner: Text = "",
    assignee_id: Annotated[int | None, Form()] = None,
    deadline: Annotated[date | None, Form()] = None,
    instructions: Text = "",
) -> Response:
    office, user = visit.office, visit.user
    case = cases.assign_case(
        office, user, case_id, unit=owner, assignee_id=assignee_id, deadline=deadline, instructions=instructions
    )
    is_in_sight = access.sees_everything(user) or case.unit == user.unit
    notice = Message("The case {sign} is assigned.", sign=case.sign)
    return visit.go(f"/cases/{case_id}" if is_in_sight else "/cases", notice)


@router.post("/{case_id}/notes")
def add_note(visit: CurrentVisit, case_id: Id, text: Text = "") -> Response:
    corrections.add_note(visit.office, visit.user, case_id, text)
    return visit.go_back(Message("The note is in the case file."))


@router.post("/{case_id}/upload")
def upload(visit: CurrentVisit, case_id: Id, sent: Uploads) -> Response:
    case = browsing.get_case(visit.office, visit.user, case_id)
    added = [document.id for document in desk.upload_all(visit.daemon, visit.user, *sent)]
    result = desk.file_once_read(visit.office, visit.user, added, case.id)
    if not result.left:
        return visit.go_back(Message("Documents filed: {filed}.", filed=len(result.filed)))
    notice = Message(
        "Documents filed: {filed}. Left in the mail, as repeats or because they are still being read: {left}.",
        filed=len(result.filed),
        left=len(result.left),
    )
    return visit.go_back(notice)


@router.post("/{case_id}/rename")
def rename(visit: CurrentVisit, case_id: Id, title: Text = "") -> Response:
    cases.rename_case(visit.office, visit.user, case_id, title)
    return visit.go_back(Message("The title is changed."))


@router.post("/{case_id}/close")
def close(visit: CurrentVisit, case_id: Id, closed_on: Annotated[date | None, Form()] = None) -> Response:
    cases.close_case(visit.office, visit.user, case_id, closed_on)
    return visit.go_back(Message("The case is closed."))


@router.post("/{case_id}/reopen")
def reopen(visit: CurrentVisit, case_id: Id) -> Response:
    cases.reopen_case(visit.office, visit.user, case_id)
    return visit.go_back(Message("The case is open again."))
