"""Reads the XML that describes a document or a case in an archival package, in schema 1.7 or 2.0."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo

from lxml import etree

from mtc.errors import InputError
from mtc.intake.readers.markup import Element, find_all, local_name, parse_xml, text_at
from mtc.store.tables import Direction
from mtc.text.dates import parse_date
from mtc.text.folding import fold
from mtc.text.signs import parse_sign

# Kinds of identifier and group. The law names the first; the others keep what a package of ours would lose.
CASE_SIGN = "znak sprawy"
CLASS = "symbol JRWA"
FILE_NAME = "nazwa pliku"
SENDER_SIGN = "znak nadawcy"
ORIGIN = "mtc"
STILL_OPEN = "w toku"
NOTE = "notatka"
UNIT = "komórka"

_RECEIVED = ("otrzymany", "uzyskany", "datarejestracji")
_CREATED = ("stworzony", "utworzony")
_CLASS_KINDS = re.compile("jrwa|wykaz|klas")
_EARLIEST_YEAR = 1800


def plain(text: str | None) -> str:
    """Systems differ in the case, spacing and accents of the schema's own words."""
    return "".join(fold(text or "").split())


@dataclass(frozen=True, slots=True)
class Group:
    kind: str
    code: str
    title: str | None


@dataclass(frozen=True, slots=True)
class Description:
    identifiers: dict[str, str]
    groups: list[Group]
    # The kind of each relation, and the identifier that it points at.
    relations: list[tuple[str, str]]
    dates: dict[str, datetime]
    title: str | None
    sender: str | None
    kind: str
    unit: str | None
    archival_category: str | None
    closed_on: date | None

    def identifier(self, kind: str) -> str | None:
        return self.identifiers.get(plain(kind))

    @property
    def signs(self) -> list[str]:
        grouped = [group.code for group in self.groups if group.kind in (plain(CASE_SIGN), "sprawa")]
        return list(dict.fromkeys(grouped))

    @property
    def jrwa_class(self) -> Group | None:
        return next((group for group in self.groups if _CLASS_KINDS.search(group.kind)), None)

    @property
    def moment(self) -> datetime | None:
        """When it joined the office's records, which orders a case's history."""
        return self._first(*_RECEIVED, "wyslany", *_CREATED, *self.dates)

    @property
    def letter_date(self) -> date | None:
        created = _CREATED if self._first(*_RECEIVED, "wyslany") else ()
        moment = self._first("datanapismie", *created)
        return moment.date() if moment else None

    @property
    def direction(self) -> Direction:
        if self._first(*_RECEIVED):
            return Direction.INCOMING
        if self.kind in (NOTE, "dekretacja", "adnotacja") or any(
            kind == "jestdekretacja" for kind, _ in self.relations
        ):
            return Direction.NOTE
        return Direction.OUTGOING if "wyslany" in self.dates else Direction.INCOMING

    def _first(self, *kinds: str) -> datetime | None:
        return next((self.dates[kind] for kind in kinds if kind in self.dates), None)


def read_description(data: bytes, name: str, zone: tzinfo) -> Description:
    try:
        root = parse_xml(data)
    except etree.XMLSyntaxError as error:
        raise InputError("{name} is not valid XML: {why}.", name=name, why=str(error.msg)) from None
    if local_name(root) != "dokument":
        raise InputError("{name} does not describe a document or a case.", name=name)
    dates, end = _dates(root, name, zone)
    is_open = plain(text_at(root, "status/rodzaj")) in (plain(STILL_OPEN), "otwarta", "niezakonczona", "wtrakcie")
    return Description(
        identifiers={
            plain(text_at(node, "typ", "typIdentyfikatora")): value
            for node in find_all(root, "identyfikator")
            if (value := _value(node, "wartosc", "wartoscId"))
        },
        groups=[
            Group(plain(text_at(node, "typ", "typGrupy")), code, _value(node, "opis"))
            for node in find_all(root, "grupowanie")
            if (code := _value(node, "kod", "kodGrupy"))
        ],
        relations=[
            (plain(text_at(node, "typ", "typRelacji")), target)
            for node in find_all(root, "relacja")
            if (target := _value(node, "identyfikator/wartosc", "identyfikator/wartoscId"))
        ],
        dates=dates,
        title=_value(root, "tytul/oryginalny"),
        sender=_party(root, "nadawca") or _party(root, "tworca"),
        kind=plain(text_at(root, "typ/rodzaj")),
        unit=next((_value(node, "wartosc") for node in find_all(root, "tematyka/inne") if _names_unit(node)), None),
        archival_category=_value(root, "kwalifikacja/kategoria"),
        closed_on=end.date() if end and not is_open else None,
    )


def class_in_sign(sign: str) -> str | None:
    # Tax and customs offices put their number before the unit: 0401-IEW.4253.12.2020.
    parsed = parse_sign(sign) or parse_sign(re.sub(r"^\d+[-.]?", "", sign))
    return parsed.class_symbol if parsed else None


def _names_unit(node: Element) -> bool:
    return plain(text_at(node, "klucz")) == plain(UNIT)


def _value(node: Element, *paths: str) -> str | None:
    """Where the schema demands a value and a system has none, it writes a dash."""
    value = text_at(node, *paths)
    return None if value == "-" else value


def _party(root: Element, role: str) -> str | None:
    for party in find_all(root, f"{role}/podmiot"):
        person = " ".join(filter(None, (_value(party, "osoba/imie"), _value(party, "osoba/nazwisko"))))
        if name := _value(party, "instytucja/nazwa") or person:
            return name
    return None


def _dates(root: Element, name: str, zone: tzinfo) -> tuple[dict[str, datetime], datetime | None]:
    """The dates by kind, a range giving its start; and the end of the extreme dates, which closes a case."""
    dates, end = {}, None
    for node in find_all(root, "data"):
        kind = plain(text_at(node, "typ", "typDaty", "zakresDat"))
        start = _moment(_value(node, "czas", "od", "czasOd"), name, zone)
        if start and kind != "dostepnypo":
            dates[kind] = start
        if kind == "datyskrajne":
            end = _moment(_value(node, "do", "czasDo"), name, zone)
    return dates, end


def _moment(text: str | None, name: str, zone: tzinfo) -> datetime | None:
    if not text:
        return None
    # The schema allows a year or a month alone, and a zone after a bare date.
    if short := re.fullmatch(r"(\d{4})(-\d\d)?(-\d\d)?(?:Z|[+-]\d\d:\d\d)?", text):
        text = short[1] + (short[2] or "-01") + (short[3] or "-01")
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if not (day := parse_date(text)):
            raise InputError("{name} has {value} in place of a date.", name=name, value=text[:40]) from None
        moment = datetime.combine(day, time())
    if not _EARLIEST_YEAR <= moment.year < datetime.max.year:
        return None  # years 1 and 9999 stand for "none"
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
