"""The filing plan (JRWA), one branch at a time."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from mtc.messages import Message
from mtc.records import browsing, plan
from mtc.web.pages.choices import ChosenClass
from mtc.web.visit import CurrentVisit, PageNumber

router = APIRouter(prefix="/plan")


@router.get("")
def branch(visit: CurrentVisit, symbol: str = "", page: PageNumber = 1, loose_page: PageNumber = 1) -> Response:
    office, user = visit.office, visit.user
    found = plan.class_branch(office, user, symbol or None)
    return visit.show(
        "plan.html",
        branch=found,
        cases=browsing.list_cases(office, user, browsing.CaseFilter(class_symbol=symbol), page) if symbol else None,
        loose=browsing.class_documents(office, user, symbol, loose_page) if symbol else None,
    )


@router.post("/deadline")
def set_deadline(visit: CurrentVisit, symbol: ChosenClass, days: Annotated[int | None, Form()] = None) -> Response:
    plan.set_class_deadline(visit.office, visit.user, symbol, days)
    return visit.go_back(Message("The time limit for new cases is saved."))
