"""Moving documents between cases, and merging, splitting and re-registering cases."""

from fastapi import APIRouter
from fastapi.responses import Response

from mtc.messages import Message
from mtc.records import regrouping
from mtc.web.dependencies import Id
from mtc.web.pages.choices import ChosenCase, DescribedCase, TickedRows
from mtc.web.visit import CurrentVisit, FormId, Notice

router = APIRouter(prefix="/cases/{source_id}")


@router.post("/move")
def move(visit: CurrentVisit, source_id: Id, document_id: FormId, target_id: ChosenCase) -> Response:
    target = regrouping.move_document(visit.office, visit.user, document_id, source_id, target_id)
    return visit.go_back(Notice(Message("The document is moved to {sign}.", sign=target.sign), target.id))


@router.post("/share")
def share(visit: CurrentVisit, source_id: Id, document_id: FormId, target_id: ChosenCase) -> Response:
    target = regrouping.add_to_case(visit.office, visit.user, document_id, target_id)
    return visit.go(
        f"/cases/{source_id}", Notice(Message("The document is now in {sign} too.", sign=target.sign), target.id)
    )


@router.post("/remove")
def remove(visit: CurrentVisit, source_id: Id, document_id: FormId) -> Response:
    regrouping.remove_from_case(visit.office, visit.user, document_id, source_id)
    return visit.go_back(Message("The document is taken out of this case."))


@router.post("/merge")
def merge(visit: CurrentVisit, source_id: Id, target_id: ChosenCase) -> Response:
    target = regrouping.merge_cases(visit.office, visit.user, source_id, target_id)
    return visit.go(f"/cases/{target.id}", Message("The cases are merged under {sign}.", sign=target.sign))


@router.post("/split")
def split(visit: CurrentVisit, source_id: Id, document_ids: TickedRows, new: DescribedCase) -> Response:
    target = regrouping.split_case(visit.office, visit.user, source_id, document_ids, new)
    return visit.go(f"/cases/{target.id}", Message("Opened the case {sign}.", sign=target.sign))


@router.post("/reregister")
def reregister(visit: CurrentVisit, source_id: Id, new: DescribedCase) -> Response:
    target = regrouping.reregister_case(visit.office, visit.user, source_id, new)
    return visit.go(f"/cases/{target.id}", Message("The case continues as {sign}.", sign=target.sign))
