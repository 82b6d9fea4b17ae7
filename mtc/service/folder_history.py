"""Reads a folder tree as history: class/case/files.

6840 Sales/GN.6840.1.2026 Plot 12-3/2026-03-04 offer.pdf     titles and the date of receipt are optional
6840 Sales/GN.6840.1.2026 Plot 12-3/outgoing/reply.docx
6840 Sales/GN.6840.1.2026 Plot 12-3/closed.txt               empty, or the date
3220/invoice.pdf                                             a class only
"""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO

from sqlalchemy import select

from mtc.errors import InputError
from mtc.intake.names import display_name, is_ignored
from mtc.progress import track
from mtc.records.calendar import start_of
from mtc.records.importing.entries import Entry
from mtc.store.office import Office
from mtc.store.tables import Direction, JrwaClass
from mtc.text.corpus import Closure
from mtc.text.dates import find_dates, parse_date
from mtc.text.decoding import decode
from mtc.text.folding import fold
from mtc.text.signs import find_signs, parse_sign, sign_key

log = logging.getLogger(__name__)

_CLOSED = re.compile(r"(closed|zamknieta|zakonczona)(\.txt)?")
_OUTGOING = frozenset({"outgoing", "wychodzace"})
_LONGEST_MARKER = 100
_CLASS_FOLDER = re.compile(r"(\d+)[\s._–-]+(\D.*)")
_SEPARATORS = " _-–"


@dataclass(frozen=True)
class _Place:
    folder: Path
    category: str
    class_title: str | None
    case: str | None = None
    case_title: str | None = None


def folder_entries(office: Office, root: Path) -> list[Entry]:
    """A file is known by its bytes and its case, so it may be renamed between two imports."""
    with office.database.read() as session:
        branches = set(session.scalars(select(JrwaClass.symbol).where(~JrwaClass.is_final)))
    places = _named_apart(list(_places(root, branches)))
    return list(track((entry for place in places for entry in _entries(office, root, place)), "Listing"))


def _places(folder: Path, branches: set[str]) -> Iterator[_Place]:
    """The folders of classes and of cases. The plan's upper levels may stand above them."""
    for path in _children(folder):
        if not path.is_dir():
            log.warning("%s is in no final class's folder, and is left out.", path)
            continue
        name = display_name(path.name)
        symbol, title = match.groups() if (match := _CLASS_FOLDER.fullmatch(name)) else (name, None)
        if symbol in branches and all(map(Path.is_dir, _children(path))):
            yield from _places(path, branches)
        else:
            yield _Place(path, symbol, title)
            yield from (
                _Place(each, symbol, title, *_sign_and_title(each)) for each in _children(path) if each.is_dir()
            )


def _sign_and_title(folder: Path) -> tuple[str, str | None]:
    name = display_name(folder.name)
    for sign, start, end in find_signs(name.replace("_", " ")):
        return str(sign), (name[:start] + name[end:]).strip(_SEPARATORS + ".") or None
    return name, None if parse_sign(name) else name


def _named_apart(places: list[_Place]) -> list[_Place]:
    """Folders of one name in two classes are two cases, unless the name is a sign."""
    classes = Counter(key for key, _ in {(sign_key(place.case), place.category) for place in places if place.case})
    return [
        replace(place, case=f"{place.category}/{place.case}")
        if place.case and classes[sign_key(place.case)] > 1 and not parse_sign(place.case)
        else place
        for place in places
    ]


def _entries(office: Office, root: Path, place: _Place) -> Iterator[Entry]:
    files = list(_files(place.folder)) if place.case else [path for path in _children(place.folder) if path.is_file()]
    markers = [path for path in files if place.case and path.parent == place.folder and _is_marker(path)]
    closed = _closure(markers[0]) if markers else False
    case_key = sign_key(place.case or "").removeprefix(sign_key(f"{place.category}/"))
    for path in (path for path in files if path not in markers):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        name = display_name(path.name)
        dated = [found.date for found in find_dates(name.replace("_", " ")) if found.start == 0]
        is_outgoing = not _OUTGOING.isdisjoint(map(fold, path.relative_to(place.folder).parts[:-1]))
        yield Entry(
            key="folder:" + hashlib.sha256(f"{place.category}\n{case_key}\n{digest}".encode()).hexdigest()[:32],
            where=display_name(str(path.relative_to(root))),
            category=place.category,
            class_title=place.class_title,
            case=place.case,
            case_title=place.case_title,
            closed=closed,
            date=start_of(office, dated[0]) if dated else None,
            fallback_date=datetime.fromtimestamp(path.stat().st_mtime, UTC),
            direction=Direction.OUTGOING if is_outgoing else Direction.INCOMING,
            name=name,
            open=partial(_opened, path),
        )


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_marker(path: Path) -> bool:
    return bool(_CLOSED.fullmatch(fold(path.name))) and path.stat().st_size <= _LONGEST_MARKER


def _closure(marker: Path) -> Closure:
    written = decode(marker.read_bytes()).strip()
    if day := parse_date(written):
        return day
    if written:
        raise InputError("{path} must be empty, or hold the date when its case was closed.", path=str(marker))
    return True


def _files(folder: Path) -> Iterator[Path]:
    for path in _children(folder):
        yield from _files(path) if path.is_dir() else [path]


def _children(folder: Path) -> list[Path]:
    """In the order of their names, 2 before 10. Links are not followed."""
    kept = []
    for path in folder.iterdir():
        if is_ignored(path.name):
            continue
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            log.warning("%s is a link or a special file, and is left out.", path)
        else:
            kept.append(path)
    return sorted(kept, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))
