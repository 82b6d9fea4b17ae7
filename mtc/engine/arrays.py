"""Small array helpers that the index and the matchers share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


class Column:
    """An array that grows at its end."""

    def __init__(self, values: Array) -> None:
        self._buffer = np.array(values)
        self.values = self._buffer

    def append(self, value: Any) -> None:
        self.grow_to(len(self.values) + 1)
        self.values[-1] = value

    def grow_to(self, size: int) -> None:
        """New places hold zeros."""
        if size > len(self._buffer):
            self._buffer = np.zeros((size + size // 4 + 64, *self._buffer.shape[1:]), self._buffer.dtype)
            self._buffer[: len(self.values)] = self.values
        self.values = self._buffer[:size]


def starts_of(sizes: Array) -> Array:
    """Where each run begins when runs of these sizes are laid end to end."""
    ends: Array = np.cumsum(sizes, dtype=np.int64)
    return ends - sizes


def run_sums(values: Array, sizes: Array) -> Array:
    """The sum of each run along the first axis; an empty run sums to zero."""
    sums = np.zeros((len(sizes), *values.shape[1:]), values.dtype)
    filled = sizes > 0
    if len(values):
        sums[filled] = np.add.reduceat(values, starts_of(sizes)[filled])
    return sums


def ratio(part: Array, whole: Array | float) -> Array:
    """Division in which nothing of nothing is zero."""
    result: Array = part / np.maximum(whole, 1e-9)
    return result


def softmax(scores: Array) -> Array:
    weights: Array = np.exp(scores.astype(np.float64) - scores.max(initial=-np.inf))
    return ratio(weights, weights.sum())


def nest(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    return {f"{prefix}.{name}": values for name, values in arrays.items()}


def unnest(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    start = f"{prefix}."
    return {name.removeprefix(start): values for name, values in arrays.items() if name.startswith(start)}
