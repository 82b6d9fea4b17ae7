"""Evidence that must count even where the history never showed it: our own sign, a mail thread, a sender's sign."""

from collections.abc import Mapping, Sequence

import numpy as np

from mtc.engine.arrays import Array, Arrays, ratio
from mtc.engine.examples import Example, Table

# What is assumed of a link before any was seen, and how many decisions that assumption is worth.
_ASSUMED_RIGHT = {"linked": 0.85, "quoted": 0.97}
_ASSUMED_DECISIONS = 10
# A case whose sign is quoted always comes first, however often such letters went elsewhere.
_LEAST_FOR_QUOTED = 0.55


def count_links(examples: Sequence[Example]) -> Arrays:
    """For each kind: how many letters had such a link, and how many of them followed it."""
    counts = {}
    for kind in _ASSUMED_RIGHT:
        links = [example.is_right[example.table[f"reference.{kind}"] > 0] for example in examples]
        counts[kind] = np.array([sum(len(link) > 0 for link in links), sum(link.any() for link in links)])
    return counts


def follow_links(table: Table, probabilities: Array, counts: Mapping[str, Array]) -> Array:
    """Raise the linked cases' share to what such links deserve, at the expense of the other answers."""
    for kind, assumed in _ASSUMED_RIGHT.items():
        linked = np.append(table[f"reference.{kind}"] > 0, False)
        if not linked.any():
            continue
        seen, right = counts.get(kind, (0, 0))
        share = probabilities[linked].sum()
        reliability = (right + assumed * _ASSUMED_DECISIONS) / (seen + _ASSUMED_DECISIONS)
        within = (probabilities + 1e-6) * linked / (share + 1e-6 * linked.sum())
        rest = ratio(probabilities * ~linked, 1 - share)
        if kind == "quoted":
            # The best of the quoted cases must beat any other answer.
            first = rest.max() / (rest.max() + within.max()) + 0.01
            wanted = max(share, reliability, _LEAST_FOR_QUOTED, min(first, 1))
        else:
            # The more such letters the combiner has seen, the less it needs telling.
            wanted = share + max(reliability - share, 0) * _ASSUMED_DECISIONS / (seen + _ASSUMED_DECISIONS)
        probabilities = wanted * within + (1 - wanted) * rest
    return probabilities
