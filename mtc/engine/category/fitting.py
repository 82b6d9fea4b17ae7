from collections.abc import Sequence

import numpy as np

from mtc.engine.category.model import FittedClasses
from mtc.engine.types import PlanClass
from mtc.text.analysis import Analyzer, Words


def fit_classes(
    examples: Sequence[tuple[Words, str]], plan: Sequence[PlanClass], analyzer: Analyzer
) -> FittedClasses | None:
    return FittedClasses(np.array(sorted({symbol for _, symbol in examples}))) if examples else None
