"""The shapes that several routes share."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Annotated, Generic, Literal, Self, TypeVar

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from mtc.engine import types
from mtc.service.desk import as_told_to
from mtc.store.tables import Direction, State, User
from mtc.web.dependencies import LARGEST_ID

T = TypeVar("T")

RecordId = Annotated[int, Field(ge=1, le=LARGEST_ID)]
PageNumber = Annotated[int, Query(ge=1)]
PageSize = Annotated[int, Query(ge=1, le=500)]


class Given(BaseModel):
    """A request's body. A mistyped field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Shown(BaseModel):
    """An answer, read from the attributes of a record. Only the fields named here leave."""

    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Problem(Shown):
    detail: str


class Page(Shown, Generic[T]):
    items: list[T]
    number: int
    size: int
    has_more: bool


class JrwaClass(Shown):
    symbol: str
    parent: str | None
    title: str
    notes: str
    archival_category: str | None
    is_final: bool
    """Only a final class takes cases and documents."""
    retired: bool


class Case(Shown):
    id: int
    sign: str
    title: str
    class_symbol: str
    unit: str
    is_open: bool
    opened_on: date
    last_activity_on: date
    closed_on: date | None
    deadline: date | None


class Document(Shown):
    id: int
    name: str
    sha256: str | None
    state: State
    direction: Direction
    rpw: str | None
    """Its number in the register of incoming mail."""
    received_at: datetime
    title: str | None
    sender: str | None
    sender_sign: str | None
    letter_date: date | None
    summary: str | None
    class_symbol: str | None
    unit: str | None
    media_type: str | None
    pages: int | None


class LikelyClass(Shown):
    category: str
    probability: float


class Suggestion(Shown):
    case: str | None
    """The sign of an existing case. Exactly one suggestion has null here: "no existing case"."""
    case_id: int | None
    category: str | None
    probability: float
    calibrated: bool
    """Until this is true, the probability only orders the suggestions."""
    reasons: list[str]
    marks: list[str]
    """Passages of the letter that the case shares."""
    classes: list[LikelyClass] | None = None
    unit: str | None = None
    outcome: Literal["new_case", "class_only"] | None = None

    @classmethod
    def of(cls, suggestion: types.Suggestion, reader: User, language: str) -> Self:
        return cls(
            **as_told_to(reader, suggestion).public(language), case_id=suggestion.case_id, marks=suggestion.marks
        )


class Advice(Shown):
    suggestions: list[Suggestion]
    """Likeliest first."""

    @classmethod
    def of(cls, suggestions: Iterable[types.Suggestion], reader: User, language: str) -> Self:
        return cls(suggestions=[Suggestion.of(suggestion, reader, language) for suggestion in suggestions])
