"""The confusion plot of the evaluation report."""

from collections.abc import Sequence

import numpy as np
from jinja2 import Environment, PackageLoader

_COMMONEST_MISTAKES = 8


def plot_confusion(name: str, symbols: Sequence[str], counts: np.ndarray) -> str:
    """An HTML section. A cell's ink follows the root of its share of the row, so that rare mistakes still show."""
    ink = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1))
    cells = [(row, column, counts[row, column], ink[row, column]) for row, column in np.argwhere(counts).tolist()]
    mistakes = sorted((cell for cell in cells if cell[0] != cell[1]), key=lambda cell: -cell[2])
    pages = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    return pages.get_template("confusion.html").render(
        name=name, symbols=symbols, cells=cells, mistakes=mistakes[:_COMMONEST_MISTAKES]
    )
