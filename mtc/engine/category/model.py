from collections.abc import Mapping
from dataclasses import dataclass
import numpy as np


@dataclass(frozen=True)
class FittedClasses:
    symbols: np.ndarray

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"symbols": self.symbols}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "FittedClasses":
        return cls(arrays["symbols"])
