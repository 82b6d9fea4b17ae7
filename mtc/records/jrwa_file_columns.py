"""Finds the header of a filing plan's table, and what each column holds."""

import re
from dataclasses import dataclass
from itertools import count, takewhile, zip_longest

from mtc.text.folding import fold

Table = list[list[str]]

LEVELS = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5} | {str(level): level for level in range(1, 6)}

_ROWS_ABOVE_HEADER = 100
# Tried in this order on a heading's folded letters and digits; a column takes the first role that fits.
_ROLES = {
    "notes": re.compile("uwag|uszczegol|objasn|komentarz|notatk|note|remark|comment|katarchinnaopis"),
    "ignored": re.compile(".*(?:inn[aey]|other|nadrzedn|parent)|kaki$|lp$"),
    "category": re.compile("kat|kakm|ka$|kwalifik|.*archiw|.*archiv|categ|retention"),
    "title": re.compile(".*(?:hasl[oa]|nazwa|tytul|title|name|heading)"),
    "level": re.compile("(?:poziom|rzad|level)(?:klasy)?$"),
    "symbol": re.compile(".*symbol|kod|code|klasa|class|jrwa|(?:numer|nr)klasy"),
    "description": re.compile("opis|description"),
}
_LEVEL_HEADING = re.compile("(?:symbol|poziom|rzad|klasa|level)?(i{1,3}|iv|v|(?<=[a-z])[1-5])(?:rzad|rzedu|poziom)?")


@dataclass(frozen=True)
class Columns:
    header_rows: range
    # One column, or one for each level of the tree.
    symbols: tuple[int, ...]
    title: int
    category: int | None = None
    notes: int | None = None
    level: int | None = None

    @property
    def tells_level(self) -> bool:
        return len(self.symbols) > 1 or self.level is not None

    def body(self, table: Table) -> list[tuple[int, list[str]]]:
        """The rows under the header, numbered from 1, less empty ones and what a printed table repeats on each page."""
        header = [table[position] for position in self.header_rows]
        rows = enumerate(table[self.header_rows.stop :], self.header_rows.stop + 1)
        return [(number, cells) for number, cells in rows if cells not in header and not self._is_filler(cells)]

    def has_symbol(self, cells: list[str]) -> bool:
        return any(cell_at(cells, column) for column in self.symbols)

    def details(self, cells: list[str]) -> tuple[str, str, str]:
        return cell_at(cells, self.title), cell_at(cells, self.category), cell_at(cells, self.notes)

    def _is_filler(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        numbers_the_columns = len(filled) > 1 and filled == [str(number + 1) for number in range(len(filled))]
        is_caption = len(filled) == 1 and self.has_symbol(cells) and not filled[0][0].isdigit()
        return not filled or (numbers_the_columns and bool(cell_at(cells, self.title))) or is_caption


def cell_at(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def find_columns(table: Table) -> Columns | None:
    for position, cells in enumerate(table[:_ROWS_ABOVE_HEADER]):
        # The official form has "Symbole klasyfikacyjne" in one row and I, II, III, IV under it.
        below = table[position + 1] if position + 1 < len(table) else []
        if len(_level_columns(below)) > 1 and any(_role(cell) == "title" for cell in cells):
            merged = [f"{upper} {lower}" for upper, lower in zip_longest(cells, below, fillvalue="")]
            if found := _name_columns(merged, _level_columns(below), range(position, position + 2)):
                return found
        if found := _name_columns(cells, _level_columns(cells), range(position, position + 1)):
            return found
    return None


def guess_columns(table: Table) -> Columns | None:
    """A list with no header: symbol, title, and perhaps category and notes."""
    first = next((cells for cells in table if any(cells)), [])
    if len(first) > 1 and first[0].isdigit() and first[1][:1].isalpha():
        return Columns(range(0), symbols=(0,), title=1, category=2, notes=3)
    return None


def _name_columns(headings: list[str], levels: tuple[int, ...], header_rows: range) -> Columns | None:
    levels = levels if len(levels) > 1 else ()
    roles: dict[str | None, int] = {}
    for column, heading in enumerate(headings):
        if column not in levels:
            roles.setdefault(_role(heading), column)
    title = roles.get("title", roles.get("description"))
    if title is None or not (levels or "symbol" in roles):
        return None
    notes = roles.get("notes", roles.get("description") if "title" in roles else None)
    return Columns(header_rows, levels or (roles["symbol"],), title, roles.get("category"), notes, roles.get("level"))


def _level_columns(headings: list[str]) -> tuple[int, ...]:
    """The columns of levels I, II and so on, as far as they go."""
    found = (_LEVEL_HEADING.fullmatch(_key(heading)) for heading in headings)
    columns = {LEVELS[level[1]]: column for column, level in reversed(list(enumerate(found))) if level}
    return tuple(columns[level] for level in takewhile(columns.__contains__, count(1)))


def _role(heading: str) -> str | None:
    key = _key(heading)
    return next((role for role, pattern in _ROLES.items() if pattern.match(key)), None)


def _key(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", fold(heading[:120]))
