"""A small network that scores each shortlisted case, trained on whole shortlists.

The loss is a softmax over one letter's cases and "no existing case", whose score is fixed at zero. scikit-learn's
models take rows one by one and cannot express that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mtc.engine.arrays import Array, Arrays, starts_of

_HIDDEN = 32
_BATCH = 32
_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 22, 200, 3_000
_RATE = 0.004
_DECAY = 0.1
_DROPOUT = 0.15
# Pulls towards the prior. Shared among the letters, so it holds a small office's model and lets go of a large one's.
_PULL = {"direct": 30, "inputs": 3, "outputs": 3}
_WILDEST = 8


@dataclass(frozen=True)
class Shortlists:
    """Several letters' shortlists laid end to end; none is empty."""

    features: Array
    # Scores that the network only corrects, so that with little data it stays near them.
    prior: Array
    is_right: Array
    sizes: Array

    def take(self, letters: Array) -> "Shortlists":
        sizes = self.sizes[letters]
        rows = np.repeat(self.starts[letters] - starts_of(sizes), sizes) + np.arange(sizes.sum())
        return Shortlists(self.features[rows], self.prior[rows], self.is_right[rows], sizes)

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.sizes)


def standardise(values: Array, centre: Array, spread: Array) -> Array:
    scaled: Array = np.clip((values - centre) / spread, -_WILDEST, _WILDEST)
    return scaled


def scores(network: Mapping[str, Array], features: Array) -> Array:
    hidden = np.maximum(features @ network["inputs"] + network["thresholds"], 0)
    result: Array = hidden @ network["outputs"] + features @ network["direct"] + network["offset"]
    return result


def averaged(networks: Sequence[Arrays]) -> Arrays:
    """One wider network whose score is the mean of theirs."""
    wide = {name: np.concatenate([n[name] for n in networks], axis=-1) for name in ("inputs", "thresholds", "outputs")}
    mean = {name: np.mean([network[name] for network in networks], axis=0) for name in ("direct", "offset")}
    return {**wide, **mean, "outputs": wide["outputs"] / len(networks)}


def shares(merits: Array, sizes: Array) -> Array:
    """Each case's probability within its shortlist; the rest belongs to "no existing case"."""
    starts = starts_of(sizes)
    top = np.maximum(np.maximum.reduceat(merits, starts), 0)
    weights = np.exp(merits - np.repeat(top, sizes))
    result: Array = weights / np.repeat(np.add.reduceat(weights, starts) + np.exp(-top), sizes)
    return result


def fit_network(data: Shortlists, letters: Array, seed: int) -> Arrays:
    """From these letters of the data, by Adam with weight decay and a falling rate."""
    random, width = np.random.default_rng(seed), data.features.shape[1]
    network = {
        "inputs": random.normal(0, 0.5 / width**0.5, (width, _HIDDEN)),
        "thresholds": np.zeros(_HIDDEN),
        "outputs": random.normal(0, 0.1, _HIDDEN),
        "direct": np.zeros(width),
        "offset": np.zeros(1),
    }
    network = {name: values.astype(np.float32) for name, values in network.items()}
    momentum, energy = ({name: np.zeros_like(values) for name, values in network.items()} for _ in range(2))
    steps = min(_FEWEST_STEPS + _EPOCHS * len(letters) // _BATCH, _MOST_STEPS)
    for step in range(1, steps + 1):
        batch = data.take(letters[random.integers(len(letters), size=_BATCH)])
        kept = (random.random((_BATCH, width), np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        rate = _RATE * (1 - step / (steps + 1))
        batch.features[:] *= np.repeat(kept, batch.sizes, axis=0)
        for name, slope in _gradient(network, batch).items():
            slope += _PULL.get(name, 0) / len(letters) * network[name]
            momentum[name] += 0.1 * (slope - momentum[name])
            energy[name] += 0.01 * (slope**2 - energy[name])
            change = momentum[name] / (1 - 0.9**step) / (np.sqrt(energy[name] / (1 - 0.99**step)) + 1e-6)
            network[name] -= rate * (change + _DECAY * network[name])
    return network


def _gradient(network: Arrays, batch: Shortlists) -> Arrays:
    features = batch.features
    hidden = np.maximum(features @ network["inputs"] + network["thresholds"], 0)
    merits = batch.prior + hidden @ network["outputs"] + features @ network["direct"] + network["offset"]
    probabilities = shares(merits, batch.sizes)
    # A document that went into several cases counts for each in equal parts.
    rights = np.repeat(np.add.reduceat(batch.is_right, batch.starts, dtype=np.float32), batch.sizes)
    error = (probabilities - batch.is_right / np.maximum(rights, 1)) / _BATCH
    hidden_error = np.outer(error, network["outputs"]) * (hidden > 0)
    return {
        "inputs": features.T @ hidden_error,
        "thresholds": hidden_error.sum(axis=0),
        "outputs": hidden.T @ error,
        "direct": features.T @ error,
        "offset": error.sum(keepdims=True),
    }
