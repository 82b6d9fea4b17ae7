"""Land-register (księga wieczysta) numbers: a court's code, eight digits and a check digit."""

import re
from collections.abc import Iterator
from itertools import cycle

from mtc.text.references.reference import Reference

_CHECK_VALUES = "0123456789XABCDEFGHIJKLMNOPRSTUWYZ"
# What OCR makes of a letter where a digit must stand, and the other way round.
_AS_DIGIT = str.maketrans("oqdil|!jtzasgb", "00011111124568")
_AS_LETTER = str.maketrans("0124568|$", "oizasgbis")

_DIGIT = r"[0-9oqdil|zsb]"
_AFTER_COURT = re.compile(
    rf"[/ -](?:(?<=/)\s{{0,2}}|(?=00))(?P<number>{_DIGIT}{{2,9}}(?:\s\d{{1,6}}(?= ?/))?)"
    rf"(?:(?:\s?/\s?|(?<=\d{{8}})-)(?P<check>{_DIGIT}))?(?!\d|/\d|(?<!/\d)[a-z])",
    re.ASCII,
)
_COURT = re.compile(r"(?:(?<![a-z0-9])|(?<=kw)|(?<=nr))([a-z0-9|$]{2}) ?([a-z0-9|!]) ?([a-z0-9|$])\s?\Z")
_WELL_FORMED = re.compile(r"[a-z]{2}\d[a-z]/\d{8}/\d")
_BEFORE_COURT_CODES = re.compile(r"kw(?<![a-z]kw)\.? ?(?:nr\.? ?)?(\d{3,6})(?![\w/]|[.,-]\d)")


def find_land_registers(text: str, folded: str) -> Iterator[Reference]:
    for match in _AFTER_COURT.finditer(folded):
        court = _COURT.search(folded, max(0, match.start() - 7), match.start())
        if court and (value := _number("".join(court.groups()), "".join(match["number"].split()), match["check"])):
            yield Reference("land_register", value, court.start(), match.end())
    for match in _BEFORE_COURT_CODES.finditer(folded):
        if text.startswith("K", match.start()):
            yield Reference("land_register", match[1], *match.span(1))


def check_digit(court: str, number: str) -> str:
    values = (_CHECK_VALUES.find(character) for character in court + number)
    return str(sum(value * weight for value, weight in zip(values, cycle((1, 3, 7)))) % 10)


def _number(court: str, number: str, check: str | None) -> str | None:
    """A well-formed number stands as written. A damaged one is repaired, if its check digit agrees."""
    written = f"{court}/{number}/{check or 0}"
    code = (court[:2].translate(_AS_LETTER) + court[2].translate(_AS_DIGIT) + court[3].translate(_AS_LETTER)).upper()
    digits = number.translate(_AS_DIGIT).lstrip("0").zfill(8)
    expected = check_digit(code, digits)
    repaired = f"{code}/{digits}/{expected}"
    if _WELL_FORMED.fullmatch(written):
        return written.upper() if check else repaired
    # One random string in ten passes the check, so most of the shape must be there as well.
    is_plausible = sum(map(str.isalpha, court)) >= 2 and sum(map(str.isdigit, number)) >= 3
    is_plausible &= len(number) >= 7 or code == court.upper()
    agrees = check is not None and check.translate(_AS_DIGIT) == expected
    return repaired if is_plausible and agrees and _WELL_FORMED.fullmatch(repaired.lower()) else None
