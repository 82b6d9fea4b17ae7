"""A sparse matrix of weights, features by classes, that reads only the rows that one document needs."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class WeightTable:
    keys: np.ndarray  # sorted; row i holds the entries from starts[i] to starts[i + 1]
    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> "WeightTable":
        """The table with the given entries, which may come in any order."""
        order = rows.argsort(kind="stable")
        starts = np.concatenate([[0], np.bincount(rows, minlength=len(keys)).cumsum()]).astype(np.int32)
        return cls(keys, starts, columns[order].astype(np.int32), weights[order].astype(np.float32))

    def scores(self, rows: np.ndarray, values: np.ndarray, width: int) -> np.ndarray:
        entries, lengths = self._entries(rows)
        return np.bincount(self.columns[entries], self.weights[entries] * values.repeat(lengths), width)

    def contributions(self, rows: np.ndarray, values: np.ndarray, column: int) -> dict[int, float]:
        """The parts of one column's score, by key."""
        entries, lengths = self._entries(rows)
        own = self.columns[entries] == column
        parts = self.weights[entries[own]] * values.repeat(lengths)[own]
        return dict(zip(self.keys[rows].repeat(lengths)[own].tolist(), parts.tolist(), strict=True))

    def _entries(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        starts = self.starts[rows]
        lengths = self.starts[rows + 1] - starts
        return np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths), lengths


def find_keys(known: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of the keys are among the sorted known ones, and where."""
    rows = known.searchsorted(keys)
    found = known.take(rows, mode="clip") == keys if len(known) else np.zeros(len(keys), bool)
    return found, rows[found]
