"""Who wrote a letter. The sender's name stands above the addressee's, or else in the signature."""

import re
from collections.abc import Iterator

from mtc.text.dates import FoundDate
from mtc.text.heading.layout import CAPITAL, KIND, SMALL, prose_start
from mtc.text.references import Reference

_LONGEST = 120
_NAME = rf"{CAPITAL}[^\W\d_]{{1,24}}+(?:-{CAPITAL}[^\W\d_]{{1,24}}+)?"

_LABEL = re.compile(
    r"^[ \t]{0,80}+(?i:od|from|nadawca|wnioskodaw(?:ca|czyni)|sprzedawca|wystawca|imię i nazwisko(?: wnioskodawcy)?)"
    r"(?: ?:|[\t,;])\s{0,20}(?P<name>.{3,200})",
    re.MULTILINE,
)
_VERB = r"(?i:ogłasza|informuje|zawiadamia|podaje|działając|zaprasza|stosownie|zgodnie)\b"
_AUTHORITY = r"(?i:wójt|burmistrz|prezydent|starosta|wojewoda|marszałek|urząd|starostwo|rada)\b"
_ADDRESSEE = r"(?:Do\b:?|DO\b:?|To:|Adresat\w?:?|Odbiorca:?|Nabywca:?|Sz\. ?P\w*\.?|Szanown\w+|Pan\b|Pani\b|Państwo\b)"
_BODY = re.compile(
    r"(?i)\b(?:urząd|wójt|burmistrz|prezydent|starost|wojewod|marszał|gmin|miast|powiat|rad[ay]\b|zarząd|dyrek|inspekt"
    r"|sąd\b|komend|komornik|kancelari|spółk|spółdz|stowarzysz|fundacj|wspólnot|zakład|przedsięb|biuro|firma|szkoł"
    r"|parafi|kolegium|państwow|ministe|agencj|nadleśn|pracowni|sp\. ?[zjk]|s\.a\.|s\.c\.|ltd|inc\b|council|department)"
)
_DEGREES = re.compile(r"^(?:(?:mgr|inż|dr|hab|prof|arch|lek|adw|ks|r\. ?pr)\.? )+")
_PERSON = re.compile(rf"(?:{_NAME}|{CAPITAL}\.)(?: (?:i )?{_NAME}){{1,2}}")
_PLACE = (
    rf"(?:(?:Now|Star|Biał|Zielon|Jeleni|Kamienn|Dąbrow)[aye] )?{_NAME}"
    r"(?: (?:\w{2,20}(?:[sc]ki|[sc]kie|[sc]ka)|Wielk\w+|Mał[aey]|Gór\w+|Doln\w+|Wlkp\.|nad \w+))?"
)
_DATELINE_PLACE = re.compile(rf"(?<![\w-]){_PLACE}(?: ?,)?(?: (?i:dnia|dn\.?):?)? *$")
# What ends a name when columns, or whole lines, have run together.
_CONTACT = r"(?i:(?:ul|al|pl|os|woj|zam|www)\.|(?:tel|e-?mail|nip|regon|pesel|krs|znak|nasz znak|data|załącznik)\b)"
_BREAK = re.compile(
    rf"\t| {{3,}}|[|•<(_…]|\.{{3}}|(?<!\w)(?={_CONTACT}|{_VERB}|(?i:rynek) |z dnia|\d\d ?[-–] ?\d{{3}})"
    rf"|(?<=\S) (?={_AUTHORITY}|{_ADDRESSEE})"
)
_NOT_A_NAME = re.compile(rf"{_CONTACT}|(?i:strona|wpłynęło|dotyczy|dzień|z|rynek|rzeczpospolita)\b")
_SPEAKER = re.compile(rf"(?=[WBPSM]){_AUTHORITY}(?: (?:i |nad )?{_NAME}){{1,4}}(?=,?\s+{_VERB})")
_OFFICES = {"wójta": "Wójt", "burmistrza": "Burmistrz", "prezydenta": "Prezydent", "starosty": "Starosta"}
_ON_BEHALF = re.compile(
    rf"(?i:z up(?:\.|oważnienia)\s{{0,3}}(?P<office>{'|'.join(_OFFICES)}))"
    rf"(?P<of> (?i:miasta i gminy|gminy|miasta) (?!(?i:zastępca|naczelnik|kierownik|sekretarz|wice)){_NAME})?"
)
_FAREWELL = re.compile(
    r"(?i:z poważaniem|z wyrazami szacunku|pozdrawiam(?: serdecznie)?|sincerely|regards|faithfully)[\s,.]*"
)


