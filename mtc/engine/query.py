"""A letter's terms, weighted by what is filed now."""

from functools import cached_property

import numpy as np

from mtc.engine.arrays import Array, ratio, run_sums, starts_of
from mtc.engine.index import DAY, Index, seconds_of
from mtc.engine.terms import Terms, View

TERM_WEIGHT = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
"""Sublinear term frequency, by count."""

# While nothing is filed, as between an imported history and the first live mail, cases do not age.
_LONGEST_PAUSE = 7 * DAY


def inverse_frequency(index: Index, ids: Array) -> Array:
    # Two common terms that share a key can count for more than all the documents.
    frequency = np.minimum(index.terms.frequency.take(ids), len(index), dtype=np.float32)
    weights: Array = np.float32(np.log(len(index) + 10)) - np.log(frequency + 1)
    return weights


class Query:
    def __init__(self, index: Index, terms: Terms) -> None:
        self.terms = terms
        self.ids = index.terms.ids_of(terms.keys)
        self.frequency = index.terms.frequency[self.ids]
        self.views = np.repeat(np.arange(len(View)), terms.sizes)
        weights = TERM_WEIGHT[terms.counts] * inverse_frequency(index, self.ids)
        # Each view is a unit vector.
        self.weights = ratio(weights, np.sqrt(run_sums(weights**2, terms.sizes))[self.views])
        self.seconds = min(seconds_of(terms.letter.received_at), index.newest_seconds() + _LONGEST_PAUSE)
        self._starts = starts_of(terms.sizes).tolist()

    def span(self, view: View) -> slice:
        return slice(self._starts[view], self._starts[view] + int(self.terms.sizes[view]))

    @cached_property
    def cited_days(self) -> list[int]:
        """The ordinals of the other days that the letter mentions, in order of mention."""
        today = self.terms.letter.received_at.date()
        return list(dict.fromkeys(day.toordinal() for day in self.terms.days if day != today))

    @cached_property
    def earliness(self) -> Array:
        """Near 1 for the terms that a view begins with, which tend to say what the letter is about."""
        weights: Array = 1 / (1 + (np.arange(len(self.ids)) - np.repeat(self._starts, self.terms.sizes)) / 8)
        return weights.astype(np.float32)

    @cached_property
    def by_view(self) -> Array:
        """A terms-by-views matrix of ones: multiplying by it sums over each view's terms."""
        membership: Array = np.eye(len(View), dtype=np.float32)[self.views]
        return membership
