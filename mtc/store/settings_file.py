"""Writes a home's mtc.toml."""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic_core import to_jsonable_python

from mtc.settings import SETTINGS_FILE, Settings, read_settings_file

_INTRODUCTION = """\
# The office's settings. To change one, remove the # before its name and restart `mtc serve`.
# A variable such as MTC_PORT overrides the line here. Relative paths start in this folder.
"""


def write_settings_file(home: Path, values: Mapping[str, object]) -> None:
    """Start a commented file if there is none, and add the values that it does not set yet."""
    path = home / SETTINGS_FILE
    if not path.exists():
        path.touch(0o600)  # it may come to hold the database's password
        path.write_text(_INTRODUCTION + _commented_settings(), encoding="utf-8")
    written = read_settings_file(home)
    if lines := [_line(name, value) for name, value in values.items() if name not in written]:
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" + "".join(lines))


def _commented_settings() -> str:
    return "".join(
        f"\n# {field.description}\n#{_line(name, field.examples[0] if field.examples else field.default)}"
        for name, field in Settings.model_fields.items()
        if name != "home"
    )


def _line(name: str, value: object) -> str:
    # Strings, numbers, booleans and lists of them are spelled alike in JSON and TOML.
    return f"{name} = {json.dumps(to_jsonable_python(value, fallback=str), ensure_ascii=False)}\n"
