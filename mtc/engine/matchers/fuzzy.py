"""Fuzzy subsethood: how far the letter's keywords lie within the case, and within its class's centroid."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from mtc.engine.arrays import Array, Arrays, ratio
from mtc.engine.comparison import Comparison
from mtc.engine.examples import Example
from mtc.engine.features import Features
from mtc.engine.index import Index
from mtc.engine.matchers.base import Matcher, class_slots
from mtc.engine.matchers.keywords import keywords_of_query, keywords_of_rows

_CASE_WEIGHT, _CLASS_WEIGHT = 0.8, 0.2
_SAMPLE = 10_000

_IMPLICATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "lukasiewicz": lambda x, y: np.minimum(1, 1 - x + y),
    "kleene-dienes": lambda x, y: np.maximum(1 - x, y),
    "reichenbach": lambda x, y: 1 - x + x * y,
    "goguen": lambda x, y: np.minimum(1, ratio(y, x)),
    "goedel": lambda x, y: np.where(x <= y, 1, y),
}


def subsethood(letter: Array, others: Array, measure: str) -> Array:
    """The degree to which one fuzzy set lies in each of the others: Kosko's, or an implication's mean."""
    if measure == "kosko":
        return ratio(np.minimum(letter, others).sum(axis=1), letter.sum())
    return ratio(_IMPLICATIONS[measure](letter, others).sum(axis=1), len(letter))


class Fuzzy(Matcher):
    variants = ("kosko", *_IMPLICATIONS)

    def learn(self, index: Index, examples: Sequence[Example]) -> Arrays:
        rows = np.array(index.newest(_SAMPLE), np.int64)
        if not len(rows):
            return {}
        categories = [index.placements[row].category for row in rows.tolist()]
        sizes = Counter(categories)
        classes = {"classes": np.array(list(sizes))}
        slots = class_slots(classes)
        keywords, memberships = keywords_of_rows(index, rows)
        cells, places = np.unique(_cell(np.array([slots[name] for name in categories]), keywords), return_inverse=True)
        shares = memberships / np.array([sizes[name] for name in categories])[:, None]
        return {**classes, "cells": cells, "centroids": np.bincount(places.ravel(), shares.ravel())}

    def score(self, comparison: Comparison, features: Features) -> Array:
        places, terms, letter = keywords_of_query(comparison.query)
        # Only a document that has one of these terms can have it as a keyword.
        sharing = np.flatnonzero(comparison.counts[:, places].any(axis=1))
        keywords, memberships = keywords_of_rows(comparison.index, comparison.rows[sharing])
        documents = np.zeros((len(comparison.rows), len(terms)))
        documents[sharing] = ((keywords[:, :, None] == terms) * memberships[:, :, None]).max(axis=1)
        in_case = subsethood(letter, comparison.case_max(documents), self.variant)
        in_class = subsethood(letter, self._centroids(comparison.categories, terms), self.variant)
        return _CASE_WEIGHT * in_case + _CLASS_WEIGHT * in_class

    @cached_property
    def _slots(self) -> dict[str, int]:
        return class_slots(self.learned)

    def _centroids(self, categories: list[str], terms: Array) -> Array:
        if not self.learned:
            return np.zeros((len(categories), len(terms)))
        cells = self.learned["cells"]
        wanted = _cell(np.array([self._slots.get(name, 0) for name in categories], np.int64), terms)
        places = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
        return np.where(cells[places] == wanted, self.learned["centroids"][places], 0)


def _cell(slots: Array, terms: Array) -> Array:
    cells: Array = slots[:, None] << 32 | terms
    return cells
