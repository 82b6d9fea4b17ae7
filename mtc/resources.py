"""Folders that stand at the top of a checkout and inside the package in a wheel."""

from pathlib import Path
from typing import Literal


def bundled(name: Literal["migrations", "sample_cases"]) -> Path:
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
