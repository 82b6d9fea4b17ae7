"""Reads a filing plan (JRWA) from CSV, XLSX or ODS, as offices keep them."""

import csv
import io
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mtc.errors import InputError
from mtc.records.jrwa_file_columns import Columns, Table, find_columns, guess_columns
from mtc.records.jrwa_file_symbols import read_symbol, refuse_lost_zeros
from mtc.text.decoding import decode
from mtc.text.folding import clean

log = logging.getLogger(__name__)

_MOST_MEGABYTES = 20
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CATEGORY = re.compile(r"A|BC|BE?|(BE?)0*([0-9]{1,3})")
_CATEGORY_DECORATION = re.compile(r"[\s\-‐‑–—−_.*)]")
# A transcriber's mark, such as [category-unread].
_EDITORIAL_MARK = re.compile(r"\[[a-z]+(?:-[a-z]+)+\]")


@dataclass(frozen=True)
class PlanRow:
    symbol: str
    title: str
    archival_category: str | None = None
    notes: str = ""


def read_plan(path: Path) -> list[PlanRow]:
    """Every class in the file's order, or an InputError that names the row at fault."""
    with path.open("rb") as file:
        return parse_plan(file.read((_MOST_MEGABYTES << 20) + 1))


def parse_plan(data: bytes) -> list[PlanRow]:
    if len(data) > _MOST_MEGABYTES << 20:
        raise InputError("The file is larger than the limit of {limit} MB.", limit=_MOST_MEGABYTES)
    plan: dict[str, PlanRow] = {}
    for table, columns in _workbook_tables(data) if data.startswith(_WORKBOOK_MAGIC) else _csv_table(decode(data)):
        for row in _classes(table, columns):
            if plan.setdefault(row.symbol, row) != row:
                raise InputError("Two sheets list class {symbol} differently. Keep one of them.", symbol=row.symbol)
    if not plan:
        raise InputError(
            "No classes were found. The file needs a header that names the symbol (or I, II, III, IV) and the title, "
            "and a row for each class."
        )
    return list(plan.values())


def _workbook_tables(data: bytes) -> list[tuple[Table, Columns]]:
    from mtc.text.spreadsheets import read_sheets

    try:
        sheets = [[list(map(_tidy, row)) for row in sheet] for sheet in read_sheets(data)]
    except InputError:
        raise
    except Exception:
        raise InputError("The file is not a spreadsheet that can be opened. Save it as XLSX, ODS or CSV.") from None
    return _with_columns(sheets)


def _csv_table(text: str) -> list[tuple[Table, Columns]]:
    """The separator is the one under which the file has a header."""
    text = clean(text)
    readings = {separator: _csv_rows(text, separator) for separator in ";,\t|"}
    for table, columns in _with_columns([rows for rows, _ in readings.values()]):
        if next(is_broken for rows, is_broken in readings.values() if rows is table):
            raise InputError("Row {row} has a quotation mark that is not closed.", row=len(table) + 1)
        return [(table, columns)]
    return []


def _csv_rows(text: str, separator: str) -> tuple[Table, bool]:
    """The rows, and whether an unclosed quotation mark cut them short."""
    end = "\0"
    rows: Table = []
    try:
        for cells in csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=separator, skipinitialspace=True):
            if cells and cells[-1].endswith(end):
                return rows, cells != [end]
            rows.append([_tidy(cell) for cell in cells])
    except csv.Error:
        pass
    return rows, True


def _with_columns(tables: Sequence[Table]) -> list[tuple[Table, Columns]]:
    named = [(table, columns) for table in tables if (columns := find_columns(table))]
    return named or [(table, columns) for table in tables if (columns := guess_columns(table))][:1]


def _tidy(cell: str) -> str:
    return " ".join(clean(cell).split()) if cell else ""


def _classes(table: Table, columns: Columns) -> list[PlanRow]:
    numbered = list(_rows(table, columns))
    if not columns.tells_level:
        refuse_lost_zeros([(number, row.symbol) for number, row in numbered])
    first: dict[str, tuple[int, PlanRow]] = {}
    for number, row in numbered:
        earlier_number, earlier = first.setdefault(row.symbol, (number, row))
        if earlier == row:
            continue
        if len(columns.symbols) == 1:
            raise InputError(
                "Rows {first} and {row} both have the symbol {symbol}. If a spreadsheet dropped leading zeros, "
                "format the column as text and type them again.",
                first=earlier_number,
                row=number,
                symbol=row.symbol,
            )
        # Lists with a column for each level spread one class over several rows.
        log.warning("Row %d repeats the symbol %s; it was added to that class's notes.", number, row.symbol)
        first[row.symbol] = earlier_number, _merged(earlier, row)
    return [row for _, row in first.values()]


def _merged(first: PlanRow, second: PlanRow) -> PlanRow:
    categories = {first.archival_category, second.archival_category} - {None}
    notes = "; ".join(filter(None, (first.notes, second.title, second.notes)))
    # A disputed period of keeping is unknown, so that nothing is disposed of too early.
    return replace(first, archival_category=categories.pop() if len(categories) == 1 else None, notes=notes)


def _rows(table: Table, columns: Columns) -> Iterator[tuple[int, PlanRow]]:
    body = columns.body(table)
    last_class = max((number for number, cells in body if columns.has_symbol(cells)), default=0)
    current: tuple[int, PlanRow] | None = None
    for number, cells in body:
        title, category, notes = columns.details(cells)
        notes = " ".join(_EDITORIAL_MARK.sub("", notes).split())
        if columns.has_symbol(cells):
            symbol = read_symbol(cells, columns, number, previous=current[1].symbol if current else None)
            if not title:
                raise InputError("Row {row} has no title.", row=number)
            if current:
                yield current
            current = number, PlanRow(symbol, title, _category(category, number), notes)
        elif current and not category and (title[:1].islower() or not title):
            # A cell's text that runs on into the next row, as in a table copied from a PDF.
            row = current[1]
            current = (
                current[0],
                replace(row, title=f"{row.title} {title}".strip(), notes=f"{row.notes} {notes}".strip()),
            )
        elif category or number < last_class:
            raise InputError("Row {row} has no symbol.", row=number)
    if current:
        yield current


def _category(written: str, row: int) -> str | None:
    bare = _CATEGORY_DECORATION.sub("", written).upper()
    if not bare:
        return None
    if not (found := _CATEGORY.fullmatch(bare)):
        raise InputError(
            "Row {row} has the archival category “{category}”; expected A, Bc, or B or BE with a number of years.",
            row=row,
            category=written[:40],
        )
    return found[1] + found[2] if found[1] else bare.replace("BC", "Bc")
