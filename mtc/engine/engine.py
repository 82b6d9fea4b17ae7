"""The engine's door: tell it what is filed, ask it where a letter belongs."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from mtc.engine.arrays import Array, unnest
from mtc.engine.assessor import Assessment, Assessor
from mtc.engine.combiner import Combiner
from mtc.engine.deciders import Decider, PlainRule, Threshold
from mtc.engine.index import Index
from mtc.engine.links import follow_links
from mtc.engine.options import COMBINED, EngineOptions
from mtc.engine.reasons import Explainer
from mtc.engine.risk import safe_threshold
from mtc.engine.terms import Terms
from mtc.engine.types import CaseFacts, Decision, Letter, PlanClass, Suggestion

__all__ = ["Engine", "EngineOptions"]

_CASES_SHOWN = 4
_CLASSES_SHOWN = 5


class Engine:
    """Not thread-safe. `learned` is what training made of the replay; the assessor holds the other fitted parts."""

    def __init__(self, assessor: Assessor, learned: Mapping[str, Array], method: str | None = None) -> None:
        self.assessor, self.learned = assessor, learned
        self._index, self._method = assessor.index, method or assessor.options.method
        self._decider = self._make_decider()
        self._last_terms: Terms | None = None

    @classmethod
    def empty(cls, options: EngineOptions, plan: Sequence[PlanClass] = ()) -> "Engine":
        return cls(Assessor(options, Index(), plan, {}), {})

    @property
    def size(self) -> int:
        return len(self._index)

    @property
    def is_calibrated(self) -> bool:
        return self._decider.is_calibrated

    def automatic_threshold(self, max_error: float) -> float | None:
        """The least probability at which the office's replayed decisions bear out joining a case unasked."""
        if not self.is_calibrated:
            return None
        return safe_threshold(self.learned["joins.probability"], self.learned["joins.is_right"], max_error)

    def set_plan(self, plan: Sequence[PlanClass]) -> None:
        self.assessor = Assessor(self.assessor.options, self._index, plan, self.assessor.learned)

    def put_case(self, case: CaseFacts) -> None:
        self._index.put_case(case)

    def put(self, decision: Decision) -> None:
        """Add or replace a decision. Its cases must have been put."""
        self._index.put(decision, self._terms(decision.letter))

    def remove(self, document: int) -> None:
        self._index.remove(document)

    def suggest(self, letter: Letter, units: Collection[str] | None = None) -> list[Suggestion]:
        """The likeliest cases, of these units only if any are named, and "no existing case"; likeliest first."""
        return self.conclude(self.assess(letter, units))

    def assess(self, letter: Letter, units: Collection[str] | None = None) -> Assessment:
        return self.assessor.assess(self._terms(letter), units)

    def conclude(self, assessment: Assessment, *, explain: bool = True) -> list[Suggestion]:
        table, cases = assessment.table, assessment.comparison.cases
        probabilities = self._decider.probabilities(table)
        if self._method == COMBINED:
            probabilities = follow_links(table, probabilities, unnest("links", self.learned))
        places = np.argsort(-probabilities[:-1], kind="stable")[:_CASES_SHOWN].tolist()
        explainer = Explainer(assessment, self.assessor.analyzer) if explain else None
        explained = explainer.for_cases(places, self._decider) if explainer else [([], [])] * len(places)

        suggestions = [self._no_case(assessment, probabilities, explainer)]
        for place, (reasons, marks) in zip(places, explained, strict=True):
            case = self._index.cases[cases[place]]
            probability = float(probabilities[place])
            suggestions.append(
                Suggestion(
                    case.sign, case.category, probability, self.is_calibrated, reasons, case.unit, case.id, marks
                )
            )
        return sorted(suggestions, key=lambda suggestion: -suggestion.probability)

    def _terms(self, letter: Letter) -> Terms:
        """A replay files each letter right after asking about it."""
        if self._last_terms is None or self._last_terms.letter is not letter:
            self._last_terms = self.assessor.terms(letter)
        return self._last_terms

    def _make_decider(self) -> Decider:
        if self._method != COMBINED:
            return Threshold(self._method, self.learned)
        combiner = unnest("combiner", self.learned)
        return Combiner(combiner) if combiner else PlainRule()

    def _no_case(self, assessment: Assessment, probabilities: Array, explainer: Explainer | None) -> Suggestion:
        classes = assessment.classes.top(_CLASSES_SHOWN)
        category = classes[0][0] if classes else None
        units = self._index.case_counts.get(category or "", Counter())
        is_class_only = self._index.class_only_counts[category or ""] > units.total()
        is_likeliest = probabilities[-1] == probabilities.max()
        return Suggestion(
            case=None,
            category=category,
            probability=float(probabilities[-1]),
            calibrated=self.is_calibrated,
            reasons=explainer.for_no_case(is_likeliest, is_class_only) if explainer else [],
            unit=max(sorted(filter(None, +units)), key=units.__getitem__, default=None),
            classes=classes,
            outcome="class_only" if is_class_only else "new_case",
        )
