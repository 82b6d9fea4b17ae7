"""The mail that waits for a clerk."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from mtc.records import queue
from mtc.service import desk
from mtc.store.tables import State
from mtc.web.api.models import Document, Given, Page, PageNumber, PageSize, RecordId, Shown, Suggestion
from mtc.web.dependencies import CurrentDaemon, CurrentOffice, CurrentUser, Language

router = APIRouter(prefix="/queue", tags=["queue"])
Confidence = Annotated[float | None, Query(ge=0, le=1)]


class QueueItem(Shown):
    document: Document
    suggestion: Suggestion | None
    """The first one, as last stored. Ask for the document's suggestions before filing it."""


class SeenCase(Given):
    document_id: RecordId
    case_id: RecordId


class SeenClass(Given):
    document_id: RecordId
    outcome: Literal["new_case", "class_only"]
    category: str


class Acceptance(Given):
    seen: list[SeenCase | SeenClass] = Field(max_length=500)


class Accepted(Shown):
    filed: list[int]
    left: list[int]


@router.get("")
def list_queue(
    office: CurrentOffice,
    user: CurrentUser,
    language: Language,
    state: State = State.WAITING,
    unit: str | None = None,
    min_confidence: Confidence = None,
    max_confidence: Confidence = None,
    page: PageNumber = 1,
    size: PageSize = 50,
) -> Page[QueueItem]:
    """The documents in one state, oldest first."""
    found = queue.list_queue(office, user, queue.QueueFilter(state, unit, min_confidence, max_confidence), page, size)
    items = [
        QueueItem(
            document=Document.model_validate(item.document),
            suggestion=Suggestion.of(item.suggestion, user, language) if item.suggestion else None,
        )
        for item in found.items
    ]
    return Page[QueueItem](items=items, number=found.number, size=found.size, has_more=found.has_more)


@router.get("/counts")
def count_queue(office: CurrentOffice, user: CurrentUser) -> dict[State, int]:
    """How many documents are in each state of the queue. Counting stops at 10,000."""
    return queue.queue_counts(office, user)


@router.post("/accept")
def accept_seen(daemon: CurrentDaemon, user: CurrentUser, given: Acceptance) -> Accepted:
    """File each document in the given case or class, if that is still its first suggestion."""
    seen: dict[int, desk.Seen] = {
        each.document_id: each.case_id if isinstance(each, SeenCase) else (each.outcome, each.category)
        for each in given.seen
    }
    return Accepted.model_validate(desk.accept_seen(daemon.adviser, user, seen))
