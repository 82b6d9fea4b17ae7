"""The contract that every matcher keeps."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from mtc.engine.arrays import Array, Arrays
from mtc.engine.comparison import Comparison
from mtc.engine.examples import Example
from mtc.engine.features import Features
from mtc.engine.index import Index


class Matcher(ABC):
    # The first is the default.
    variants: ClassVar[tuple[str, ...]] = ("",)
    # As published, it chooses only among the cases of the class that k-NN picks.
    is_two_stage: ClassVar[bool] = False

    def __init__(self, variant: str, learned: Mapping[str, Array]) -> None:
        self.variant = variant or self.variants[0]
        self.learned = learned

    def learn(self, index: Index, examples: Sequence[Example]) -> Arrays:
        """Plain arrays, from what is filed and from the replay so far. A new matcher is made from them."""
        return {}

    @abstractmethod
    def score(self, comparison: Comparison, features: Features) -> Array:
        """A finite score for each shortlisted case, higher for a better fit; also before anything is learned."""


def class_slots(learned: Mapping[str, Array]) -> dict[str, int]:
    """Where each class's own model is in the learned arrays. Slot 0 is the pooled model, for thin classes."""
    return {name: slot for slot, name in enumerate(learned.get("classes", np.zeros(0)).tolist(), 1)}
