"""What a clerk decides about a document. Each decision leads on to the next document in the tray."""

from fastapi import APIRouter
from fastapi.responses import Response

from mtc.messages import Message
from mtc.records import filing
from mtc.web.dependencies import Id
from mtc.web.pages.choices import ChosenCase, ChosenClass, DescribedCase
from mtc.web.pages.tray import CurrentTray, Tray
from mtc.web.visit import CurrentVisit, Notice, Visit

router = APIRouter(prefix="/documents/{document_id}")


@router.post("/file")
def file_in_case(visit: CurrentVisit, tray: CurrentTray, document_id: Id, case_id: ChosenCase) -> Response:
    filed = filing.file_in_case(visit.office, visit.user, document_id, case_id)
    assert filed.case
    return _move_on(visit, tray, filed, Message("Filed in {sign}.", sign=filed.case.sign))


@router.post("/new-case")
def open_case(visit: CurrentVisit, tray: CurrentTray, document_id: Id, new: DescribedCase) -> Response:
    filed = filing.open_case(visit.office, visit.user, document_id, new)
    assert filed.case
    return _move_on(visit, tray, filed, Message("Opened the case {sign}.", sign=filed.case.sign))


@router.post("/class-only")
def file_in_class(visit: CurrentVisit, tray: CurrentTray, document_id: Id, symbol: ChosenClass) -> Response:
    filed = filing.file_in_class(visit.office, visit.user, document_id, symbol)
    return _move_on(visit, tray, filed, Message("Filed under class {symbol}, in no case.", symbol=symbol))


@router.post("/reject")
def reject(visit: CurrentVisit, tray: CurrentTray, document_id: Id) -> Response:
    filed = filing.reject(visit.office, visit.user, document_id)
    return _move_on(visit, tray, filed, Message("Set aside as not for registration."))


@router.post("/confirm")
def confirm(visit: CurrentVisit, tray: CurrentTray, document_id: Id) -> Response:
    filed = filing.confirm(visit.office, visit.user, document_id)
    return _move_on(visit, tray, filed, Message("The automatic filing is confirmed."))


@router.post("/undo")
def undo(visit: CurrentVisit, tray: CurrentTray, document_id: Id) -> Response:
    filing.undo(visit.office, visit.user, document_id)
    return visit.go(tray.at(f"/documents/{document_id}"), Message("Undone. The document is back on the desk."))


def _move_on(visit: Visit, tray: Tray, filed: filing.Filed, message: Message) -> Response:
    notice = Notice(message, filed.case.id if filed.case else None, tray.at(f"/documents/{filed.document.id}/undo"))
    return visit.go(tray.after(visit, filed.document.id), notice)
