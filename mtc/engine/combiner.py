"""Joins the matchers' scores and the plain features into calibrated probabilities.

A ranker orders the shortlist, and boosted trees that have learned from its close calls add their opinion. A last, tiny
model weighs the winner against "no existing case" and against "some other case". Each step is fitted on scores that
the steps before it gave to letters they had not seen.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mtc.engine.arrays import Array, Arrays, nest, ratio, softmax, starts_of, unnest
from mtc.engine.deciders import PlainRule
from mtc.engine.examples import Example, Table
from mtc.engine.forest import fit_forest, joined, log_odds
from mtc.engine.ranker import Shortlists, averaged, fit_network, scores, standardise

FEWEST_EXAMPLES = 40
_FEWEST_OF_EACH = 5
_FOLDS, _THREADS = 5, 3
_PRIOR_WEIGHT = 0.8
_FAVOURITES = 3
# With fewer examples, a tree has hardly room to split.
_FEWEST_FOR_TREES = 100
_RANKER_WEIGHT, _TREES_WEIGHT = 0.6, 0.5
_WINNER, _NO_CASE, _OTHER = range(3)
_CONTEXT = ("letter.words.length", "letter.opens")
_PULL_TO_RANKER = 5.0
# No office's history can vouch for more.
_SUREST = 0.9999


class Combiner:
    is_calibrated = True

    def __init__(self, learned: Mapping[str, Array]) -> None:
        self._learned, self._network, self._forest = learned, unnest("network", learned), unnest("forest", learned)
        self._inputs: Array | None = None

    def merits(self, table: Table) -> Array:
        if self._inputs is None:
            self._inputs = np.array([table.columns[name] for name in self._learned["inputs"].tolist()])
        features = standardise(table.values[:, self._inputs], self._learned["centre"], self._learned["spread"])
        return _with_trees(_prior(table) + scores(self._network, features), features, self._forest)

    def probabilities(self, table: Table) -> Array:
        return _weighed(self.merits(table), table, self._learned) if len(table) else np.array([_SUREST])


def fit_combiner(examples: Sequence[Example], inputs: list[str]) -> tuple[Arrays, list[Array]]:
    """The combiner, and the probabilities that it gives each example when trained without it.

    No shortlist may be empty. With too few examples of either answer, there is nothing to return.
    """
    found, new = (sum(e.is_right.any() for e in examples), sum(e.is_new for e in examples))
    if found + new < FEWEST_EXAMPLES or min(found, new) < _FEWEST_OF_EACH:
        return {}, []
    features, centre, spread = _standardised(examples, inputs)
    data = Shortlists(
        features,
        np.concatenate([_prior(example.table) for example in examples]),
        np.concatenate([example.is_right for example in examples]),
        np.array([len(example.table) for example in examples]),
    )
    has_answer = np.flatnonzero([example.is_new or bool(example.is_right.any()) for example in examples])
    # Stretches of time, so that the letters of one batch or case are mostly held out together.
    fold_of = np.arange(len(examples)) * _FOLDS // len(examples)
    network, all_merits = _fit_networks(data, fold_of, has_answer)
    forest, all_merits = _fit_forests(data, fold_of, all_merits)

    merits = np.split(all_merits, data.starts[1:])
    learned = {"inputs": np.array(inputs), "centre": centre, "spread": spread, **_fit_weighing(examples, merits)}
    out_of_sample = [_weighed(own, example.table, learned) for own, example in zip(merits, examples, strict=True)]
    return learned | nest("network", network) | nest("forest", forest), out_of_sample


def _standardised(examples: Sequence[Example], inputs: list[str]) -> tuple[Array, Array, Array]:
    """All the shortlists in one matrix, with its columns' centre and spread. It is large, so it is made only once."""
    sizes = np.array([len(example.table) for example in examples])
    features = np.empty((sizes.sum(), len(inputs)), np.float32)
    parts = np.split(features, starts_of(sizes)[1:])
    for part, example in zip(parts, examples, strict=True):
        part[:] = example.table.select(inputs)
    centre = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    squares = np.sum([np.square(part - centre).sum(axis=0) for part in parts], axis=0)
    spread = np.sqrt(squares / len(features)) + 0.05
    for part in parts:
        part[:] = standardise(part, centre, spread)
    return features, centre, spread


