"""Addresses of buildings, and flats as references of their own: two flats of one building are two cases."""

import re
from collections.abc import Iterator

from mtc.text.folding import fold
from mtc.text.references.reference import Reference

_CAPITAL = "A-ZĄĆĘŁŃÓŚŹŻ"
_WORD = rf"[{_CAPITAL}][^\W\d_]{{1,24}}+(?:[-'’][^\W\d_]{{1,24}}+)?"
_RANKS = "ks|gen|św|im|prof|marsz|kard|kpt|por|ppor|hetm|boh|płk|mjr|bp|abp|dr|de"
_TITLE = rf"(?:[{_CAPITAL}][a-zł]{{0,2}}\.|(?i:{_RANKS})\b\.?)"
_NOT_A_NAME = r"(?!(?i:nr|tel|nip|regon|kw|lokal|działka|dz|obręb|pok|pokój|dnia|w|pesel)\b)"
_NAME = (
    r"(?:\d{1,4}(?:-?e?go|-lecia|\.)?\s?(?=\D))?"
    rf"(?:{_TITLE}\s?|3(?:-go)? (?=Maja)|{_NOT_A_NAME}{_WORD}\s(?:(?:z|ze|i|na|pod)\s)?){{0,4}}"
    rf"{_NOT_A_NAME}{_WORD}(?:(?<=\b\w\w)\.)?"
)
_HOUSE = (
    r"(?P<house>[1-9]\d{0,2}+(?:[A-Za-z]\b| [A-Ha-h](?=\s?[/,]|\.|$| m\b| lok))?)"
    r"(?![^\W\d_]{2}|\d|[.,:]\d\d(?!-\d{3})|-\d{3}\b)"
)
_FLAT = r"(?:(?: ?/ ?|,? ?(?:m|M|lok|Lok)\.? ?(?:nr )?)(?P<flat>[1-9]\d{0,2}+[A-Za-z]?)(?![\w/]))?"
_NUMBERS = rf"\s{{1,2}}(?:(?:nr|Nr|numer)\.?\s?)?{_HOUSE}{_FLAT}"

_STREET_CUE = re.compile(
    r"[uapor](?<![\w.@/].)(?:(?<=u)l(?:ic[ayei])?|(?<=a)l(?:e[ji][aei]?)?|(?<=p)l(?:acu?)?|(?<=o)s(?:iedl[eua])?"
    r"|(?<=r)yn(?:ek|ku))(?![a-z])\.?\s{0,2}"
)
_PREFIXES = {"u": "ul.", "a": "al.", "p": "pl.", "o": "os.", "r": "Rynek"}
_STREET = re.compile(rf"(?P<name>{_NAME}|(?<=ul\. )[^\W\d_]{{4,24}}){_NUMBERS}")
_MARKET_SQUARE = re.compile(rf"(?P<name>{_WORD})?\s?(?:nr )?{_HOUSE}{_FLAT}")
# A village has no streets, and many people leave "ul." out. The postcode shows that it is an address.
_POSTCODE = re.compile(rf"-(?<=[\s,]\d\d-)\d{{3}} [{_CAPITAL}]")
_BEFORE_POSTCODE = re.compile(rf"\b{_NOT_A_NAME}(?P<name>{_WORD}(?: {_WORD})?) {_HOUSE}{_FLAT}[\s,]{{1,3}}\Z")

_FLAT_IN_WORDS = re.compile(
    r"(?:lok(?:al(?:u|em|ow[a-z]{1,2})?|\.)|mieszkani(?:a|e|u|em))"
    r"(?:[\s()]{1,3}(?:(?:nie)?mieszk|uzytk|uslug|handl|socjal|komunal|oznacz)[a-z]{0,8}\.?){0,3}[\s():,–-]{1,3}"
    r"(?:(?:o |pod |jako )?(?:nr|numer[a-z]{0,2})[\s.:]{0,3}(?:porzadkowym )?|(?<=lok\. )|(?<=lokal ))"
    r"(?P<flat>(?:u-?)?[1-9]\d{0,2}+[a-z]?)(?!\w|[.,]\d|\s?m\b|\s?m[2²])"
)
_ADJECTIVE = re.compile(r"(?<=[kg])iej$|ej$")
# These streets are named after women, so their names do not change with "przy".
_SURNAMES = frozenset({"konopnickiej", "orzeszkowej", "sklodowskiej", "zapolskiej", "nalkowskiej", "dabrowskiej"})


def find_addresses(text: str, folded: str) -> Iterator[Reference]:
    taken: set[int] = set()
    for start, prefix, match in _streets(text, folded):
        # "ul. Plac Wolności 1, 00-001" is found three times.
        if match.start("house") not in taken:
            taken.add(match.start("house"))
            value = " ".join(filter(None, (prefix, _street_name(match["name"] or ""), _house(match))))
            yield Reference("address", value, start, match.end("house"))
            if match["flat"]:
                yield Reference("flat", match["flat"].lower(), *match.span("flat"))
    for match in _FLAT_IN_WORDS.finditer(folded):
        yield Reference("flat", match["flat"].replace("-", ""), *match.span("flat"))


def _streets(text: str, folded: str) -> Iterator[tuple[int, str, re.Match[str]]]:
    for cue in _STREET_CUE.finditer(folded):
        is_square = cue[0].startswith("r")
        if is_square and text[cue.start()].islower():
            continue
        if match := (_MARKET_SQUARE if is_square else _STREET).match(text, cue.end()):
            yield cue.start(), _PREFIXES[cue[0][0]], match
    for postcode in _POSTCODE.finditer(text):
        edge = postcode.start() - 2
        if match := _BEFORE_POSTCODE.search(text, max(0, edge - 50), edge):
            yield match.start(), "", match


def _street_name(written: str) -> str:
    name = " ".join(written.split())
    if name.isupper() or name.islower():
        name = " ".join(word if re.fullmatch("[IVX]+", word) else word.title() for word in name.split())
    return _ADJECTIVE.sub("a", name) if name.isalpha() and fold(name) not in _SURNAMES else name


def _house(match: re.Match[str]) -> str:
    return match["house"].replace(" ", "").lower()
