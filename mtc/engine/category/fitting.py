"""Fits the class stage's linear model: a support vector machine a class."""

import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from mtc.engine.category.features import VIEW_SHIFT, Features, content_words, features_of
from mtc.engine.category.model import FittedClasses
from mtc.engine.category.plan import Tree
from mtc.engine.category.table import WeightTable, find_keys
from mtc.engine.types import PlanClass
from mtc.text.analysis import Analyzer, Words

_MOST_FEATURES = 400_000
_MOST_WEIGHTS = 2_000_000
_COST = 3.0
_RIVALS_PER_MEMBER = 4
_FEWEST_RIVALS = 200
_CENTROID_FEATURES = 1000
# Beyond this, pieces of words only add time.
_MOST_EXAMPLES_FOR_PIECES = 1000

# For each view of the features: its weight, and the number of documents that earns a feature half of it.
_VIEW_WEIGHTS = np.array([0.7, 1.0, 1.0, 1.2, 0.5])
_HALF_TRUST = np.array([0, 0, 1, 4, 0])


def fit_classes(
    examples: Sequence[tuple[Words, str]], plan: Sequence[PlanClass], analyzer: Analyzer
) -> FittedClasses | None:
    """None when there are not two classes, or no words, to tell apart."""
    symbols, labels, sizes = np.unique([symbol for _, symbol in examples], return_inverse=True, return_counts=True)
    if len(symbols) < 2:
        return None
    # A class's description is one more example of it, and a large part of what is known about a small class.
    tree = Tree(plan)
    documents = [words for words, _ in examples] + [_description(symbol, tree, analyzer) for symbol in symbols.tolist()]
    labels = np.concatenate([labels, np.arange(len(symbols))]).astype(np.int32)
    read = partial(features_of, with_pieces=len(examples) <= _MOST_EXAMPLES_FOR_PIECES)
    keys, matrix = _count([read(content_words(words, analyzer.stop_words)) for words in documents])
    if not len(keys):
        return None
    members = sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels), dtype=np.int32))))
    rarity = _rarity(keys, matrix, members)
    matrix.data *= rarity[matrix.indices]
    normalize(matrix, copy=False)

    likeness = (matrix @ _centroids(matrix, members).T).toarray()
    machines = [
        _separate(matrix, labels == column, likeness[:, column], _MOST_WEIGHTS // len(symbols))
        for column in range(len(symbols))
    ]
    rows, weights, intercepts = zip(*machines, strict=True)
    columns = np.arange(len(symbols)).repeat([len(part) for part in rows])
    table = WeightTable.of(keys, np.concatenate(rows), columns, np.concatenate(weights))
    return FittedClasses(symbols, sizes, np.array(intercepts), rarity, table)


def _description(symbol: str, tree: Tree, analyzer: Analyzer) -> Words:
    entry = tree.classes.get(symbol)
    if entry is None:
        return Words([], [])
    return analyzer.words(entry.title, " ".join([entry.notes, *(branch.title for branch in tree.ancestors(symbol))]))


def _count(documents: Sequence[Features]) -> tuple[np.ndarray, sparse.csr_array]:
    """The keys of the commonest features, and a matrix of documents by those features."""
    every = np.concatenate([document.keys for document in documents])
    keys, counts = np.unique(every, return_counts=True)
    if len(keys) > _MOST_FEATURES:
        keys = keys[counts > np.partition(counts, -_MOST_FEATURES)[-_MOST_FEATURES]]
    found, columns = find_keys(keys, every)
    starts = np.cumsum([0, *(len(document.keys) for document in documents)])
    starts = np.concatenate([np.zeros(1, np.int32), found.cumsum(dtype=np.int32)])[starts]
    values = np.concatenate([document.values for document in documents])[found]
    return keys, sparse.csr_array((values, columns.astype(np.int32), starts), shape=(len(documents), len(keys)))


def _rarity(keys: np.ndarray, matrix: sparse.csr_array, members: sparse.csr_array) -> np.ndarray:
    """Idf, raised for a feature that keeps to few classes."""
    classes, documents = members.shape
    by_class = (members @ matrix.sign()).tocoo()
    frequency = np.bincount(by_class.col, by_class.data, matrix.shape[1])
    # Entropy over the classes, smoothed by one more occurrence that is shared among them all.
    unseen = 1 / classes / (frequency + 1)
    seen = by_class.data / (frequency + 1)[by_class.col] + unseen[by_class.col]
    entropy = -np.bincount(by_class.col, seen * np.log(seen), matrix.shape[1])
    entropy -= (classes - np.bincount(by_class.col, minlength=matrix.shape[1])) * unseen * np.log(unseen)
    focus = np.maximum(1 - entropy / np.log(classes), 0)
    idf = 1 + np.log((documents + 1) / (frequency + 1))
    views = keys >> VIEW_SHIFT
    trust = _VIEW_WEIGHTS[views] * frequency / (frequency + _HALF_TRUST[views])
    return np.asarray(idf**1.5 * np.sqrt(focus) * trust, np.float32)


def _centroids(matrix: sparse.csr_array, members: sparse.csr_array) -> sparse.csr_array:
    """Each class's strongest features: enough to find the documents that resemble it."""
    centroids = members @ matrix
    for row in np.split(centroids.data, centroids.indptr[1:-1]):
        row[np.argsort(row)[:-_CENTROID_FEATURES]] = 0
    centroids.eliminate_zeros()
    return centroids


def _separate(
    matrix: sparse.csr_array, is_member: np.ndarray, likeness: np.ndarray, most_weights: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """The features, weights and intercept that tell one class from the rest.

    Only the outsiders nearest to the class, and a sample of the others, can move the margin. Leaving out the rest
    makes the time for all classes grow with the documents, not with documents times classes.
    """
    outsiders = np.flatnonzero(~is_member)
    count = _FEWEST_RIVALS + _RIVALS_PER_MEMBER * int(is_member.sum())
    nearest = outsiders[np.argsort(-likeness[outsiders], kind="stable")[:count]]
    sample = outsiders[:: max(1, 2 * len(outsiders) // count)]
    chosen = np.union1d(np.flatnonzero(is_member), np.concatenate([nearest, sample]))
    machine = LinearSVC(C=_COST, dual=True, tol=0.3, max_iter=30, intercept_scaling=0.3, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(matrix[chosen], is_member[chosen])
    weights = machine.coef_[0]
    rows = np.flatnonzero(weights != 0)
    if len(rows) > most_weights:
        rows = rows[np.argpartition(-np.abs(weights[rows]), most_weights)[:most_weights]]
    return rows, weights[rows], float(machine.intercept_[0])
