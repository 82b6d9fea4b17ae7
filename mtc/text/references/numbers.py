"""Numbers that others issue: tenders, court files, tax numbers, invoices and signs in older styles."""

import re
from collections.abc import Iterator

from mtc.text.references.reference import Reference

# The version after the number changes with each amendment. One that ends in /P is a year's plan, not a tender.
_BULLETIN = re.compile(r"bzp(?<=(20\d\d)/bzp)\s?(\d{8})(?:/\d\d)?+(?!/p|\d)")
_OTHER_TENDERS = (
    re.compile(r"(?P<value>ocds-[a-z0-9]{6}-[0-9a-f]{8}(?:-\s?[0-9a-f]{4}){3}-\s?[0-9a-f]{12})"),
    re.compile(r"\b(?P<value>\d{6,9}-n-20\d\d|20\d\d/s \d{3}-\d{6})\b"),
)
_REPERTORIES = (
    "SA|SAB|SO|OSK|OZ|OW|GSK|GZ|FSK|FZ|C|Ca|Cz|Co|Cgg|Cupr|ACa|ACz|AGa|CSK|CSKP|CZP|Ns|Nsm|Nc|Nkd|RC|RNs|K|Ka|Kp|Ko|Kz"
    "|AKa|W|P|Pa|U|Ua|AUa|GC|Ga|Gz|GCo|GNc|GU|GUp|GRp|Ds"
)
_COURT = re.compile(
    rf"[IVXKG](?<!\w.)(?:(?<=[IVX])[IVX]{{0,4}}\s(?:{_REPERTORIES})(?: ?/ ?[A-ZŁ][a-zł]{{1,2}})?\.?"
    r"|(?<=K)(?:IO|mp?|M)|(?<=G)Km)"
    r"\s?\d{1,6} ?/ ?(?:20)?\d\d(?![\d/])"
)
_NIP = re.compile(r"nip(?<![a-z]nip)[a-z\s.:)-]{0,16}?(?P<digits>\d(?:[ –-]{0,3}\d){9})(?!\d)")
_NIP_WEIGHTS = (6, 5, 7, 2, 3, 4, 5, 6, 7)
_INVOICE = re.compile(
    r"faktur[a-z]{0,3}(?:\s(?:vat|koryguj[a-z]{3,5}|pro ?forma|zaliczkow[a-z]{1,2}|koncow[a-z]{1,2}|sprzedazy))*+"
    r"[\s:]{1,3}(?:(?:o )?(?:nr|numer(?:ze)?)[\s.:]{0,3})?"
    r"(?P<number>(?:f[a-z]{0,2} )?[a-z0-9]{1,20}+(?:[/_-][a-z0-9]{1,20}+){0,6})(?![.,]\d)"
)
_ENGLISH_INVOICE = re.compile(
    r"invoice (?:no\.?|number|#)[\s:]{0,2}(?P<number>[a-z0-9]{1,20}+(?:[/_-][a-z0-9]{1,20}+){0,6})"
)
_BARE_INVOICE = re.compile(r"f(?<![\w/-]f)(?:vs?|a|s|vat)[/ -]\d{1,8}(?:/[a-z0-9]{1,8}){1,4}")

_SIGN_CUE = re.compile(
    r"(?:znak(?:iem|u)?(?: sprawy| pisma)?|sygn(?:\.|atur[ayze]{1,2})(?: akt)?|l\. ?dz\.?"
    r"|n(?:r|umer) (?:sprawy|referencyjny|pisma)"
    r"|(?:decyzj|pism|postanowieni|pozwoleni|zezwoleni|umow)[a-z]{1,2}(?: nr| numer)?|ref(?:erence)?\b\.?)[\s:.]{1,3}"
    r"(?P<sign>[a-z0-9]{1,12}+(?:(?:[./_]|- ?)[a-z0-9]{1,12}+){2,7})"
)
# Before 2011: unit, class, number and year, with slashes or hyphens.
_LEGACY_NUMBERS = re.compile(
    r"[./-] ?\d{3,4}[/-](?:[A-Z]{1,3}/)?\d{1,5}(?:/|-(?=20\d\d))(?:19|20)?\d\d(?:/20\d\d)?(?![\d/])"
)
_LEGACY_UNIT = re.compile(
    r"(?<![\w/.-])(?![IVXLC]+\Z|SCHE\Z)[A-ZŁŚŻ][^\W\d_]{0,5}(?:[.-][A-Z]{1,4}){0,2}(?<=[A-ZŁŚŻ])\Z"
)


def find_tenders(text: str, folded: str) -> Iterator[Reference]:
    for match in _BULLETIN.finditer(folded):
        yield Reference("tender", f"{match[1]}/BZP {match[2]}", match.start(1), match.end())
    for pattern, hints in zip(_OTHER_TENDERS, (("ocds-",), ("-n-20", "/s ")), strict=True):
        if any(hint in folded for hint in hints):
            for match in pattern.finditer(folded):
                yield Reference("tender", re.sub(r"-\s", "-", text[slice(*match.span())]), *match.span())


def find_court_files(text: str, folded: str) -> Iterator[Reference]:
    for match in _COURT.finditer(text):
        value = re.sub(r" ?/ ?(?:20(?=\d\d$))?", "/", " ".join(match[0].replace(".", " ").split()))
        yield Reference("court", value, *match.span())


def find_tax_numbers(text: str, folded: str) -> Iterator[Reference]:
    for match in _NIP.finditer(folded):
        *digits, check = map(int, filter(str.isdigit, match["digits"]))
        if (
            any(digits)
            and sum(digit * weight for digit, weight in zip(digits, _NIP_WEIGHTS, strict=True)) % 11 == check
        ):
            yield Reference("nip", "".join(map(str, (*digits, check))), *match.span("digits"))


def find_invoices(text: str, folded: str) -> Iterator[Reference]:
    spans = [match.span("number") for pattern in (_INVOICE, _ENGLISH_INVOICE) for match in pattern.finditer(folded)]
    for start, end in spans + [match.span() for match in _BARE_INVOICE.finditer(folded)]:
        number = text[start:end]
        if len(number) > 3 and any(map(str.isdigit, number)):
            yield Reference("invoice", number.upper(), start, end)


def find_other_signs(text: str, folded: str) -> Iterator[Reference]:
    """Signs that follow no rule of ours: those after a word such as "znak", and those in the older style."""
    spans = [match.span("sign") for match in _SIGN_CUE.finditer(folded) if _is_more_than_a_date(match["sign"])]
    for numbers in _LEGACY_NUMBERS.finditer(text):
        if unit := _LEGACY_UNIT.search(text, max(0, numbers.start() - 16), numbers.start()):
            spans.append((unit.start(), numbers.end()))
    for start, end in spans:
        yield Reference("other_sign", text[start:end].replace(" ", ""), start, end)


def _is_more_than_a_date(sign: str) -> bool:
    return sum(map(str.isdigit, sign)) >= 3 and not re.fullmatch(
        r"(?:\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d\d-\d\d)r?", sign
    )
