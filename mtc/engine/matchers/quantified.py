"""The truth of "the letter is similar to most of the case's important documents", later ones being more important."""

import numpy as np

from mtc.engine.arrays import Array, ratio, run_sums
from mtc.engine.comparison import Comparison
from mtc.engine.features import Features
from mtc.engine.matchers.base import Matcher
from mtc.engine.terms import View


class Quantified(Matcher):
    # Cosines of sparse vectors are often below 0.3, where Zadeh's "most" gives every case 0.
    variants = ("linear", "most")

    def score(self, comparison: Comparison, features: Features) -> Array:
        return matching_index(comparison.similarities[:, View.WORDS], comparison.lengths, self.variant)


def matching_index(similarities: Array, lengths: Array, quantifier: str) -> Array:
    """From the cases' similarities laid end to end, each case oldest first."""
    importance = np.array([place / length for length in lengths.tolist() for place in range(1, length + 1)])
    share = ratio(run_sums(np.minimum(importance, similarities), lengths), run_sums(importance, lengths))
    return np.clip(2 * share - 0.6, 0, 1) if quantifier == "most" else share
