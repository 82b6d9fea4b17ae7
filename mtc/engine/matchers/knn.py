"""The nearest-neighbour matchers."""

import numpy as np

from mtc.engine.arrays import Array, ratio
from mtc.engine.comparison import Comparison
from mtc.engine.features import Features
from mtc.engine.matchers.base import Matcher
from mtc.engine.terms import View

_NEAREST = 5
_NEAREST_MEMBERS, _NEAREST_OTHERS = 2, 3
_COPIES = 3


class KnnLast(Matcher):
    """Two-stage k-NN, in which a case is its last document."""

    is_two_stage = True

    def score(self, comparison: Comparison, features: Features) -> Array:
        likeness: Array = comparison.similarities[comparison.last, View.WORDS]
        return likeness


class KnnAverage(Matcher):
    """Yang's kNN.avg1 and avg2: the mean similarity of a case's members among the neighbours, less the others'.

    The oversampling variants copy members before the neighbours are taken (all of them, the i-th one i times, or the
    last one) and compare sums, since copies would not move a mean.
    """

    variants = ("avg2", "avg1", "oversample-all", "oversample-later", "oversample-last")

    def score(self, comparison: Comparison, features: Features) -> Array:
        similarities = comparison.similarities[:, View.WORDS]
        neighbours = list(zip(comparison.neighbour_rows.tolist(), comparison.neighbour_similarities, strict=True))
        scores = []
        for case, first, last in zip(comparison.cases, comparison.first, comparison.last, strict=True):
            others = [near for row, near in neighbours if case not in comparison.index.placements[row].cases]
            scores.append(neighbour_score(similarities[first : last + 1], np.array(others), self.variant))
        return np.array(scores)


def neighbour_score(members: Array, others: Array, variant: str) -> float:
    """From the similarities of a case's documents, oldest first, and of other documents, nearest first."""
    if variant == "avg2":
        return _mean(np.sort(members)[-_NEAREST_MEMBERS:]) - _mean(others[:_NEAREST_OTHERS])
    places = np.arange(1, len(members) + 1)
    copies: dict[str, Array | int] = {
        "avg1": 1,
        "oversample-all": _COPIES,
        "oversample-later": places,
        "oversample-last": np.where(places == len(members), _COPIES, 1),
    }
    members = np.repeat(members, copies[variant])
    pool = np.append(members, others)
    nearest = np.argsort(-pool, kind="stable")[:_NEAREST]
    positive, negative = pool[nearest[nearest < len(members)]], pool[nearest[nearest >= len(members)]]
    return _mean(positive) - _mean(negative) if variant == "avg1" else float(positive.sum() - negative.sum())


def _mean(values: Array) -> float:
    return float(ratio(values.sum(), len(values)))
