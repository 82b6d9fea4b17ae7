"""The cells of a spreadsheet as text."""

import io
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, PasswordError

__all__ = ["PasswordError", "read_sheets"]


def read_sheets(data: bytes) -> Iterator[list[list[str]]]:
    """Each sheet's rows, counted from the sheet's first, so that a row's position is the one its user sees."""
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield [[_as_typed(cell) for cell in row] for row in rows]


def _as_typed(cell: object) -> str:
    return format(cell, ".15g") if isinstance(cell, float) else str(cell)
