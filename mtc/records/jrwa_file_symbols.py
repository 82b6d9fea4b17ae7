"""A class's symbol from its cells. Spreadsheets save 0050 as 50, which is another valid symbol."""

import re
from collections.abc import Sequence

from mtc.errors import InputError
from mtc.records.jrwa_file_columns import LEVELS, Columns, cell_at

# Also '0050 and ="0050", which keep a spreadsheet from dropping the zeros; 50.0; and 6 840.
_SYMBOL = re.compile(r"""(?:'|=")?([0-9]{1,6}|[0-9][ ,.][0-9]{3})(?:[.,]0{0,2})?"?""")
_USUAL_DEPTH = 4


def read_symbol(cells: list[str], columns: Columns, row: int, previous: str | None) -> str:
    written = [_digits(cell_at(cells, column), row) for column in columns.symbols]
    while not written[-1]:
        written.pop()
    if all(len(digits) == 1 for digits in written) and len(written) > 1:
        return "".join(written)
    level = len(written) if columns.level is None else LEVELS.get(cell_at(cells, columns.level).lower())
    if level is None:
        raise InputError("Row {row} has no level from 1 to 5.", row=row)
    symbol = written[-1].zfill(level)
    # Only the first branch has leading zeros. Anywhere else, a short symbol is in the wrong column.
    if symbol != written[-1] and previous is not None and not previous.startswith("0"):
        raise InputError(
            "Row {row} has the symbol {symbol} at level {level}.", row=row, symbol=written[-1], level=level
        )
    return symbol


def _digits(cell: str, row: int) -> str:
    if not cell:
        return ""
    if not (found := _SYMBOL.fullmatch(cell)):
        raise InputError("Row {row} has the symbol “{symbol}”; a symbol has only digits.", row=row, symbol=cell[:40])
    return re.sub("[ ,.]", "", found[1])


def refuse_lost_zeros(rows: Sequence[tuple[int, str]]) -> None:
    """For a list whose layout does not tell each row's level."""
    symbols = [symbol for _, symbol in rows]
    listed, parents = set(symbols), {symbol[:-1] for symbol in symbols}
    kept_zeros = any(len(symbol) > 1 and symbol.startswith("0") for symbol in symbols)
    is_tree = sum(symbol[:-1] in listed for symbol in listed) * 2 >= len(listed)
    for (row, symbol), before, after in zip(rows, ["", *symbols], [*symbols[1:], ""], strict=False):
        if kept_zeros:
            padded = (symbol.zfill(length) for length in range(len(symbol) + 1, _USUAL_DEPTH + 1))
            is_suspect = (
                after.startswith("0") and "" < before < after < symbol and any(before < one < after for one in padded)
            )
        else:
            is_alone = symbol[:-1] not in listed and symbol not in parents
            is_short = len(symbol) == 2 or (len(symbol) == 3 and is_tree and (before == "0" or symbol > after > ""))
            is_suspect = (before == "0" and symbol == "0") or (is_alone and is_short)
        if is_suspect:
            raise InputError(
                "Row {row} has the symbol {symbol}, which seems to have lost its leading zeros. Format the column as "
                "text and type them again. If the symbol is right, list it under its parent class.",
                row=row,
                symbol=symbol,
            )
