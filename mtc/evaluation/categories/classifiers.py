"""The papers' classifiers, to compare the default with. None of them is ever stored."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

_NEIGHBOURS = 30
_SCORED_TOGETHER = 500


class Rocchio:
    """The cosine to a prototype: 16 times the class's mean less 4 times the mean of the rest."""

    def fit(self, vectors: sparse.csr_array, labels: np.ndarray) -> "Rocchio":
        vectors = normalize(vectors)
        prototypes = [
            16 * vectors[labels == label].mean(axis=0) - 4 * vectors[labels != label].mean(axis=0)
            for label in np.unique(labels)
        ]
        self.prototypes_ = normalize(np.maximum(prototypes, 0))
        return self

    def decision_function(self, vectors: sparse.csr_array) -> np.ndarray:
        return np.asarray(normalize(vectors) @ self.prototypes_.T)


def _similarity(distances: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(1 - distances, 1e-9))


# Each takes the number of training documents.
CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "knn": lambda size: KNeighborsClassifier(min(_NEIGHBOURS, size), metric="cosine", weights=_similarity),
    "svm": lambda _: LinearSVC(dual=True, tol=0.1, max_iter=100, random_state=0),
    "sgd": lambda _: SGDClassifier(penalty="elasticnet", max_iter=20, random_state=0),
    "logistic": lambda _: LogisticRegression(C=100, solver="saga", tol=0.01, max_iter=30, random_state=0),
    "mlp": lambda _: MLPClassifier((64,), learning_rate_init=0.01, max_iter=10, random_state=0),
    "tree": lambda _: DecisionTreeClassifier(random_state=0),
    "forest": lambda _: RandomForestClassifier(random_state=0),
    "rbf-svm": lambda _: SVC(C=10),
    "bayes": lambda _: MultinomialNB(alpha=0.05),
    "rocchio": lambda _: Rocchio(),
}


def classify(name: str, train: sparse.csr_array, labels: np.ndarray, test: sparse.csr_array) -> np.ndarray:
    """A row for each test document, with shares of the classes in sorted order. They rank; few are calibrated."""
    model = CLASSIFIERS[name](len(labels))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(train, labels)
    batches = range(0, test.shape[0], _SCORED_TOGETHER)
    return np.concatenate([_shares(model, test[start : start + _SCORED_TOGETHER]) for start in batches])


def _shares(model: Any, vectors: sparse.csr_array) -> np.ndarray:
    if not hasattr(model, "decision_function"):
        return np.asarray(model.predict_proba(vectors))
    scores = model.decision_function(vectors)
    # With two classes, scikit-learn scores the second alone.
    return np.asarray(softmax(scores if scores.ndim == 2 else np.column_stack([-scores, scores]), axis=1))
