"""Case signs (znaki spraw), such as GN.6840.12.2027, as people type them and as OCR reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mtc.text.folding import compose, fold

_LONGEST_UNIT = 40
_LONGEST_RANGE = 30

_DOT = r"(?:[ \xa0]{0,3}[.,:][ \xa0]{0,3}\n?)"
_YEAR = r"(?:19[89]\d|2[0O]\d\d)(?!\d)"
# One or two digits that touch a letter belong to the unit.
_CLASS = r"\d(?<!\d\d)(?:(?<![^\W\d_]\d)(?<![^\W\d_]-\d)|(?=\d\d))\d{0,5}"
# Everything after the unit. A case that outlives its year is sometimes given the later one too.
_NUMBERS = (
    rf"(?P<symbol>{_CLASS})(?P<numbers>(?:{_DOT}\d{{1,6}}){{1,4}}?)(?:[-–](?P<last>\d{{1,6}}))?"
    rf"{_DOT}(?P<year>{_YEAR})(?:(?:{_DOT}|[/-]){_YEAR})?(?![.,]\d{{1,6}}\.{_YEAR})"
)
_NUMBERS_IN_TEXT = re.compile(_NUMBERS)
_UNIT_WORD = r"[^\W\d_](?:[^\W\d_]|\d(?<!\d\d\d)){0,11}"
_UNIT = rf"{_UNIT_WORD}(?:(?: ?[-–./] ?| (?=[IVXivx]{{1,4}}\b)){_UNIT_WORD}|(?<!\d)-\d\d?){{0,4}}?"
_CLERK_AND_LETTER_NUMBER = r"(?: ?[./-]? ?[^\W\d_]{1,4}\d?| ?[./] ?\d{1,3}){0,3}\.?"
_WHOLE_SIGN = re.compile(rf"(?P<unit>{_UNIT})(?: ?[.,:-] ?| |(?<=[^\W\d])){_NUMBERS}{_CLERK_AND_LETTER_NUMBER}")
# Matched against the reversed text before the numbers. Only a Roman numeral may stand apart from the rest of a unit.
_UNIT_BACKWARDS = re.compile(
    r"(?P<gap>(?:\n(?=[.-]))?[ \xa0]{0,3}[.,:-]? {0,2})"
    r"(?P<unit>(?:[IVX]{1,4} \.?(?=[^\W\d_]{0,5}[A-ZĄĆĘŁŃÓŚŹŻ]{2}\b))?[^\W_]{1,12}(?:(?:\.| ?[-–] ?)[^\W_]{1,12}){0,4})"
)
_UNIT_PART = re.compile(r"[^\W_]+")
# Words that get glued to the front of a sign. DZ in capitals is a common unit.
_NOT_OF_A_UNIT = re.compile(
    r"(?<![^\W_])(?:(?:(?i:nr|znak|sygn|spraw[ay]|dnia|data|l\.?dz)|[Aa]kt|[Dd]ot|dn|dz|poz)\b"
    r"|[^\W_]{5,12}(?= [-–]|[-–] )|[^\W_][a-ząćęłńóśźż]{4,11}(?=[.–-]))"
)
_OTHER_JOINTS = re.compile(r"[/-](?=\d)|(?<=\d) (?=\d)")


@dataclass(frozen=True, slots=True)
class Sign:
    unit: str
    class_symbol: str
    # The number in the list of cases, then the numbers within its sub-files (podteczki).
    numbers: tuple[int, ...]
    year: int

    def __str__(self) -> str:
        return ".".join(map(str, (self.unit, self.class_symbol, *self.numbers, self.year)))

    @property
    def parent(self) -> "Sign | None":
        """The sign without its last number, which may count letters rather than cases."""
        return replace(self, numbers=self.numbers[:-1]) if len(self.numbers) > 1 else None


def parse_sign(text: str) -> Sign | None:
    """The sign, if the whole text is one. A clerk's initials and a letter's number are no part of it."""
    match = _WHOLE_SIGN.fullmatch(" ".join(compose(text).split()))
    # "Protokół 12.05.2026" is a name with a date.
    if not match or match["last"] or (len(match["symbol"]) < 3 and match.string[match.end("unit")] != "."):
        return None
    sign = _sign(match["unit"], match)
    # Written out, such a number would be read as the year.
    return None if any(re.fullmatch(_YEAR, str(number)) for number in sign.numbers[1:]) else sign


def parse_loose_sign(text: str) -> Sign | None:
    """Also with slashes, hyphens or spaces in place of its dots."""
    return parse_sign(text) or _with_other_joints(text)


def sign_key(text: str) -> str:
    """One key however a sign is spaced, cased or accented. Any other name of a case gets a key too."""
    if sign := parse_loose_sign(text):
        return fold(str(replace(sign, unit="".join(_UNIT_PART.findall(sign.unit)))))
    return "".join(fold(text).split())


def find_signs(text: str) -> Iterator[tuple[Sign, int, int]]:
    """Each sign with its span. A range such as IG.6845.34-38.2026 gives every case in it."""
    for match in _NUMBERS_IN_TEXT.finditer(text):
        if unit := _unit_before(text, match):
            first = _sign(text[slice(*unit)], match)
            *group, number = first.numbers
            last = int(match["last"] or number)
            for each in range(number, last + 1) if 0 <= last - number < _LONGEST_RANGE else (number,):
                yield replace(first, numbers=(*group, each)), unit[0], match.end()


def _with_other_joints(text: str) -> Sign | None:
    """GN/6840/12/2027, as a citizen may copy it."""
    sign = None if re.search(r"\d\.\d", text) else parse_sign(_OTHER_JOINTS.sub(".", text))
    return sign if sign and len(sign.class_symbol) > 2 and text.rstrip().endswith(str(sign.year)) else None


def _sign(unit: str, match: re.Match[str]) -> Sign:
    unit = re.sub(r" ?([-./]) ?| ", lambda joint: joint[1] or "-", unit.replace("–", "-"))
    numbers = tuple(map(int, re.findall(r"\d+", match["numbers"])))
    return Sign(
        unit.upper() if unit.islower() else unit, match["symbol"], numbers, int(match["year"].replace("O", "0"))
    )


def _unit_before(text: str, numbers: re.Match[str]) -> tuple[int, int] | None:
    edge = numbers.start()
    found = _UNIT_BACKWARDS.match(text[max(0, edge - _LONGEST_UNIT) : edge][::-1])
    if not found:
        return None
    start, end = edge - found.end("unit"), edge - found.start("unit")
    is_tight = found["gap"] == "." and " " not in numbers[0]
    # Short classes look like the day of a date.
    if len(numbers["symbol"]) < 3 and not is_tight:
        return None
    is_typed_small = is_tight and text[start:end].islower() and len(numbers["symbol"]) > 2
    if text[start:end] == "NR":
        return (start, end) if "." in found["gap"] else None
    for word in _NOT_OF_A_UNIT.finditer(text, start, end):
        start = word.end()
    for part in _UNIT_PART.finditer(text, start, end):
        if part[0][0].isupper() or (is_typed_small and part[0][0].isalpha()):
            is_a_word = part.end() == end and "." not in found["gap"] and not _is_abbreviation(part[0])
            return None if is_a_word else (part.start(), end)
    return None


def _is_abbreviation(word: str) -> bool:
    return len(word) <= 6 and sum(map(str.isupper, word)) >= 2
