"""The cells of a spreadsheet as text."""

import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from mtc.errors import InputError

_MOST_MEGABYTES = 200
_MOST_CELLS = 5_000_000


def read_sheets(data: bytes) -> Iterator[list[list[str]]]:
    """Each sheet's rows, counted from the sheet's first, so that a row's position is the one its user sees."""
    if _unpacked_markup(data) > _MOST_MEGABYTES << 20:
        raise InputError("The text is larger than the limit of {limit} MB.", limit=_MOST_MEGABYTES)
    cells = 0
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > _MOST_CELLS:
                raise InputError("The spreadsheet spans more than the limit of {limit} cells.", limit=_MOST_CELLS)
            yield [[_as_typed(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]


def _unpacked_markup(data: bytes) -> int:
    if not data.startswith(b"PK"):
        return len(data)
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return sum(member.file_size for member in package.infolist() if member.filename.endswith(".xml"))


def _as_typed(cell: object) -> str:
    return format(cell, ".15g") if isinstance(cell, float) else str(cell)
