"""Sentences for people, kept as data so that each reader sees them in their own language."""

import gettext
import io
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

_LOCALES = Path(__file__).parent / "locale"
_DATE_PATTERN = "d MMMM y"


class Message:
    """An English `str.format` template with its values. `{day:date}` spells an ISO date out."""

    def __init__(self, template: str, /, **values: str | int) -> None:
        self.template = template
        self.values = values

    def render(self, language: str = "en") -> str:
        values = {name: _Value(value, language) for name, value in self.values.items()}
        return translations(language).gettext(self.template).format(**values)

    def to_json(self) -> dict[str, Any]:
        return {"template": self.template, "values": self.values}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        return cls(stored["template"], **stored["values"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.to_json() == other.to_json()

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"


class _Value:
    def __init__(self, value: str | int, language: str) -> None:
        self.value = value
        self.language = language

    def __format__(self, spec: str) -> str:
        if spec != "date":
            return format(self.value, spec)
        from babel.dates import format_date

        pattern = translations(self.language).gettext(_DATE_PATTERN)
        return format_date(date.fromisoformat(str(self.value)), pattern, locale=self.language)


@cache
def translations(language: str) -> gettext.NullTranslations:
    """Every catalogue of a language, compiled in memory so that the project needs no build step."""
    merged = gettext.NullTranslations()
    for path in sorted((_LOCALES / language).glob("*.po")):
        from babel.messages import mofile, pofile

        compiled = io.BytesIO()
        with path.open("rb") as source:
            mofile.write_mo(compiled, pofile.read_po(source, locale=language))
        compiled.seek(0)
        merged.add_fallback(gettext.GNUTranslations(compiled))
    return merged
