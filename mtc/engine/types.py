"""What the engine is told and what it answers: plain data."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from mtc.messages import Message


@dataclass(frozen=True, slots=True)
class Letter:
    text: str
    received_at: datetime
    title: str | None = None
    sender: str | None = None
    # Those that the text does not show, such as mail thread ids.
    references: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Decision:
    """Where a person filed a document. With no cases, it was given a class only."""

    document: int
    letter: Letter
    category: str
    cases: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class CaseFacts:
    id: int
    sign: str
    category: str
    unit: str | None = None
    is_open: bool = True
    # The case that continues this one after a merge or a re-registration.
    successor: int | None = None

    def as_open(self) -> "CaseFacts":
        return replace(self, is_open=True)


@dataclass(frozen=True, slots=True)
class PlanClass:
    symbol: str
    parent: str | None
    title: str
    notes: str = ""
    is_final: bool = True


@dataclass(frozen=True)
class History:
    plan: Sequence[PlanClass]
    cases: Sequence[CaseFacts]
    # Oldest first, and read once, so it can stream from a database.
    decisions: Iterable[Decision]
    size: int


@dataclass(frozen=True)
class Suggestion:
    """An existing case or, where `case` is None, the answer "no existing case"."""

    case: str | None
    category: str | None
    probability: float
    # Until it is, the probability only orders the suggestions and is not shown.
    calibrated: bool
    reasons: list[Message]
    unit: str | None = None
    case_id: int | None = None
    # Passages of the letter that the case shares, for marking.
    marks: list[str] = field(default_factory=list)
    # The rest belongs to "no existing case".
    classes: list[tuple[str, float]] = field(default_factory=list)
    outcome: Literal["new_case", "class_only"] | None = None

    def to_json(self) -> dict[str, Any]:
        """The stored form, which any language can be shown from."""
        return {**asdict(self), "reasons": [reason.to_json() for reason in self.reasons]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Suggestion":
        reasons = [Message.from_json(reason) for reason in stored["reasons"]]
        return cls(**{**stored, "reasons": reasons, "classes": [tuple(pair) for pair in stored["classes"]]})

    def public(self, language: str) -> dict[str, Any]:
        """The form that commands and the API print."""
        shown = {
            "case": self.case,
            "category": self.category,
            "probability": self.probability,
            "calibrated": self.calibrated,
            "reasons": [reason.render(language) for reason in self.reasons],
        }
        if self.case is not None:
            return shown
        classes = [{"category": symbol, "probability": share} for symbol, share in self.classes]
        return {**shown, "classes": classes, "unit": self.unit, "outcome": self.outcome}
