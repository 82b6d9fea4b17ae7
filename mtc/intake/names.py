"""Which names in the inbox are mail, and how a name is shown."""

import os
from contextlib import suppress

from mtc.text.folding import clean

_WORKING_PREFIXES = (".", "~$")
_WORKING_SUFFIXES = (
    *(".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".opdownload"),
    *(".lock", ".lck", ".swp", "~", ":zone.identifier"),
)
_SYSTEM_NAMES = frozenset(
    {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "lost+found"}
    | {"@eadir", "#recycle", "#snapshot", "$recycle.bin", "system volume information"}
)


def is_ignored(name: str) -> bool:
    """A hidden, lock, partial or system file or folder."""
    name = name.lower()
    return name.startswith(_WORKING_PREFIXES) or name.endswith(_WORKING_SUFFIXES) or name in _SYSTEM_NAMES


def display_name(name: str) -> str:
    """One line of valid text. A name that is not UTF-8 comes from an old scanner or Windows, so it is Windows-1250."""
    try:
        name.encode()
    except UnicodeEncodeError:
        with suppress(UnicodeEncodeError):
            name = os.fsencode(name).decode("cp1250", errors="replace")
    return " ".join(clean(name).splitlines()).strip() or "?"
