"""Term weights for a matrix of counts, documents by terms, as the classification papers define them."""

from typing import Literal

import numpy as np
from scipy import sparse

Scheme = Literal["tf", "tfidf", "tfidf-max", "ltu", "okapi"]

_PIVOT_SLOPE = 0.2
_OKAPI_K1 = 1.2
_OKAPI_B = 0.75


class Weighting:
    """Learns idf and the usual length of a document from the training counts."""

    def __init__(self, scheme: Scheme, counts: sparse.csr_array) -> None:
        self._scheme = scheme
        documents, terms = counts.shape
        frequency = np.bincount(counts.indices, minlength=terms).clip(1)
        self.idf: np.ndarray = np.log(documents / frequency)
        self._okapi_idf = np.log1p((documents - frequency + 0.5) / (frequency + 0.5))
        self._mean_length = counts.sum() / documents
        self._mean_distinct = counts.nnz / documents

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        tf, idf = counts.data.astype(float), self.idf[counts.indices]
        distinct = np.diff(counts.indptr)
        rows = np.arange(len(distinct)).repeat(distinct)
        match self._scheme:
            case "tf":
                weights = tf
            case "tfidf":
                weights = tf * idf / np.sqrt(np.bincount(rows, (tf * idf) ** 2).clip(1e-12))[rows]
            case "tfidf-max":
                weights = tf * idf / counts.max(axis=1).toarray()[rows]
            case "ltu":
                pivoted = 1 - _PIVOT_SLOPE + _PIVOT_SLOPE * distinct / self._mean_distinct
                weights = (1 + np.log(tf)) * idf / pivoted[rows]
            case "okapi":
                length = 1 - _OKAPI_B + _OKAPI_B * np.bincount(rows, tf) / self._mean_length
                weights = self._okapi_idf[counts.indices] * tf * (_OKAPI_K1 + 1) / (tf + _OKAPI_K1 * length[rows])
        return sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


def chi_square(counts: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """For each term, the largest over the classes of the statistic on its two-by-two table of documents."""
    documents, terms = counts.shape
    with_term = np.bincount(counts.indices, minlength=terms).astype(float)
    best = np.zeros(terms)
    for label in np.unique(labels):
        members = counts[labels == label]
        size = members.shape[0]
        surplus = documents * np.bincount(members.indices, minlength=terms) - size * with_term
        margins = with_term * (documents - with_term) * size * (documents - size)
        best = np.maximum(best, documents * surplus**2 / margins.clip(1))
    return best
