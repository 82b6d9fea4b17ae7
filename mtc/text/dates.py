"""Dates as Polish and English letters write them. A date in figures has its day first, unless it is ISO."""

import re
from dataclasses import dataclass
from datetime import date

from mtc.text.folding import fold

_MONTH_NAMES = (
    "stycznia styczen sty january jan i",
    "lutego luty lut february feb ii",
    "marca marzec march mar iii",
    "kwietnia kwiecien kwi april apr iv",
    "maja maj may v",
    "czerwca czerwiec cze june jun vi",
    "lipca lipiec lip july jul vii",
    "sierpnia sierpien sie august aug viii",
    "wrzesnia wrzesien wrz september sept sep ix",
    "pazdziernika pazdziernik paz october oct x",
    "listopada listopad lis november nov xi",
    "grudnia grudzien gru december dec xii",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR = r"(?P<year>[12](?:(?<=1)[89]|(?<=2)0)\d\d)"
_JOINT = r"[^\S\n]{0,2}[./–-][^\S\n]{0,2}"
# Neither end may touch another number: 6840.2.11.2026 is a case sign, not a day in November.
_DAY = r"(?P<day>\d(?<!\d\d)(?<!\d[./-]\d)\d?)"
_END = r"(?!\d|[./]\d)"
_SPELLINGS = (
    re.compile(rf"{_DAY}{_JOINT}(?P<month>\d\d?){_JOINT}{_YEAR}{_END}"),
    re.compile(rf"{_DAY}\.(?P<month>\d\d)\.(?P<year>\d\d)(?= ?r\b)"),
    re.compile(rf"{_YEAR}(?<![\d./-]\d{{4}})[./–-](?P<month>\d\d?)[./–-](?P<day>\d\d?){_END}"),
    re.compile(
        rf"{_DAY}(?:-?go|st|nd|rd|th)?[\s./-]{{0,3}}(?:of )?(?P<month>[a-z]{{1,12}})[\s.,/-]{{0,3}}{_YEAR}(?!\d)"
    ),
)
_AFTER_MONTH = re.compile(rf"{_DAY}(?:st|nd|rd|th)?,?\s{_YEAR}(?!\d)")
_MONTH_FIRST = re.compile(rf"\b(?P<month>[adfjmnos][a-z]{{2,8}})\.?\s{_AFTER_MONTH.pattern}")
_SHORT_YEAR = re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d\d)")
_AROUND_A_DATE = re.compile(r"(?:dnia|dn\.?|roku|r\.?|t?\s?\d\d?:\d\d[\d:.]*\s?(?:z|[+-][\d:]+)?|[\s,.])*+")


@dataclass(frozen=True, slots=True)
class FoundDate:
    date: date
    start: int
    end: int


def is_month(word: str) -> bool:
    return fold(word) in _MONTHS


def find_dates(text: str) -> list[FoundDate]:
    """Every full date in the text, in order."""
    folded = fold(text)
    matches = [match for spelling in _SPELLINGS for match in spelling.finditer(folded)]
    # Looking for digits first is many times quicker than trying every word as a month.
    for digits in _AFTER_MONTH.finditer(folded):
        if match := _MONTH_FIRST.search(folded, max(0, digits.start() - 11), digits.end()):
            matches.append(match)
    found: list[FoundDate] = []
    for match in sorted(matches, key=re.Match.start):
        if (not found or match.start() >= found[-1].end) and (day := _date_of(match)):
            found.append(FoundDate(day, *match.span()))
    return found


def parse_date(text: str) -> date | None:
    """The date, if the text is one: "dnia", "r." and a time of day may stand beside it."""
    folded = fold(text).strip()
    if match := _SHORT_YEAR.fullmatch(folded):
        return _date_of(match)
    for found in find_dates(folded)[:1]:
        if _AROUND_A_DATE.fullmatch(folded[: found.start] + folded[found.end :]):
            return found.date
    return None


def _date_of(match: re.Match[str]) -> date | None:
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.get(match["month"], 0)
    year = int(match["year"])
    if len(match["year"]) == 2:
        # The POSIX reading of a two-digit year.
        year += 2000 if year < 69 else 1900
    try:
        return date(year, month, int(match["day"]))
    except ValueError:
        return None