def _fit_networks(data: Shortlists, fold_of: Array, has_answer: Array) -> tuple[Arrays, Array]:
    """The mean of the folds' networks, and each row's merit by the network that had not seen it."""

    def fit(fold: int) -> tuple[Arrays, Array]:
        taught = has_answer[fold_of[has_answer] != fold]
        network = fit_network(data, taught if len(taught) else has_answer, seed=fold)
        unseen = data.take(np.flatnonzero(fold_of == fold))
        return network, unseen.prior + scores(network, unseen.features)

    with ThreadPoolExecutor(_THREADS) as pool:
        networks, merits = zip(*pool.map(fit, range(_FOLDS)), strict=True)
    return averaged(networks), np.concatenate(merits)


def _fit_forests(data: Shortlists, fold_of: Array, merits: Array) -> tuple[Arrays, Array]:
    """The same for the trees, which learn from each letter's favourites alone."""
    letters, folds = np.repeat(np.arange(len(data.sizes)), data.sizes), np.repeat(fold_of, data.sizes)
    ranks = np.arange(len(merits)) - np.repeat(data.starts, data.sizes)
    favourites = np.lexsort((-merits, letters))[ranks < _FAVOURITES]
    lessons = [favourites[folds[favourites] != fold] for fold in range(_FOLDS)]
    if len(data.sizes) < _FEWEST_FOR_TREES or any(len(np.unique(data.is_right[rows])) < 2 for rows in lessons):
        return {}, merits
    forests = [fit_forest(data.features[rows], data.is_right[rows], seed) for seed, rows in enumerate(lessons)]
    blended = [
        _with_trees(merits[folds == fold], data.features[folds == fold], forests[fold]) for fold in range(_FOLDS)
    ]
    return joined(forests), np.concatenate(blended)


def _with_trees(merits: Array, features: Array, forest: Mapping[str, Array]) -> Array:
    return _RANKER_WEIGHT * merits + _TREES_WEIGHT * log_odds(forest, features) if forest else merits


def _prior(table: Table) -> Array:
    return _PRIOR_WEIGHT * PlainRule().merits(table)


def _evidence(merits: Array, table: Table) -> Array:
    """The ranker's log-probabilities of the three outcomes, then what else bears on them."""
    shares = softmax(np.append(merits, 0))
    winner = shares[:-1].max()
    outcomes = np.log(np.array([winner, shares[-1], max(1 - winner - shares[-1], 0)]) + 1e-5)
    return np.concatenate([outcomes, [table[name][0] for name in _CONTEXT], [1]])


def _weighed(merits: Array, table: Table, learned: Mapping[str, Array]) -> Array:
    evidence = _evidence(merits, table)
    outcomes = np.minimum(softmax(evidence[:3] + evidence @ learned["weighing"]), _SUREST)
    others = softmax(merits)
    others[merits.argmax()] = 0
    # The right case is sometimes not on the shortlist, so the probabilities may add up to less than 1.
    cases = np.minimum(ratio(others, others.sum()) * outcomes[_OTHER] * learned["listed"], outcomes[_WINNER] * 0.99)
    cases[merits.argmax()] = outcomes[_WINNER]
    return np.append(cases, outcomes[_NO_CASE])


def _fit_weighing(examples: Sequence[Example], merits: list[Array]) -> Arrays:
    """A multinomial logistic regression that is pulled towards the ranker's own probabilities, not towards zero."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    pairs = list(zip(merits, examples, strict=True))
    evidence = np.array([_evidence(own, example.table) for own, example in pairs])
    outcomes = np.array([_NO_CASE if e.is_new else _WINNER if e.is_right[own.argmax()] else _OTHER for own, e in pairs])
    truth = np.eye(3)[outcomes]

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(evidence[:, :3] + evidence @ flat.reshape(-1, 3), axis=1)
        slope = (evidence.T @ (np.exp(logs) - truth)).ravel() + _PULL_TO_RANKER * flat
        return -(logs * truth).sum() + _PULL_TO_RANKER / 2 * flat @ flat, slope

    weights = minimize(loss, np.zeros(evidence.shape[1] * 3), jac=True, method="L-BFGS-B").x
    listed = np.array([example.is_right.any() for example in examples])[outcomes == _OTHER]
    return {"weighing": weights.reshape(-1, 3), "listed": np.array((listed.sum() + 1) / (len(listed) + 1))}
