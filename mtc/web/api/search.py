"""Search, which finds inflected forms, text typed without diacritics, and signs however they are spaced."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from mtc.records import search
from mtc.store.tables import Direction
from mtc.web.api.models import Case, Document, JrwaClass, RecordId, Shown
from mtc.web.dependencies import CurrentOffice, CurrentUser

router = APIRouter(prefix="/search", tags=["search"])
Words = Annotated[str, Query(max_length=500)]
Size = Annotated[int, Query(ge=1, le=100)]


class Hit(Shown):
    document: Document
    cases: list[Case]
    snippet: list[tuple[str, bool]]
    """Runs of text, each with whether it is a match."""


class Hits(Shown):
    items: list[Hit]
    next_before: int | None
    """Send it as `before` to get the next hits."""


@router.get("/documents")
def search_documents(
    office: CurrentOffice,
    user: CurrentUser,
    q: Words,
    class_symbol: str | None = None,
    unit: str | None = None,
    direction: Direction | None = None,
    since: date | None = None,
    until: date | None = None,
    before: RecordId | None = None,
    size: Size = 20,
) -> Hits:
    """Documents that hold all the words, newest first."""
    wanted = search.SearchFilter(class_symbol, unit, direction, since, until)
    return Hits.model_validate(search.search_documents(office, user, q, wanted, before, size))


@router.get("/cases")
def search_cases(office: CurrentOffice, user: CurrentUser, q: Words, size: Size = 10) -> list[Case]:
    """Cases for what a clerk has typed so far."""
    return list(map(Case.model_validate, search.search_cases(office, user, q, size)))


@router.get("/classes")
def search_classes(office: CurrentOffice, q: Words, size: Size = 10) -> list[JrwaClass]:
    """Final classes for what a clerk has typed so far."""
    return list(map(JrwaClass.model_validate, search.search_classes(office, q, size)))
