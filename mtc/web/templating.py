"""One Jinja environment for each language. Templates translate with `_("... {name}", name=...)`, as messages do."""

import hashlib
from datetime import date, datetime
from functools import cache, lru_cache, partial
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
_REMEMBERED = 4096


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

    # Babel's formats and the chain of catalogues are slow, and a page asks them the same things again and again.
    translate = cache(catalogue.gettext)

    @lru_cache(_REMEMBERED)
    def number(value: float) -> str:
        return format_decimal(round(value, 1), locale=locale)

    def gettext(template: str, /, **values: object) -> str:
        return translate(template).format(**values)

    def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
        return catalogue.ngettext(one, many, count).format(count=number(count), **values)

    spell = lru_cache(_REMEMBERED)(partial(format_date, format="d\u00a0MMM\u00a0y", locale=locale))

    def day(when: date) -> str:
        return spell(when.astimezone(zone).date() if isinstance(when, datetime) else when)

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


def compile_templates(language: str, zone: ZoneInfo) -> None:
    """So that the first clerk of the morning does not wait for it."""
    jinja = environment(language, zone)
    for name in jinja.list_templates():
        jinja.get_template(name)
