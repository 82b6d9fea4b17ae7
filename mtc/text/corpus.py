"""Corpus files: one JSON object a line, each a document with the place where it was filed."""

import io
import json
import lzma
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from mtc.errors import InputError
from mtc.text.dates import parse_date
from mtc.text.decoding import encoding_of
from mtc.text.folding import clean, fold

_SUFFIXES = (".jsonl", ".jsonl.xz", ".ndjson", ".ndjson.xz")
_XZ_MAGIC = b"\xfd7zXZ\x00"
_SAMPLE_BYTES = 200_000
_LONGEST_LINE = 50_000_000
_YEARS = range(1800, 2200)
_TIME_OF_DAY = re.compile(r"(?<![\d+:])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?")
_WITH_SLASHES = re.compile(r"\d\d?/\d")
_YES = frozenset({"true", "yes", "tak", "prawda", "1"})
_NO = frozenset({"false", "no", "nie", "falsz", "0"})

Closure = bool | date


@dataclass(frozen=True, slots=True)
class CorpusLine:
    number: int
    id: str
    text: str
    case: str | None = None
    category: str | None = None
    date: datetime | None = None
    title: str | None = None
    sender: str | None = None
    split: str | None = None
    # Whether its case is closed, or the day when it was.
    closed: Closure = False
    unit: str | None = None


class CategoryRow(NamedTuple):
    symbol: str
    parent: str | None
    title: str
    is_final: bool


def is_corpus(path: Path) -> bool:
    return path.name.lower().endswith(_SUFFIXES) and not path.is_dir()


def read_corpus(path: Path, zone: tzinfo = UTC) -> Iterator[CorpusLine]:
    """The lines in file order, streamed. A date with no offset is taken to be in `zone`."""
    order = _DayOrder()
    for number, line in _lines(path):
        if line.strip():
            yield _Fields(number, line, order).parse(zone)
    order.require_settled()


def plan_from_categories(categories: Iterable[str]) -> list[CategoryRow]:
    """A filing plan whose final classes are these categories, with a branch for each level before a `/`."""
    final = set(categories)
    rows = {}
    for symbol in final:
        while symbol:
            parent, _, title = symbol.rpartition("/")
            rows[symbol] = CategoryRow(symbol, parent or None, title or symbol, symbol in final)
            symbol = parent
    return [rows[symbol] for symbol in sorted(rows)]


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with path.open("rb") as file:
        stream: Any = lzma.open(file) if file.peek().startswith(_XZ_MAGIC) else file  # noqa: SIM115
        try:
            encoding = encoding_of(stream.read(_SAMPLE_BYTES))
            stream.seek(0)
            with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
                yield from enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1)
        except (lzma.LZMAError, EOFError, UnicodeError):
            raise InputError("{name} is damaged or cut short.", name=path.name) from None


class _DayOrder:
    """3/2/2026 is in February or, in an American export, in March. One day after the 12th settles it for a file."""

    def __init__(self) -> None:
        self._doubt: tuple[int, str] | None = None
        self._is_settled = False

    def note(self, number: int, written: str, day: date) -> None:
        if _WITH_SLASHES.match(written):
            self._is_settled |= day.day > 12
            if day.day != day.month:
                self._doubt = self._doubt or (number, written[:40])

    def require_settled(self) -> None:
        if self._doubt and not self._is_settled:
            raise InputError(
                "In line {line}, “{value}” may have its day or its month first: write it as 2026-05-31.",
                line=self._doubt[0],
                value=self._doubt[1],
            )


class _Fields:
    def __init__(self, number: int, line: str, order: _DayOrder) -> None:
        self.number, self._order = number, order
        if len(line) >= _LONGEST_LINE:
            raise InputError("Line {line} is longer than {limit} characters.", line=number, limit=_LONGEST_LINE)
        try:
            # Bytes that did not decode fail here. Files joined end to end have a byte-order mark at each joint.
            line.encode()
            values = json.loads(line.lstrip("\ufeff"), strict=False, parse_float=str)
        except UnicodeError:
            raise InputError("Line {line} is in another encoding than the lines before it.", line=number) from None
        except (ValueError, RecursionError):
            values = None
        if line.lstrip("\ufeff \t").startswith("["):
            raise InputError("Line {line} starts a JSON array: write one object a line, with no commas.", line=number)
        if not isinstance(values, dict):
            raise InputError("Line {line} is not one whole JSON object.", line=number)
        self.values = {name.strip().lower(): value for name, value in values.items()}

    def parse(self, zone: tzinfo) -> CorpusLine:
        identifier, category, split = self._name("id"), self._name("category"), self._name("split")
        if identifier is None or "text" not in self.values:
            raise InputError("Line {line} has no {field}.", line=self.number, field="text" if identifier else "id")
        return CorpusLine(
            number=self.number,
            id=identifier,
            text=self._text("text"),
            case=self._name("case"),
            category="/".join(filter(None, map(str.strip, (category or "").split("/")))) or None,
            date=self._moment(zone),
            title=self._text("title").strip() or None,
            sender=self._text("sender").strip() or None,
            split=split and split.lower(),
            closed=self._closure(),
            unit=self._name("unit"),
        )

    def _text(self, field: str) -> str:
        if (value := self.values.get(field)) is None:
            return ""
        if isinstance(value, list | dict):
            raise InputError("In line {line}, {field} must be text.", line=self.number, field=field)
        return clean(str(value))

    def _name(self, field: str) -> str | None:
        return " ".join(self._text(field).split()) or None

    def _moment(self, zone: tzinfo) -> datetime | None:
        if not (written := self._name("date")):
            return None
        try:
            moment = datetime.fromisoformat(written)
        except ValueError:
            clock = _TIME_OF_DAY.search(written)
            hour, minute, second = map(int, clock.groups("0")) if clock else (0, 0, 0)
            moment = datetime.combine(self._day(written), time(hour, minute, second))
        if moment.year not in _YEARS:
            raise self._not_a_date(written)
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)

    def _closure(self) -> Closure:
        written = fold(self._name("closed") or "no")
        return written in _YES or (written not in _NO and self._day(written))

    def _day(self, written: str) -> date:
        if day := parse_date(written):
            self._order.note(self.number, written, day)
            return day
        raise self._not_a_date(written)

    def _not_a_date(self, written: str) -> InputError:
        return InputError(
            "In line {line}, “{value}” is not a date such as 2026-05-31.", line=self.number, value=written[:40]
        )
