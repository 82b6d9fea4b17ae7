"""One document: the review page while it waits, its record afterwards, and corrections to it."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from mtc.engine.types import Suggestion
from mtc.errors import InputError
from mtc.messages import Message
from mtc.records import browsing, corrections, deliveries, documents, erasure, filing, plan, suggestions, units
from mtc.records.access import own_unit
from mtc.service import desk
from mtc.store.tables import Document, JrwaClass, State
from mtc.web.dependencies import Id
from mtc.web.pages.choices import TickedRows
from mtc.web.pages.sheet import View, sheet_of
from mtc.web.pages.tray import CurrentTray
from mtc.web.visit import CurrentVisit, Text, Visit

router = APIRouter(prefix="/documents/{document_id}")
_SHOWN_SUGGESTIONS = 3
_SHOWN_CLASSES = 5
_RAIL_LENGTH = 25
_ON_THE_DESK = (State.PENDING, State.WAITING, State.UNREADABLE, State.REPEAT, State.AUTOMATIC)
Day = Annotated[date | None, Form()]


@router.get("")
def document_page(
    visit: CurrentVisit,
    tray: CurrentTray,
    document_id: Id,
    part: Annotated[int | None, Query(ge=0)] = None,
    view: View = "pages",
) -> Response:
    office, user = visit.office, visit.user
    record = documents.document_view(office, user, document_id)
    state = record.document.state
    fresh = visit.daemon.adviser.suggestions_for(user, document_id) if state in (State.WAITING, State.AUTOMATIC) else []
    shown = suggestions.describe_suggestions(
        office, user, [desk.as_told_to(user, each) for each in fresh[:_SHOWN_SUGGESTIONS]]
    )
    no_case = next((suggestion for suggestion in fresh if suggestion.case is None), None)
    likely = [symbol for symbol, _ in no_case.classes[:_SHOWN_CLASSES]] if no_case else []
    classes = plan.get_classes(office, likely)
    likely_classes = [classes[symbol] for symbol in likely if symbol in classes]
    marks = [each.suggestion.marks for each in shown]
    # A repeat is never read: it shows the earlier delivery, which has the same bytes.
    read = documents.document_view(office, user, record.repeat_of.id) if record.repeat_of else record
    return visit.show(
        "document/page.html",
        record=record,
        document=record.document,
        sheet=sheet_of(read.content, part, marks, view) if read.content else None,
        sheet_address=f"/documents/{read.document.id}",
        shown=shown,
        new_case=_proposed_case(visit, record.document, no_case, likely_classes),
        received_on=office.day_of(record.document.received_at),
        likely_classes=likely_classes,
        usual_units=desk.usual_units(office, user, likely),
        units=units.list_units(office),
        last=filing.last_decided(office, user),
        on_the_desk=state in _ON_THE_DESK,
        case_file=browsing.case_view(office, user, record.cases[0].id) if state is State.FILED else None,
        tray=tray,
        rail=desk.queue_window(office, user, tray.filter, record.document, _RAIL_LENGTH),
    )


@router.get("/rail")
def rail(visit: CurrentVisit, tray: CurrentTray, document_id: Id, seen: State | None = None) -> Response:
    """What may have changed since the page showed the document in the state `seen`."""
    office, user = visit.office, visit.user
    document = documents.get_document(office, user, document_id)
    has_changed = seen not in (None, document.state)
    return visit.show(
        "document/live.html",
        document=document,
        seen=seen or document.state,
        actions=documents.document_view(office, user, document_id).actions if has_changed else [],
        tray=tray,
        rail=desk.queue_window(office, user, tray.filter, document, _RAIL_LENGTH),
    )


@router.get("/next")
def skip(visit: CurrentVisit, tray: CurrentTray, document_id: Id) -> Response:
    documents.get_document(visit.office, visit.user, document_id)
    return visit.go(tray.after(visit, document_id))


@router.post("/correct")
def correct(
    visit: CurrentVisit,
    document_id: Id,
    received_on: Annotated[date, Form()],
    letter_date: Day = None,
    title: Text = "",
    sender: Text = "",
    sender_sign: Text = "",
    references: Text = "",
) -> Response:
    corrections.correct_document(
        visit.office,
        visit.user,
        document_id,
        title=title,
        sender=sender,
        sender_sign=sender_sign,
        letter_date=letter_date,
        received_on=received_on,
        references=[line.strip() for line in references.splitlines() if line.strip()],
    )
    return visit.go_back(Message("The corrections are saved."))


@router.post("/pass-on")
def pass_on(visit: CurrentVisit, tray: CurrentTray, document_id: Id, owner: Annotated[str, Form()]) -> Response:
    # Found first: a unit clerk loses sight of the document, and with it of its place in the tray.
    onward = tray.after(visit, document_id)
    corrections.correct_document(visit.office, visit.user, document_id, unit=owner)
    return visit.go(onward, Message("Passed on to the unit {unit}.", unit=owner))


@router.post("/read-again")
def read_again(visit: CurrentVisit, document_id: Id) -> Response:
    desk.read_again(visit.daemon, visit.user, document_id)
    return visit.go_back(Message("The file will be read again."))


@router.post("/separate")
def separate(visit: CurrentVisit, document_id: Id) -> Response:
    deliveries.separate_repeat(visit.office, visit.user, document_id)
    visit.daemon.wake()
    return visit.go_back(Message("Registered as a delivery of its own."))


@router.get("/split")
def split_page(visit: CurrentVisit, document_id: Id) -> Response:
    document = documents.get_document(visit.office, visit.user, document_id)
    if (document.pages or 0) < 2:
        raise InputError("Only a PDF or a scan of several pages can be split.")
    return visit.show("document/split.html", document=document)


@router.post("/split")
def split(visit: CurrentVisit, document_id: Id, first_pages: TickedRows) -> Response:
    parts = desk.split(visit.daemon, visit.user, document_id, sorted({1, *first_pages}))
    return visit.go("/", Message("The stack is split. Letters added to the queue: {count}.", count=len(parts)))


@router.post("/erase")
def erase(visit: CurrentVisit, document_id: Id) -> Response:
    if erasure.erase_document(visit.office, visit.user, document_id):
        return visit.go(f"/documents/{document_id}", Message("The document is erased."))
    notice = Message("The document is erased. Its file stays, because another delivery holds the same one.")
    return visit.go(f"/documents/{document_id}", notice)


def _proposed_case(
    visit: Visit, document: Document, no_case: Suggestion | None, likely: list[JrwaClass]
) -> dict[str, str]:
    likeliest_unit = (no_case.unit if no_case else None) or document.unit or visit.office.settings.default_unit
    return {
        "title": filing.proposed_title(document, likely[0] if likely else None),
        "unit": own_unit(visit.user) or likeliest_unit,
    }
