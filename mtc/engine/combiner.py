"""Joins the matchers' scores and the plain features into calibrated probabilities.

A ranker orders the shortlist. A second, tiny model then weighs the winner against "no existing case" and against
"some other case"; it is fitted on scores that the ranker gave to letters it had not seen.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from mtc.engine.arrays import Array, Arrays, nest, ratio, softmax, unnest
from mtc.engine.deciders import PlainRule
from mtc.engine.examples import Example, Table
from mtc.engine.ranker import Shortlists, averaged, fit_network, scores, standardise

FEWEST_EXAMPLES = 40
_FEWEST_OF_EACH = 5
_FOLDS = 5
_PRIOR_WEIGHT = 0.8
_WINNER, _NO_CASE, _OTHER = range(3)
_CONTEXT = ("letter.words.length", "letter.opens")
_PULL_TO_RANKER = 5.0
# No office's history can vouch for more.
_SUREST = 0.9999


class Combiner:
    is_calibrated = True

    def __init__(self, learned: Mapping[str, Array]) -> None:
        self._learned, self._network = learned, unnest("network", learned)
        self._inputs: Array | None = None

    def merits(self, table: Table) -> Array:
        if self._inputs is None:
            self._inputs = np.array([table.columns[name] for name in self._learned["inputs"].tolist()])
        features = standardise(table.values[:, self._inputs], self._learned["centre"], self._learned["spread"])
        merits: Array = _prior(table) + scores(self._network, features)
        return merits

    def probabilities(self, table: Table) -> Array:
        return _weighed(self.merits(table), table, self._learned) if len(table) else np.array([_SUREST])


def fit_combiner(examples: Sequence[Example], inputs: list[str]) -> tuple[Arrays, list[Array]]:
    """The combiner, and the probabilities that it gives each example when trained without it.

    No shortlist may be empty. With too few examples of either answer, there is nothing to return.
    """
    found, new = (sum(e.is_right.any() for e in examples), sum(e.is_new for e in examples))
    if found + new < FEWEST_EXAMPLES or min(found, new) < _FEWEST_OF_EACH:
        return {}, []
    values = np.concatenate([example.table.select(inputs) for example in examples])
    centre, spread = values.mean(axis=0), values.std(axis=0) + 0.05
    data = Shortlists(
        standardise(values, centre, spread),
        np.concatenate([_prior(example.table) for example in examples]),
        np.concatenate([example.is_right for example in examples]),
        np.array([len(example.table) for example in examples]),
    )
    has_answer = np.flatnonzero([example.is_new or bool(example.is_right.any()) for example in examples])

    networks, merits = [], []
    # Stretches of time, so that the letters of one batch or case are mostly held out together.
    for fold, held_out in enumerate(np.array_split(np.arange(len(examples)), _FOLDS)):
        taught = np.setdiff1d(has_answer, held_out)
        networks.append(fit_network(data.take(taught if len(taught) else has_answer), seed=fold))
        unseen = data.take(held_out)
        merits += np.split(unseen.prior + scores(networks[-1], unseen.features), np.cumsum(unseen.sizes)[:-1])

    learned = {"inputs": np.array(inputs), "centre": centre, "spread": spread, **_fit_weighing(examples, merits)}
    out_of_sample = [_weighed(own, example.table, learned) for own, example in zip(merits, examples, strict=True)]
    return learned | nest("network", averaged(networks)), out_of_sample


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
