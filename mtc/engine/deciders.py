"""From a shortlist's features to probabilities, for an engine without a combiner."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from mtc.engine.arrays import Array, Arrays, softmax
from mtc.engine.examples import Example, Table
from mtc.engine.matchers import make_matcher

_OUT_OF_CLASS = -20.0


class Decider(Protocol):
    @property
    def is_calibrated(self) -> bool: ...

    def merits(self, table: Table) -> Array:
        """A score for each row by itself. Reasons are found by seeing which features it depends on."""

    def probabilities(self, table: Table) -> Array:
        """One for each shortlisted case and, last, one for "no existing case"."""


class PlainRule:
    """For an office with too few decisions to learn from: exact references first, then similarity."""

    is_calibrated = False

    def merits(self, table: Table) -> Array:
        similarity = 2 * table["wording.words.nearest"] + table["wording.words.owned"] + table["wording.title.nearest"]
        references = 4 * table["reference.exact"] + 1.5 * table["reference.agreement"]
        merits: Array = references + 3 * similarity + table["sender.any"] - 0.1 * table["time.idle_days"] - 4.5
        return merits

    def probabilities(self, table: Table) -> Array:
        merits = self.merits(table)
        joins = 0.5 + 0.5 * np.tanh(merits.max(initial=-np.inf) / 2)
        return np.append(joins * softmax(2 * merits), 1 - joins) if len(table) else np.ones(1)


class Threshold:
    """A matcher alone, as published: its best case, unless that scores under the threshold."""

    is_calibrated = False

    def __init__(self, method: str, learned: Mapping[str, Array]) -> None:
        self._column, self._is_two_stage = f"matcher.{method}.score", make_matcher(method, {}).is_two_stage
        self._threshold, self._spread = learned.get("threshold", (0.3, 0.1))

    def learn(self, examples: Sequence[Example]) -> Arrays:
        """The threshold that makes the fewest errors on the history."""
        scored = [(self._scores(example.table), example) for example in examples]
        tops = [(s.max(), e.is_right[s.argmax()], e.is_new) for s, e in scored if np.isfinite(s).any()]
        if not tops:
            return {}
        best, is_right, is_new = np.array(sorted(tops), float).T
        levels = np.unique(best)
        thresholds = np.concatenate([levels[:1] - 1, (levels[:-1] + levels[1:]) / 2, levels[-1:] + 1])
        gain_below = np.append(0, np.cumsum(is_new - is_right))[np.searchsorted(best, thresholds)]
        return {"threshold": np.array([thresholds[gain_below.argmax()], best.std() / 4 or 1])}

    def _scores(self, table: Table) -> Array:
        allowed = table["class.is_nearest"] > 0 if self._is_two_stage else True
        return np.where(allowed, table[self._column].astype(float), -np.inf)

    def merits(self, table: Table) -> Array:
        merits: Array = np.maximum((self._scores(table) - self._threshold) / self._spread, _OUT_OF_CLASS)
        return merits

    def probabilities(self, table: Table) -> Array:
        return softmax(np.append(self.merits(table), 0))
