"""From a shortlist's features to probabilities, for an engine without a combiner."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from mtc.engine.arrays import Array, Arrays, softmax
from mtc.engine.examples import Example, Table
from mtc.engine.matchers import make_matcher

_OUT_OF_CLASS = -20.0

# Log-odds of a case against "no existing case".
_RULE = {
    "reference.quoted": 5,
    "reference.exact": 1,
    "reference.agreement": 2.5,
    "reference.cited_day": 3,
    "sender.any": 1,
    # Likeness counts where it sets a case apart. Phrases that its rivals have as well are only a template.
    "wording.words.mean_lead": 7,
    "wording.title.mean_lead": 4,
    "wording.words.contained": 8,
    "wording.pairs.distinct": 8,
    "wording.pairs.nearest": -12,
    "letter.neighbours_open": -6,
}
_RULE_OFFSET = -2


class Decider(Protocol):
    @property
    def is_calibrated(self) -> bool: ...

    def merits(self, table: Table) -> Array:
        """A score for each row by itself. Reasons are found by seeing which features it depends on."""

    def probabilities(self, table: Table) -> Array:
        """One for each shortlisted case and, last, one for "no existing case"."""


class PlainRule:
    """For an office with too few decisions to learn from. Later, the combiner corrects it."""

    is_calibrated = False

    def merits(self, table: Table) -> Array:
        merits: Array = table.select(list(_RULE)) @ np.array(list(_RULE.values()), np.float32) + _RULE_OFFSET
        return merits

    def probabilities(self, table: Table) -> Array:
        return softmax(np.append(self.merits(table), 0))


class Threshold:
    """A matcher alone, as published: its best case, unless that scores under the threshold."""

    is_calibrated = False

    def __init__(self, method: str, learned: Mapping[str, Array]) -> None:
        self._column, self._is_two_stage = f"matcher.{method}.score", make_matcher(method, {}).is_two_stage
        self._threshold, self._spread = learned.get("threshold", np.array([0.3, 0.1])).tolist()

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
