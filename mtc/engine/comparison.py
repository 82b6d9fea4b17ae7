"""A letter laid beside the shortlisted cases' documents: what features, matchers and reasons are drawn from."""

from functools import cached_property
from itertools import chain

import numpy as np

from mtc.engine.arrays import Array, ratio, run_sums, starts_of
from mtc.engine.index import Index
from mtc.engine.query import TERM_WEIGHT, Query, inverse_frequency
from mtc.engine.shortlist import Shortlist
from mtc.engine.term_store import UNKNOWN
from mtc.engine.terms import View

_NEIGHBOURS = 30


class Comparison:
    """Arrays over "documents" list the cases' compared documents, case after case, each case oldest first."""

    def __init__(self, index: Index, query: Query, shortlist: Shortlist) -> None:
        self.index, self.query, self.shortlist = index, query, shortlist
        self.cases = shortlist.cases
        self.categories = [index.cases[case].category for case in self.cases]
        self.case_sizes = np.array([len(index.members[case]) for case in self.cases], np.int64)
        self.lengths = np.array([len(rows) for rows in shortlist.members], np.int64)
        self.first = starts_of(self.lengths)
        self.last = self.first + self.lengths - 1

        members = list(chain.from_iterable(shortlist.members))
        compared = set(members)
        rows = np.array(members + [row for row in shortlist.similar_rows if row not in compared], np.int64)
        self.rows = rows[: len(members)]
        weights, self.counts = self._weigh(rows)
        similarities = (weights * query.weights) @ query.by_view
        # Documents by the letter's terms, and documents by views.
        self.weights, self.similarities = weights[: len(members)], similarities[: len(members)]

        rows, places = np.unique(rows, return_index=True)
        closeness = similarities[places, View.WORDS]
        nearest = np.lexsort((-index.rows["order"][rows], -closeness))[: min(_NEIGHBOURS, np.count_nonzero(closeness))]
        self.neighbour_rows, self.neighbour_similarities = rows[nearest], closeness[nearest]

    def _weigh(self, rows: Array) -> tuple[Array, Array]:
        """Each row's weights and counts for the letter's terms; a row's view is a unit vector over all its terms."""
        store, query = self.index.terms, self.query
        ids, counts = store.rows(rows)
        sizes = store.sizes[rows].ravel()
        weights = TERM_WEIGHT.take(counts) * inverse_frequency(self.index, ids)
        norms = np.sqrt(run_sums(weights**2, sizes))

        known = np.flatnonzero(query.ids != UNKNOWN)
        places = store.places_among(query.ids[known], ids)
        shared = np.flatnonzero(places)
        runs = np.searchsorted(np.cumsum(sizes), shared, side="right")
        cells = runs // len(View), known[places[shared] - 1]
        shared_weights = np.zeros((len(rows), len(query.ids)), np.float32)
        shared_weights[cells] = weights[shared] / norms[runs]
        shared_counts = np.zeros(shared_weights.shape, np.uint8)
        shared_counts[cells] = counts[shared]
        return shared_weights, shared_counts[: len(self.rows)]

    @cached_property
    def membership(self) -> Array:
        """A cases-by-documents matrix of ones: multiplying by it sums over each case's documents."""
        return np.repeat(np.eye(len(self.cases), dtype=np.float32), self.lengths, axis=1)

    @cached_property
    def holders(self) -> Array:
        """Cases by the letter's terms: how many of the case's documents have the term."""
        counts: Array = self.membership @ (self.counts > 0).astype(np.float32)
        return counts

    @cached_property
    def cited(self) -> Array:
        """How early the letter mentions each document's date, as in "your letter of 5 May"; 0 for not at all."""
        mentions = {day: 1 / place for place, day in enumerate(self.query.cited_days, 1)}
        return np.array([mentions.get(day, 0.0) for day in self.index.rows["day"][self.rows].tolist()])

    @cached_property
    def neighbours(self) -> list[tuple[str, float]]:
        rows, similarities = self.neighbour_rows.tolist(), self.neighbour_similarities.tolist()
        return [(self.index.placements[row].category, near) for row, near in zip(rows, similarities, strict=True)]

    def case_max(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.first) if self.cases else values

    def case_mean(self, values: Array) -> Array:
        return ratio((self.membership @ values).T, self.lengths).T
