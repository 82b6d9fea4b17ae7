"""An SVM for each class on (case prefix, document) pairs, with Platt's probabilities."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mtc.engine.arrays import Array, Arrays
from mtc.engine.comparison import Comparison
from mtc.engine.examples import Example
from mtc.engine.features import Features
from mtc.engine.index import Index
from mtc.engine.matchers.base import Matcher, class_slots

MEASURES = [
    *(f"wording.words.{name}" for name in ("last", "second_last", "first", "nearest", "mean", "farthest")),
    "wording.words.covered",
    "wording.words.contained",
    "stage.size",
]
_FEWEST_POOLED, _FEWEST_FOR_A_CLASS = 5, 40
_SAMPLE = 2_000


class SvmPair(Matcher):
    is_two_stage = True

    def learn(self, index: Index, examples: Sequence[Example]) -> Arrays:
        recent = examples[-_SAMPLE:]
        if not recent:
            return {}
        pairs = np.concatenate([example.table.select(MEASURES) for example in recent])
        follows = np.concatenate([example.is_right for example in recent])
        categories = np.array([name for example in recent for name in example.categories])
        if min(follows.sum(), (~follows).sum()) < _FEWEST_POOLED:
            return {}
        positives, negatives = Counter(categories[follows].tolist()), Counter(categories[~follows].tolist())
        classes = [name for name in positives if min(positives[name], negatives[name]) >= _FEWEST_FOR_A_CLASS]
        models = [_fit(pairs[categories == name], follows[categories == name]) for name in classes]
        return {"classes": np.array(classes, str), "models": np.array([_fit(pairs, follows), *models])}

    def score(self, comparison: Comparison, features: Features) -> Array:
        if not self.learned:
            return np.zeros(len(comparison.cases))
        models = self.learned["models"][[self._slots.get(name, 0) for name in comparison.categories]]
        log_odds = (np.column_stack([features[name] for name in MEASURES]) * models[:, :-1]).sum(axis=1) + models[:, -1]
        probabilities: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
        return probabilities

    @cached_property
    def _slots(self) -> dict[str, int]:
        return class_slots(self.learned)


def _fit(pairs: Array, follows: Array) -> Array:
    """Weights and, last, an intercept that give log-odds: the SVM and Platt's scaling in one."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    svm = LinearSVC(dual=False).fit(pairs, follows)
    platt = LogisticRegression(C=100).fit(svm.decision_function(pairs)[:, None], follows)
    slope = platt.coef_[0, 0]
    return np.append(slope * svm.coef_[0], slope * svm.intercept_[0] + platt.intercept_[0])
