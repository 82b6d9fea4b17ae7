"""Checks on what people type, made once for the pages, the API and the commands."""

from datetime import date

from mtc.errors import InputError
from mtc.text.folding import clean

LONGEST_LINE = 500
LONGEST_NAME = 200
IDS = range(1, 2**31 - 1)
YEARS = range(1800, 2200)


def one_line(text: str | None) -> str:
    """Text from a file as one line that fits a list."""
    return " ".join(clean((text or "")[: 4 * LONGEST_LINE]).split())[:LONGEST_LINE]


def typed_text(text: str | None, limit: int) -> str:
    """A person's text is never cut short: it is refused."""
    if text and len(text) > limit:
        raise InputError("The text is longer than {limit} characters.", limit=limit)
    return clean(text or "").strip()


def typed_line(text: str | None, limit: int = LONGEST_LINE) -> str:
    return " ".join(typed_text(text, limit).split())


def typed_day(day: date) -> date:
    typed_year(day.year)
    return day


def typed_year(year: int) -> int:
    if year not in YEARS:
        raise InputError("The year {year} must be a mistake.", year=year)
    return year
