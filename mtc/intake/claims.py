"""A claim is an inbox file renamed into a hidden folder under a new id, so that exactly one delivery can come of it."""

import errno
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mtc.intake.names import display_name
from mtc.intake.writers import has_writer
from mtc.store.originals import Original, Originals

CLAIMS_FOLDER = ".mtc"
_CLAIM_NAME = re.compile(r"([0-9a-f]{24})-(.+)", re.DOTALL)
_NAME_BYTES = 230


class UnfinishedError(Exception):
    """Somebody is writing the file."""


@dataclass(frozen=True)
class Fingerprint:
    """What changes when a file is written or replaced, and survives a rename."""

    size: int
    modified: int
    is_file: bool

    @classmethod
    def of(cls, status: os.stat_result) -> "Fingerprint":
        return cls(status.st_size, status.st_mtime_ns, stat.S_ISREG(status.st_mode))


@dataclass(frozen=True)
class Claim:
    path: Path
    id: str
    came_from: Path
    fingerprint: Fingerprint

    @property
    def origin(self) -> str:
        return f"inbox:{self.id}"

    @property
    def name(self) -> str:
        return display_name(self.came_from.name)

    def copy_to(self, originals: Originals) -> Original:
        with _open_finished(self.path, self.fingerprint) as source:
            return originals.put(source, before_keeping=lambda: _require_finished(source, self.fingerprint))

    def release(self) -> None:
        """Give an unregistered file back. If a new one has taken its name, it stays claimed, to be tried again."""
        if not os.path.lexists(self.came_from):
            self.path.rename(self.came_from)


def claim(inbox: Path, path: Path, fingerprint: Fingerprint) -> Claim:
    """Take a file that still is as it was seen, and that nobody is writing. Both paths are resolved."""
    _require_no_link(path.parent)
    with _open_finished(path, fingerprint):
        try:
            return _rename_into(inbox, path, fingerprint)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # The subfolder is a mount of its own.
            return _rename_into(path.parent, path, fingerprint)


def left_behind(path: Path) -> Claim | None:
    """The claim that an interrupted run left at this path in a claims folder."""
    if not (match := _CLAIM_NAME.fullmatch(path.name)):
        return None
    fingerprint = Fingerprint.of(path.lstat())
    return Claim(path, match[1], path.parent.parent / match[2], fingerprint) if fingerprint.is_file else None


@contextmanager
def _open_finished(path: Path, fingerprint: Fingerprint) -> Iterator[IO[bytes]]:
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        _require_finished(file, fingerprint)
        yield file


def _require_finished(file: IO[bytes], fingerprint: Fingerprint) -> None:
    if has_writer(file.fileno()) or Fingerprint.of(os.fstat(file.fileno())) != fingerprint:
        raise UnfinishedError


def _require_no_link(folder: Path) -> None:
    if folder.resolve() != folder:
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(folder))


def _rename_into(parent: Path, path: Path, fingerprint: Fingerprint) -> Claim:
    folder = parent / CLAIMS_FOLDER
    folder.mkdir(exist_ok=True)
    _require_no_link(folder)
    claim_id = secrets.token_hex(12)
    # The name is kept for a run that finds the claim after a crash. Its end says more than its start.
    ending = path.name
    while len(os.fsencode(ending)) > _NAME_BYTES:
        ending = ending[1:]
    return Claim(path.rename(folder / f"{claim_id}-{ending}"), claim_id, path, fingerprint)
