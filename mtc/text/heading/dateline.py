"""The letter's own date and sign."""

import re

from mtc.text.dates import FoundDate, find_dates
from mtc.text.folding import fold
from mtc.text.heading.layout import CAPITAL, KIND, line_after, line_before, prose_start
from mtc.text.references import Reference, find_references

_DATE_LABEL = re.compile(
    r"\b(?:data(?: (?:pisma|wystawienia|sporzadzenia|dokumentu|wydania))?|date|sent|wyslano)\s*[:\t]\s*$"
    r"|^\s*data[\s,;]+$"
)
_PLACE = re.compile(rf"{CAPITAL}[^\W\d_]+\.?(?: ?,|,? (?i:dnia|dn\.?):?)\s*$")
_NOT_OWN_DATE = re.compile(
    r"\b(?:(?:z|ze|od|do|w|na|po)(?: dni[aue]m?| dzien| dn\.?)?|ur\.|of|on|by|dated|until"
    r"|(?:wplyn|wplyw|wywiesz|zdjet|otrzyma|urodz|termin|odebra)\w*(?: \w+){0,3}[ ,:]*(?:dnia|dn\.?)?)[\s:]*$"
)
_LEGAL_BASIS = re.compile(r"podstawie|zgodnie|ustaw|rozporzadz|odpowied|nawiaz|dotyczy|decyzji|pism[oa] ")
_MADE_ON = re.compile(r"\b(?:sporzadzon|zawart|spisan|wystawion)[aoy] (?:w dniu|dnia)\s$")

_SIGN_LABEL = re.compile(
    r"(?:nasz znak|our ref(?:erence)?|(?:^|\s\s|\d|r\.)\s*(?:znak|sygn(?:atura)?\.?|l\. ?dz\.?|n(?:r|umer))"
    r"(?: sprawy| pisma| akt| dokumentu| referencyjny)?)[\s:.]*$"
)
_QUOTING = re.compile(
    r"\b(?:wasz|panstwa|your|dot(?:yczy|\.)|temat|subject|odpowied|nawiaz|w sprawie|do sprawy|z dnia|na pismo"
    r"|decyzji|postanowienia|wezwani[ae] |pism[oa] (?:nr|znak))"
)


def own_date(text: str) -> FoundDate | None:
    ranked = [(rank, found) for found in find_dates(text) if (rank := _rank_as_own(text, found))]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _rank_as_own(text: str, found: FoundDate) -> int:
    """2 for a dateline, 1 for what may be one or dates an act in its heading, 0 for a date that is only mentioned.

    In the heading, one with a place or a label gets 3: a bare date above it may be a print-out's.
    """
    before, in_heading = line_before(text, found.start), found.start < prose_start(text)
    folded = fold(text[max(0, found.start - 50) : found.start])
    if _DATE_LABEL.search(fold(before)):
        return 3 if in_heading else 2
    if _NOT_OWN_DATE.search(folded):
        return 1 if _MADE_ON.search(folded) or _follows_heading(text, found.start) else 0
    has_place = _PLACE.search(before[-40:])
    ends_its_line = len(line_after(text, found.end).strip()) <= len("roku.")
    if in_heading:
        return 3 if has_place else 2
    if has_place and ends_its_line:
        return 2
    return 1 if has_place or (ends_its_line and len(before.split()) <= 2) else 0


def _follows_heading(text: str, position: int) -> bool:
    kind = KIND.search(text, 0, position)
    if not kind or position - kind.end() > 150 or not fold(text[:position]).rstrip().endswith("z dnia"):
        return False
    return kind.start() <= prose_start(text) and not _LEGAL_BASIS.search(fold(text[kind.start() + 1 : position]))


def own_sign(text: str) -> Reference | None:
    header_end = prose_start(text)
    for found in find_references(text):
        if found.kind not in ("sign", "other_sign", "court"):
            continue
        before = fold(line_before(text, found.start))
        if re.search(r"nasz znak[\s:.]*$", before):
            return found
        if _QUOTING.search(before) or _continues_a_sentence(text, found.start - len(before)):
            continue
        stands_alone = not before.strip() and len(line_after(text, found.end).strip()) <= len(".ABC.12")
        if found.start < header_end or stands_alone or (_SIGN_LABEL.search(before) and len(before.split()) <= 3):
            return found
    return None


def _continues_a_sentence(text: str, line_start: int) -> bool:
    previous = line_before(text, max(0, line_start - 1)).strip()
    return prose_start(previous) < len(previous) and not re.search(r"(?<!\br)(?<!\bnr)\.$", previous)