def find_sender(text: str, day: FoundDate | None, sign: Reference | None) -> str | None:
    signer = _signer(text)
    if name := _labelled(text, has_sign=sign is not None):
        return name[:_LONGEST]
    header = text[: _header_end(text)]
    for start, name in _parties(header, day, sign):
        is_authority = re.match(_AUTHORITY, name)
        below_dateline = day is not None and day.end <= start
        if sign and sign.end <= start and not name.isupper():
            break
        if is_authority and below_dateline and not sign and signer:
            break
        return name[:_LONGEST]
    speaker = _SPEAKER.search(text)
    return speaker[0] if speaker else signer


def _labelled(text: str, has_sign: bool) -> str | None:
    label = _LABEL.search(text)
    # In an office's own letter, the applicant is a party.
    if not label or (has_sign and label[0].lstrip().lower().startswith(("wnioskodaw", "imię"))):
        return None
    name = _BREAK.split(label["name"])[0].strip(' ,"')
    # "Od:" also opens a period.
    return None if name[:1].isdigit() else name


def _header_end(text: str) -> int:
    end = min(prose_start(text), 800)
    kind = KIND.search(text, 0, end + 40)
    if kind and kind.start() < end:
        return kind.start()
    # The line that runs into prose is prose too, unless it is the only one.
    return end if "\n" not in text[:end] or end == len(text) else text.rfind("\n", 0, end)


def _parties(header: str, day: FoundDate | None, sign: Reference | None) -> Iterator[tuple[int, str]]:
    """The names that stand above the addressee's, with their positions."""
    if day and day.start < len(header):
        place = _DATELINE_PLACE.search(header, max(0, day.start - 60), day.start)
        year_mark = re.compile(r" ?(?:roku|r\b\.?)?").match(header, day.end)
        header = _blanked(header, place.start() if place else day.start, year_mark.end() if year_mark else day.end)
    if sign:
        header = _blanked(header, sign.start, sign.end)
    lines = list(re.finditer(r"[^\n]+", header))
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        for cell in map(_tidy, _BREAK.split(line[0])):
            if re.match(_ADDRESSEE, cell):
                return
            rest = _tidy(_BREAK.split(following[0].strip())[0]) if following else ""
            name = f"{cell} {rest}" if cell and _completes(cell, rest) else cell
            # One word is a name only with an address below it.
            is_brand = name.isalpha() and name[0].isupper() and following and "ul." in following[0][:4]
            if is_brand or _is_name(name):
                yield line.start() + max(0, line[0].find(cell)), name


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "\t" * len(text[start:end]) + text[end:]


def _tidy(cell: str) -> str:
    return _DEGREES.sub("", " ".join(cell.split()).strip(" ,;:–-"))


def _is_name(cell: str) -> bool:
    if (
        _NOT_A_NAME.match(cell)
        or not 0 < cell.count(" ") < 12
        or ":" in cell
        or not re.match(rf"[„\"]?{CAPITAL}", cell)
    ):
        return False
    return bool(
        _BODY.search(cell) or _PERSON.fullmatch(cell) or re.fullmatch(rf"(?:{CAPITAL}\S* ){{2,5}}{_NAME}", cell)
    )


def _completes(name: str, rest: str) -> bool:
    """A long name goes on in the next line: "Samorządowe Kolegium Odwoławcze" and "w Płocku"."""
    if re.fullmatch(_AUTHORITY, name):
        return bool(re.match(CAPITAL, rest))
    goes_on = re.match(rf"(?:w|we|W|WE|i) {CAPITAL}|I {CAPITAL}{{2}}|(?i:sp\. ?z|ochrony|sanitarny|nadzoru)", rest)
    return bool(goes_on and (_BODY.search(name) or _BODY.search(rest)) and not re.search(rf" {SMALL}{{4}}", rest))


def _signer(text: str) -> str | None:
    if behalf := _ON_BEHALF.search(text):
        return _OFFICES[behalf["office"].lower()] + (behalf["of"] or "").title().replace(" I ", " i ")
    farewell = _FAREWELL.search(text)
    lines = text[farewell.end() :].split("\n")[:3] if farewell else text.rsplit("\n", 1)[1:]
    names = (_tidy(re.sub(r"^\s*[(/][-–][)/]", "", line)) for line in lines)
    return next((name for name in names if _PERSON.fullmatch(name) and _is_name(name)), None)
