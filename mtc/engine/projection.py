"""A linear map from a document's commoner terms to a few numbers, such as topics or the stage of a case."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from mtc.engine.arrays import Array, Arrays, ratio, run_sums
from mtc.engine.index import Index
from mtc.engine.query import TERM_WEIGHT, Query
from mtc.engine.terms import View

_CACHED_ROWS = 50_000


def common_terms(index: Index, rows: Array, views: tuple[View, ...], most: int) -> tuple[Array, csr_array]:
    """The ids of the views' commonest terms in these rows, and the rows' counts of them."""
    ids, counts = index.terms.rows(rows)
    sizes = index.terms.sizes[rows]
    in_views = np.repeat(np.tile(np.isin(np.arange(len(View)), views), len(rows)), sizes.ravel())
    owners = np.repeat(np.arange(len(rows)), sizes.sum(axis=1))
    frequency = np.bincount(ids[in_views], minlength=1)
    repeated = np.flatnonzero(frequency >= 3)
    terms = np.sort(repeated[np.argsort(-frequency[repeated], kind="stable")[:most]])
    places = index.terms.places_among(terms, ids)
    kept = places > 0
    return terms, csr_array((counts[kept], (owners[kept], places[kept] - 1)), shape=(len(rows), len(terms)))


class Projection:
    """Scales a document's sublinear term counts by `scale` to unit length, then multiplies by `weights`."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._slots = np.zeros(arrays["terms"].max(initial=0) + 2, np.int32)
        self._slots[arrays["terms"]] = np.arange(1, len(arrays["terms"]) + 1)
        self._scale = np.append(0, arrays["scale"]).astype(np.float32)
        self._weights = np.pad(arrays["weights"], ((1, 0), (0, 0)))
        self._cache: dict[int, Array] = {}

    @staticmethod
    def arrays(terms: Array, scale: Array, weights: Array) -> Arrays:
        return {"terms": terms, "scale": scale.astype(np.float32), "weights": weights.astype(np.float32)}

    def of_query(self, query: Query) -> Array:
        projected: Array = self._project(query.ids, query.terms.counts, np.array([len(query.ids)]))[0]
        return projected

    def of_rows(self, index: Index, rows: Array) -> Array:
        if len(self._cache) > _CACHED_ROWS:
            self._cache.clear()
        missing = np.array([row for row in rows.tolist() if row not in self._cache], np.int64)
        if len(missing):
            projected = self._project(*index.terms.rows(missing), index.terms.sizes[missing].sum(axis=1))
            self._cache.update(zip(missing.tolist(), projected, strict=True))
        return np.array([self._cache[row] for row in rows.tolist()]).reshape(len(rows), self._weights.shape[1])

    def _project(self, ids: Array, counts: Array, sizes: Array) -> Array:
        slots = self._slots.take(ids, mode="clip")
        values = TERM_WEIGHT.take(counts) * self._scale.take(slots)
        vectors = csr_array((values, slots, np.append(0, np.cumsum(sizes))), shape=(len(sizes), len(self._scale)))
        return ratio(vectors @ self._weights, np.sqrt(run_sums(values**2, sizes))[:, None])
