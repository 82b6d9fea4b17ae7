"""The probability above which filing without a clerk keeps to an error rate, with 95% confidence."""

import numpy as np

from mtc.engine.arrays import Array

_DOUBT = 0.05


def safe_threshold(probabilities: Array, is_right: Array, max_error: float) -> float | None:
    """Learn-then-Test: lower the threshold until an exact binomial test fails.

    The surest decisions are too few to pass, so the walk starts where the probabilities themselves promise the widest
    margin. That choice does not look at the outcomes, and so spends none of the confidence.
    """
    from scipy.special import bdtr

    order = np.argsort(-probabilities, kind="stable")
    levels = probabilities[order]
    # A threshold cannot part equal probabilities.
    cuts = np.flatnonzero(np.diff(levels, append=-1))
    cuts = cuts[(1 - max_error) ** (cuts + 1) <= _DOUBT]
    if not len(cuts):
        return None
    start = int((np.cumsum(max_error - (1 - levels))[cuts] / np.sqrt(cuts + 1)).argmax())
    passes = bdtr(np.cumsum(~is_right[order])[cuts], cuts + 1, max_error) <= _DOUBT
    steps = int(np.append(passes[start:], False).argmin())
    return float(levels[cuts[start + steps - 1]]) if steps else None
