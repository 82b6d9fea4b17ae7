"""Reads a folder tree as history: class/case/files.

6840 Sales/GN.6840.1.2026 Plot 12-3/2026-03-04 offer.pdf     titles and the date of receipt are optional
6840 Sales/GN.6840.1.2026 Plot 12-3/outgoing/reply.docx
6840 Sales/GN.6840.1.2026 Plot 12-3/closed.txt               empty, or the date
3220/invoice.pdf                                             a class only
"""

import hashlib
import logging
import os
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
from mtc.text.signs import find_signs, parse_loose_sign, parse_sign, sign_key

log = logging.getLogger(__name__)

_CLOSED = re.compile(r"(closed|zamknieta|zakonczona)(\.txt)?")
_OUTGOING = frozenset({"outgoing", "wychodzace"})
_LONGEST_MARKER = 100
_CLASS_FOLDER = re.compile(r"(\d+)[\s._–-]+(\D.*)")
_YEAR = re.compile(r"(?:19|20)\d\d")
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
    root = root.resolve()
    places = _named_apart(list(_Layout(root, branches).places()))
    return list(track((entry for place in places for entry in _entries(office, root, place)), "Listing"))


class _Layout:
    """Tells the folders of classes and cases from those that only group them, such as a year's or a unit's."""

    def __init__(self, root: Path, branches: set[str]) -> None:
        self._root, self._branches = root, branches
        self._classes: set[Path] = set()
        self._above_classes: set[Path] = set()
        self._above_cases: set[Path] = set()
        self._learn_from_signs()

    def places(self) -> Iterator[_Place]:
        return self._class(self._root) if self._root in self._classes else self._below(self._root)

    def _learn_from_signs(self) -> None:
        """A folder named with a sign shows which of those above it is its class."""
        for parent, names, _ in os.walk(self._root):
            for name in list(names):
                if not (sign := parse_sign(_sign_and_title(path := Path(parent, name))[0])):
                    continue
                names.remove(name)
                above = [each for each in path.parents if each.is_relative_to(self._root)]
                symbols = [_symbol_and_title(each)[0] for each in above]
                if sign.class_symbol in symbols:
                    level = symbols.index(sign.class_symbol)
                    self._above_cases.update(above[:level])
                    self._classes.add(above[level])
                    self._above_classes.update(above[level + 1 :])

    def _below(self, folder: Path) -> Iterator[_Place]:
        for path in _children(folder):
            if not path.is_dir():
                log.warning("%s is in no final class's folder, and is left out.", path)
            elif path in self._above_classes or self._is_branch(path):
                yield from self._below(path)
            else:
                yield from self._class(path)

    def _is_branch(self, folder: Path) -> bool:
        return _symbol_and_title(folder)[0] in self._branches and all(map(Path.is_dir, _children(folder)))

    def _class(self, folder: Path) -> Iterator[_Place]:
        return self._cases(_Place(folder, *_symbol_and_title(folder)), prefix="")

    def _cases(self, place: _Place, prefix: str) -> Iterator[_Place]:
        """Folders of one name in two years are two cases, unless the name is a sign."""
        yield place
        for path in filter(Path.is_dir, _children(place.folder)):
            name, title = _sign_and_title(path)
            if path in self._above_cases or _YEAR.fullmatch(name):
                yield from self._cases(replace(place, folder=path), f"{prefix}{name}/")
            else:
                yield replace(place, folder=path, case=name if parse_sign(name) else prefix + name, case_title=title)


def _symbol_and_title(folder: Path) -> tuple[str, str | None]:
    name = display_name(folder.name)
    return (match[1], match[2]) if (match := _CLASS_FOLDER.fullmatch(name)) else (name, None)


def _sign_and_title(folder: Path) -> tuple[str, str | None]:
    name = display_name(folder.name)
    for sign, start, end in find_signs(name.replace("_", " ")):
        return str(sign), (name[:start] + name[end:]).strip(_SEPARATORS + ".") or None
    whole = parse_loose_sign(name.replace("_", "-"))
    return (str(whole), None) if whole else (name, name)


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
