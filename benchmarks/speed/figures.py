"""Measured figures beside their targets."""

from dataclasses import dataclass

# By a figure's name: what it must reach and what it aims at, where that is the same at any size or for each.
_TARGETS = {
    "burst of text files": (25, 60),
    "burst of two-page PDFs": (25, 60),
    "scans against Tesseract alone": (1.6, 1.9),
    "one file until it has suggestions, median": (2, 0.5),
    "mtc import history": (500, 2000),
    "mtc evaluate": (300, 60),
    "mtc --help": (0.4, 0.15),
    "mtc suggest on one file": {"usual": (4, 1.5)},
    "mtc train": {"usual": (300, 60), "large": (2400, 600)},
    "peak memory of training": {"large": (8, 4)},
    "start until ready": {"usual": (5, 2), "large": (20, 5)},
    "memory while serving (PSS)": {"usual": (1, 0.5), "large": (4, 2)},
    "API suggestion, p95": {"usual": (40, 10), "large": (80, 20)},
}
for _page in ("accept and show the next", "search", "a case", "the queue", "the slowest other page"):
    _TARGETS[f"{_page}, p95"] = {"usual": (100, 30), "large": (200, 50)}
    for _load in ("a burst", "training"):
        _TARGETS[f"{_page}, p95, during {_load}"] = {"usual": (200, 60), "large": (400, 100)}

_MORE_IS_BETTER = ("/s", "x")
HEADER = "| Office | Measure | Measured | Must | Aim | Reached |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str

    def record(self, office):
        targets = _TARGETS.get(self.name, {})
        must, aim = targets.get(office, (None, None)) if isinstance(targets, dict) else targets
        sign = -1 if self.unit in _MORE_IS_BETTER else 1
        reached = must and next(
            (word for word, target in (("aim", aim), ("must", must)) if sign * self.value <= sign * target), "NO"
        )
        return {"office": office, **vars(self), "must": must, "aim": aim, "reached": reached}


def table_row(record):
    value = f"{record['value']:,.0f}" if record["value"] >= 100 else f"{record['value']:.3g}"
    measured = f"{value} {record['unit']}".strip()
    cells = (record["office"], record["name"], measured, record["must"], record["aim"], record["reached"])
    return "| " + " | ".join(str(cell or "") for cell in cells) + " |"
