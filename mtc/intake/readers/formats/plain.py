"""Plain text, and CSV, whose separators and quotes are not part of what it says."""

import csv
import io
import re
from collections.abc import Iterable

from mtc.intake.readers.contract import Content
from mtc.intake.readers.limits import Budget
from mtc.text.decoding import decode

# In prose a comma is followed by a space. In CSV it is followed by the next cell.
_QUOTED_OR_TIGHT_SEPARATOR = re.compile(r'"[^"\n]*"|([;,\t])(?! )')
_SAMPLE = 20_000


def read(data: bytes, budget: Budget) -> Content:
    budget.admit_markup(len(data))
    text = decode(data)
    return Content(text=_as_table(text) or text)


def table_text(rows: Iterable[Iterable[str]]) -> str:
    return "\n".join("\t".join(filter(None, (cell.strip() for cell in row))) for row in rows)


def _as_table(text: str) -> str | None:
    lines = [line for line in text[:_SAMPLE].splitlines() if line.strip()]
    separators = [set(_QUOTED_OR_TIGHT_SEPARATOR.findall(line)) for line in lines]
    common = [mark for mark in ";\t," if sum(mark in found for found in separators) >= max(2, len(lines) * 0.8)]
    if not common and not any(line.startswith('"') and line.endswith('"') for line in lines):
        return None
    try:
        # With no separator it is a single column, where only the quotes have to go.
        return table_text(csv.reader(io.StringIO(text, newline=""), delimiter=[*common, "\t"][0], strict=True))
    except csv.Error:
        return None
