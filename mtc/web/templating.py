"""One Jinja environment for each language. Templates translate with `_("... {name}", name=...)`, as messages do."""

import hashlib
from datetime import date, datetime
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mtc.messages import Message, translations
from mtc.records.registers import cell_text

STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"


@cache
def static_prefix() -> str:
    """It changes with the files, so browsers may keep them for good."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(STATIC.iterdir())))
    return f"/static/{digest.hexdigest()[:10]}"


def address(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value is not None and value != ""}
    return f"{path}?{urlencode(given)}" if given else path


def percent(share: float) -> str:
    """An estimate never reads as certain."""
    if share > 0.99:
        return ">99%"
    return "<1%" if share < 0.01 else f"{share:.0%}"


@cache
def environment(language: str, zone: ZoneInfo) -> Environment:
    catalogue, locale = translations(language), Locale.parse(language)

    def number(value: float) -> str:
        return format_decimal(round(value, 1), locale=locale)

    def gettext(template: str, /, **values: object) -> str:
        return catalogue.gettext(template).format(**values)

    def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
        return catalogue.ngettext(one, many, count).format(count=number(count), **values)

    def day(when: date) -> str:
        local = when.astimezone(zone).date() if isinstance(when, datetime) else when
        return format_date(local, "d\u00a0MMM\u00a0y", locale=locale)

    def moment(when: datetime) -> str:
        return f"{day(when)}, {when.astimezone(zone):%H:%M}"

    def size(count: int) -> str:
        return f"{number(count / 2**20)}\u00a0MB" if count >= 2**20 else f"{max(1, round(count / 2**10))}\u00a0kB"

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals.update(_=gettext, ngettext=ngettext, language=language, address=address, static=static_prefix())
    jinja.filters.update(day=day, moment=moment, number=number, percent=percent, size=size)
    jinja.filters["say"] = partial(Message.render, language=language)
    jinja.filters["cell"] = partial(cell_text, language=language)
    return jinja
