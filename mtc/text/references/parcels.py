"""Parcel numbers: after the word "działka", alone or in a list, and within cadastral identifiers."""

import re
from collections.abc import Iterator

from mtc.text.references.reference import Reference

_QUALIFIER = (
    r"(?:nr|numer[a-z]{0,3}|o|jako|ew[a-z]{0,12}|geod[a-z]{0,9}|grunt[a-z]{0,6}|oznacz[a-z]{0,6}|w ewidencji"
    r"|i budynkow|budowlan[a-z]{1,3}|(?:roln|gminn)[a-z]{1,3}"
    r"|drogow[a-z]{1,3}|(?:nie)?zabudowan[a-z]{1,3}|sasiedni[a-z]{0,2})"
)
_CUE = re.compile(
    rf"(?:dz(?<![a-z0-9.]dz)(?<!l\. dz)(?:ial(?:k(?:a|i|e|ach|ami|om)|ce|ek)(?![a-z])|\.|(?= nr))|parcel[a-z]{{0,3}})"
    rf"(?:[\s.,:•]{{0,4}}{_QUALIFIER}(?![a-z])){{0,8}}"
    # A full stop after a whole word ends the sentence, and the number then opens the next point of a list.
    r"(?:(?<![aeiumhy])\.)?[\s:•–-]{0,4}(?:a\) )?(?=\d)"
)
# Not an area, a price, a date or an item of a numbered list.
_NUMBER = re.compile(
    r"(?P<number>[1-9]\d{0,4}+(?: ?/ ?\d{1,4}+)?+)"
    r"(?![\d/]|[.,]\d{1,4}+(?![/,])|\s\d{3}[ ,]\d|\s?(?:m2|m²|m|mkw|ha|ar|arow|zl|r|roku|czesci|szt)\b|\s?%|-\d{3}\b)"
)
_AREA = r"o (?:lacznej )?pow[a-z.]{0,9}\s?\d[\d ,.]{0,12}(?:ha|m ?[2²?]?)"
_NEXT = re.compile(
    rf"(?:\s?\([^()]{{1,40}}\))?(?:,?\s{_AREA})?(?:\s?[,;]\s?|,?\s(?:i|oraz)\s)(?:nr\.?\s?(?:ewid\.\s?)?)?(?=\d)"
)
_CADASTRAL = re.compile(r"_(?<=\b\d{6}_)\d\.\d{4}\.(?:ar_\d{1,3}\.)?(?P<number>\d{1,5}(?:/\d{1,4})?)")


def find_parcels(text: str, folded: str) -> Iterator[Reference]:
    for cue in _CUE.finditer(folded):
        position: int | None = cue.end()
        while position and (number := _NUMBER.match(folded, position)):
            yield Reference("parcel", number["number"].replace(" ", ""), *number.span())
            following = _NEXT.match(folded, number.end())
            position = following.end() if following else None
    for match in _CADASTRAL.finditer(folded):
        start = match.start() - 6
        yield Reference("parcel", text[start : match.end()].upper(), start, match.end())
        # Other letters of the case will give the number alone.
        yield Reference("parcel", match["number"], *match.span("number"))
