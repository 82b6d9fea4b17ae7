"""The linear model that training leaves behind."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from mtc.engine.category.features import PIECE, VIEW_SHIFT, Features
from mtc.engine.category.table import WeightTable, find_keys


@dataclass(frozen=True)
class FittedClasses:
    symbols: np.ndarray
    sizes: np.ndarray  # how many documents each class was learned from
    intercepts: np.ndarray
    rarity: np.ndarray  # one factor for each row of the table
    table: WeightTable

    @property
    def reads_pieces(self) -> bool:
        return bool(self.table.keys[-1] >> VIEW_SHIFT == PIECE)

    def scores(self, features: Features) -> np.ndarray:
        """For each class, about 1 for a typical member and about -1 for any other document."""
        return np.asarray(self.intercepts + self.table.scores(*self._read(features), len(self.symbols)))

    def contributions(self, features: Features, column: int) -> dict[int, float]:
        """What each feature, by key, adds to one class's score."""
        return self.table.contributions(*self._read(features), column)

    def _read(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        found, rows = find_keys(self.table.keys, features.keys)
        values = features.values[found] * self.rarity[rows]
        return rows, values / (np.linalg.norm(values) or 1)

    def to_arrays(self) -> dict[str, np.ndarray]:
        own = {name: array for name, array in vars(self).items() if name != "table"}
        return own | vars(self.table)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "FittedClasses":
        # Plain views of memory maps index several times faster than np.memmap itself.
        plain = {name: np.asarray(array) for name, array in arrays.items()}
        table = WeightTable(*(plain[field.name] for field in fields(WeightTable)))
        return cls(plain["symbols"], plain["sizes"], plain["intercepts"], plain["rarity"], table)
