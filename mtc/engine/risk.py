"""The probability above which filing without a clerk keeps to an error rate, with 95% confidence."""

import numpy as np

from mtc.engine.arrays import Array

_DOUBT = 0.05
# Shares of the decisions, surest first, at which a walk towards less sure ones begins.
_STARTS = (0.3, 0.6)


def safe_threshold(probabilities: Array, is_right: Array, max_error: float) -> float | None:
    """Learn-then-Test: each walk lowers the threshold until an exact binomial test fails; the walks share the doubt."""
    from scipy.special import bdtr

    order = np.argsort(-probabilities, kind="stable")
    levels, errors = probabilities[order], np.cumsum(~is_right[order])
    # A threshold cannot part equal probabilities.
    cuts = np.flatnonzero(np.diff(levels, append=-1))
    doubt = _DOUBT / len(_STARTS)
    passes = bdtr(errors[cuts], cuts + 1, max_error) <= doubt
    fewest = np.log(doubt) / np.log1p(-max_error)

    reached = []
    for share in _STARTS:
        start = int(np.searchsorted(cuts + 1, max(share * len(levels), fewest)))
        if steps := int(np.append(passes[start:], False).argmin()):
            reached.append(float(levels[cuts[start + steps - 1]]))
    return min(reached, default=None)
