"""Progress bars for long work."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Report on standard error once the work has taken two seconds; a log gets fewer updates than a terminal."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(items, desc=label, total=total, unit="", delay=2, mininterval=interval, leave=False)
