"""Writes a register for a Polish Excel. Text stays text: no cell runs as a formula or loses its leading zeros."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import date
from typing import IO, Any

from mtc.errors import InputError
from mtc.records.registers import Cell, Register, cell_text

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
# What Excel would turn into a number or a date: 0050, 12/3, 1E5, 3 maj.
_NUMBER_LIKE = re.compile(r"[\d\s.,:/%()-]*\d[\d\s.,:/%()eE+-]*(?:[^\W\d]{1,12}[\d\s./-]*)?")
_FIRST_EXCEL_DAY = date(1900, 3, 1)
_LAST_ROW = 1_048_575
_NARROWEST, _WIDEST = 12, 50


def write_csv(register: Register, file: IO[bytes], language: str) -> None:
    """UTF-8 with a byte-order mark, and semicolons."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text, delimiter=";")
    for rows in (_top(register), [register.columns], register.rows):
        writer.writerows([_csv_text(cell, language) for cell in row] for row in rows)
    text.detach()


def write_xlsx(register: Register, file: IO[bytes], language: str) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as book:
        sheet = _Sheet(book, register.title.render(language), language)
        for row in _top(register):
            sheet.write(row, {"bold": sheet.next_row == 0, "align": "left"})
        header = sheet.next_row
        sheet.write(list(register.columns), {"bold": True, "bottom": 1, "text_wrap": True})
        for row in register.rows:
            sheet.write(row, {"text_wrap": True})
        sheet.lay_out(header, len(register.columns))


class _Sheet:
    def __init__(self, book: Any, name: str, language: str) -> None:
        self.next_row = 0
        self._book, self._sheet, self._language = book, book.add_worksheet(name[:31]), language
        self._formats: dict[tuple[object, ...], list[Any]] = {}
        self._widths: dict[int, int] = {}

    def write(self, row: list[Cell], style: dict[str, object]) -> None:
        if self.next_row > _LAST_ROW:
            raise InputError("The register has more rows than a sheet holds: choose a shorter period, or CSV.")
        as_text, as_number, as_date = self._formats_for(style)
        for column, cell in enumerate(row):
            if isinstance(cell, date) and cell >= _FIRST_EXCEL_DAY:
                self._sheet.write_datetime(self.next_row, column, cell, as_date)
            elif isinstance(cell, int):
                self._sheet.write_number(self.next_row, column, cell, as_number)
            elif text := cell_text(cell, self._language):
                # XlsxWriter takes a string between these tags for markup of its own.
                self._sheet.write_string(self.next_row, column, text + " " * text.endswith("</r>"), as_text)
                if "text_wrap" in style or column == 0 < self.next_row:
                    self._widths[column] = max(self._widths.get(column, 0), len(text) + 2)
        self.next_row += 1

    def lay_out(self, header: int, columns: int) -> None:
        """For the screen and for paper, where every page must show its date of printing."""
        sheet = self._sheet
        for column in range(columns):
            sheet.set_column(column, column, min(max(self._widths.get(column, 0), _NARROWEST), _WIDEST))
        sheet.freeze_panes(header + 1, 0)
        sheet.autofilter(header, 0, self.next_row - 1, columns - 1)
        sheet.repeat_rows(header)
        sheet.set_landscape()
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&L&D&R&P / &N")

    def _formats_for(self, style: dict[str, object]) -> list[Any]:
        if (key := tuple(style.items())) not in self._formats:
            shown = ({**style, "valign": "top", "num_format": kind} for kind in ("@", "0", "yyyy-mm-dd"))
            self._formats[key] = [self._book.add_format(each) for each in shown]
        return self._formats[key]


def _top(register: Register) -> Iterator[list[Cell]]:
    yield [register.title]
    yield from map(list, register.heading)
    yield []


def _csv_text(cell: Cell, language: str) -> str:
    """CSV has no types. An apostrophe stops a formula, and an unseen tab stops a conversion."""
    text = cell_text(cell, language)
    if text.lstrip().startswith(_FORMULA_STARTS):
        return f"'{text}"
    return f"\t{text}" if isinstance(cell, str) and len(text) < 40 and _NUMBER_LIKE.fullmatch(text) else text
