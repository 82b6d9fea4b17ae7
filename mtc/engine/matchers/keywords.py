"""A document as a fuzzy set of its heaviest keywords, as the multiaspect papers represent it."""

import numpy as np

from mtc.engine.arrays import Array, ratio
from mtc.engine.index import Index
from mtc.engine.query import TERM_WEIGHT, Query, inverse_frequency
from mtc.engine.terms import View

KEYWORDS = 5


def keywords_of_rows(index: Index, rows: Array) -> tuple[Array, Array]:
    """Rows-by-keywords matrices of term ids and memberships. A short document is padded with zeros."""
    ids, counts = index.terms.words(rows)
    return _heaviest(index, ids, counts, index.terms.sizes[rows, View.WORDS])


def keywords_of_query(query: Query) -> tuple[Array, Array, Array]:
    """Places among the query's terms, term ids and memberships. Terms that no document has cannot be keywords."""
    known = np.flatnonzero(query.frequency[query.span(View.WORDS)])
    places = known[np.argsort(-query.weights[known], kind="stable")[:KEYWORDS]]
    return places, query.ids[places], ratio(query.weights[places], query.weights[places].max(initial=0))


def _heaviest(index: Index, ids: Array, counts: Array, sizes: Array) -> tuple[Array, Array]:
    filled = np.arange(max(sizes.max(initial=0), KEYWORDS)) < sizes[:, None]
    weights, terms = np.zeros(filled.shape, np.float32), np.zeros(filled.shape, np.int32)
    weights[filled], terms[filled] = TERM_WEIGHT.take(counts) * inverse_frequency(index, ids), ids
    documents = np.arange(len(sizes))
    keywords, heaviest = np.zeros((len(sizes), KEYWORDS), np.int32), np.zeros((len(sizes), KEYWORDS), np.float32)
    # Five passes of argmax beat a sort, and take the earlier term on a tie.
    for rank in range(KEYWORDS):
        places = weights.argmax(axis=1)
        keywords[:, rank], heaviest[:, rank] = terms[documents, places], weights[documents, places]
        weights[documents, places] = terms[documents, places] = 0
    return keywords, ratio(heaviest, heaviest[:, :1])
