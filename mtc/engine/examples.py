"""What a replay of the history leaves to learn from."""

from dataclasses import dataclass

import numpy as np

from mtc.engine.arrays import Array
from mtc.engine.features import Features


@dataclass(frozen=True)
class Table:
    """Features as a matrix, one row a shortlisted case."""

    columns: dict[str, int]
    values: Array

    @classmethod
    def of(cls, features: Features, cases: int, like: "Table | None" = None) -> "Table":
        """`like` lends its column names, so that thousands of tables need not each keep a copy."""
        values = np.empty((len(features), cases), np.float32)
        for column, feature in zip(values, features.values(), strict=True):
            column[:] = feature
        return cls(like.columns if like else {name: place for place, name in enumerate(features)}, values.T)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> Array:
        return self.values[:, self.columns[name]]

    def select(self, names: list[str]) -> Array:
        return self.values[:, [self.columns[name] for name in names]]


@dataclass(frozen=True)
class Example:
    """One past letter's shortlist, as it looked before the letter was filed, and what the clerk chose."""

    table: Table
    categories: list[str]
    is_right: Array
    # No existing case was right. When one was but the shortlist missed it, this and `is_right` are all false.
    is_new: bool
