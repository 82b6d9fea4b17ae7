"""The queue of mail, its sure suggestions, and uploads."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response
from pydantic import Json

from mtc.errors import InputError
from mtc.messages import Message
from mtc.records import filing, queue, units
from mtc.service import desk
from mtc.settings import Settings
from mtc.store.tables import State
from mtc.web.pages.choices import Uploads
from mtc.web.pages.tray import CurrentTray
from mtc.web.visit import CurrentVisit, PageNumber

router = APIRouter()
_SURE_AT_ONCE = 200
# A document's id with what the list showed for it: a case's id, or an outcome and a class.
Seen = tuple[int, desk.Seen]


@router.get("/")
def mail(visit: CurrentVisit, tray: CurrentTray, page: PageNumber = 1) -> Response:
    office, user = visit.office, visit.user
    return visit.show(
        "mail/queue.html",
        tray=tray,
        listed=queue.list_queue(office, user, tray.filter, page),
        counts=queue.queue_counts(office, user),
        sure_count=queue.count_queue(office, user, replace(tray, state="waiting", confidence="sure").filter),
        units=units.list_units(office),
        last=filing.last_decided(office, user),
    )


@router.get("/mail/review")
def review(visit: CurrentVisit, tray: CurrentTray) -> Response:
    return visit.go(tray.after(visit, None))


@router.get("/mail/sure")
def sure_suggestions(visit: CurrentVisit, tray: CurrentTray) -> Response:
    sure = replace(tray, state="waiting", confidence="sure")
    listed = queue.list_queue(visit.office, visit.user, sure.filter, size=_SURE_AT_ONCE)
    seen = {item.document.id: _as_seen(item, visit.office.settings) for item in listed.items}
    items = [item for item in listed.items if seen[item.document.id]]
    return visit.show(
        "mail/sure.html", tray=tray, items=items, seen=seen, others=len(seen) - len(items), has_more=listed.has_more
    )


@router.post("/mail/sure")
def accept_sure(
    visit: CurrentVisit, tray: CurrentTray, seen: Annotated[list[Json[Seen]], Form(default_factory=list)]
) -> Response:
    if not seen:
        raise InputError("Tick at least one row.")
    result = desk.accept_seen(visit.daemon.adviser, visit.user, dict(seen))
    if not result.left:
        return visit.go(tray.at("/"), Message("Documents filed: {filed}.", filed=len(result.filed)))
    notice = Message(
        "Documents filed: {filed}. Left out, because the suggestion changed or somebody else was first: {left}.",
        filed=len(result.filed),
        left=len(result.left),
    )
    return visit.go(tray.at("/"), notice)


@router.post("/mail/upload")
def upload(visit: CurrentVisit, sent: Uploads) -> Response:
    added = desk.upload_all(visit.daemon, visit.user, *sent)
    if repeats := sum(document.state is State.REPEAT for document in added):
        notice = Message(
            "Files added: {count}. Already here, so listed under Repeats: {repeats}.", count=len(added), repeats=repeats
        )
        return visit.go_back(notice)
    return visit.go_back(
        Message("Files added: {count}. They join the queue as soon as they are read.", count=len(added))
    )


def _as_seen(item: queue.QueueItem, settings: Settings) -> Seen | None:
    """None where accepting takes more than a tick."""
    suggestion = item.suggestion
    # The sure one may be another unit's case, which leaves this clerk the runner-up.
    if suggestion is None or suggestion.probability < settings.sure_probability:
        return None
    if item.case:
        return (item.document.id, item.case.id) if item.case.is_open else None
    if not (suggestion.outcome and suggestion.classes):
        return None
    # Its own probability says only that no existing case fits.
    symbol, probability = suggestion.classes[0]
    needs_sign = suggestion.outcome == "new_case" and not settings.issue_signs
    if needs_sign or probability < settings.sure_probability:
        return None
    return item.document.id, (suggestion.outcome, symbol)
