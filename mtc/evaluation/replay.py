"""Asks the engine about each decision, then files it as the clerk did."""

from collections.abc import Iterable
from dataclasses import dataclass

from mtc.engine.engine import Engine
from mtc.engine.types import CaseFacts, Decision, Suggestion


@dataclass(frozen=True)
class Trial:
    document: int
    category: str
    suggestions: list[Suggestion]
    # The decision's cases that had a document already; with none, "no existing case" is right.
    expected: frozenset[int | None]

    @classmethod
    def of(cls, engine: Engine, decision: Decision, suggestions: list[Suggestion]) -> "Trial":
        """Call it before the decision is filed."""
        ongoing = frozenset[int | None](case for case in decision.cases if case in engine.assessor.index.members)
        return cls(decision.document, decision.category, suggestions, ongoing or frozenset([None]))

    @property
    def is_new(self) -> bool:
        return None in self.expected

    @property
    def rank(self) -> int | None:
        """The right answer's place among the suggestions, from 1."""
        return next((rank for rank, s in enumerate(self.suggestions, 1) if s.case_id in self.expected), None)

    @property
    def first_case(self) -> int | None:
        return next((suggestion.case_id for suggestion in self.suggestions if suggestion.case is not None), None)

    @property
    def is_right(self) -> bool:
        return self.rank == 1

    @property
    def probability(self) -> float:
        return self.suggestions[0].probability


def replay(engine: Engine, cases: Iterable[CaseFacts], decisions: Iterable[Decision]) -> list[Trial]:
    """Every case counts as open, since it was when its documents arrived. Nothing is refitted."""
    for case in cases:
        engine.put_case(case.as_open())
    trials = []
    for decision in decisions:
        engine.remove(decision.document)
        trials.append(Trial.of(engine, decision, engine.suggest(decision.letter)))
        engine.put(decision)
    return trials
