"""One self-contained HTML page: the figures, and charts of methods side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader

from mtc.engine.arrays import Array
from mtc.evaluation.metrics import calibration, error_by_coverage
from mtc.evaluation.protocols import Run
from mtc.evaluation.results import Results

_COLOURS = [
    "#0b4f8a",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#6a3d9a",
    "#8c564b",
    "#7f7f7f",
    "#a3a300",
]
_POINTS = 200
_FEWEST_IN_A_BIN = 5


@dataclass(frozen=True)
class _Chart:
    title: str
    caption: str
    x_label: str
    y_label: str
    y_top: float
    # Each method's colour and points, on axes that run from 0 to 1.
    lines: dict[str, tuple[str, list[tuple[float, float]]]]
    diagonal: bool = False


def write_report(path: Path, title: str, results: Results) -> None:
    figures, runs = results.figures, results.runs
    colours = dict(zip(figures, cycle(_COLOURS)))
    pages = Environment(loader=PackageLoader("mtc.evaluation", "."), autoescape=True, trim_blocks=True)
    charts = [_coverage_chart(runs, colours), _calibration_chart(runs, colours)] if runs else []
    page = pages.get_template("report.html")
    text = page.render(title=title, figures=figures, colours=colours, charts=charts, sections=results.html_sections)
    path.write_text(text, encoding="utf-8")


def _points(x: Array, y: Array) -> list[tuple[float, float]]:
    kept = np.unique(np.linspace(0, len(x) - 1, min(len(x), _POINTS)).astype(int))
    return list(zip(x[kept].tolist(), y[kept].tolist(), strict=True))


def _coverage_chart(runs: Mapping[str, Run], colours: Mapping[str, str]) -> _Chart:
    curves = {name: error_by_coverage(run.trials) for name, run in runs.items()}
    top = max(0.1, float(np.ceil(10 * max(error[-1] for _, error in curves.values())) / 10))
    lines = {name: (colours[name], _points(x, np.minimum(y / top, 1))) for name, (x, y) in curves.items()}
    caption = "The error among the surest documents, as more are taken in. Lower is better."
    return _Chart("Error against coverage", caption, "share of documents", "error", top, lines)


def _calibration_chart(runs: Mapping[str, Run], colours: Mapping[str, str]) -> _Chart:
    lines = {}
    for name, run in runs.items():
        counts, promised, delivered = calibration(run.trials)
        enough = counts >= _FEWEST_IN_A_BIN
        lines[name] = colours[name], _points(promised[enough], delivered[enough])
    caption = "An honest probability lies on the diagonal. Only the combined method claims to give one."
    return _Chart("Calibration", caption, "probability of the first suggestion", "share right", 1, lines, True)
