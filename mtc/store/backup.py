"""A copy of the office as it stood at one moment, taken while it goes on working."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from mtc.errors import InputError
from mtc.store import schema
from mtc.store.backup_file import MANIFEST, BackupWriter, Manifest, is_backup
from mtc.store.check import is_in_use, originals_in_use
from mtc.store.office import Office
from mtc.store.table_rows import dump_rows, stored_tables
from mtc.store.whole_files import written_whole

# These describe the machine. A trial restore that took them over would empty the real inbox.
LOCAL_SETTINGS = {"home", "inbox", "database_url", "backup_folder", "host", "port", "trusted_proxies"}
_PART_BYTES = 4 << 20

# Shows progress; the daemon wants none in its log.
Track = Callable[[Iterable[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Backup:
    path: Path
    originals: int
    # Hashes of originals that were missing or damaged. One lost file must not stop the rest from being saved.
    unsound: list[str]

    def require_sound(self) -> None:
        if self.unsound:
            raise InputError(
                "The backup {path} was written, but originals are missing or damaged ({count}): run mtc check.",
                path=str(self.path),
                count=len(self.unsound),
            )


class _ErasedMeanwhileError(Exception):
    pass


def back_up(office: Office, path: Path, track: Track = lambda items, _label: items) -> Backup:
    _require_fit_place(office, path)
    while True:
        try:
            with written_whole(path) as file:
                return _write(office, path, BackupWriter(file), track)
        except _ErasedMeanwhileError:
            continue


def _require_fit_place(office: Office, path: Path) -> None:
    office.require_outside_inbox(path)
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_backup(path))):
        raise InputError("{path} exists and is not a backup: choose another name.", path=str(path))


def _write(office: Office, path: Path, writer: BackupWriter, track: Track) -> Backup:
    settings = office.settings.model_dump(mode="json", exclude=LOCAL_SETTINGS, exclude_defaults=True)
    manifest = Manifest(revision=schema.REVISION, made_at=office.now(), settings=settings)
    writer.add_bytes(MANIFEST, manifest.model_dump_json(indent=2).encode())
    with office.database.read() as session:
        _write_tables(session.connection(), writer, track)
        hashes = originals_in_use(session)
    # Originals are never rewritten, so they need no snapshot.
    unsound = [sha256 for sha256 in track(hashes, "Originals") if not _write_original(office, sha256, writer)]
    writer.seal()
    return Backup(path, len(hashes), unsound)


def _write_tables(connection: Connection, writer: BackupWriter, track: Track) -> None:
    for table in stored_tables(connection):
        for number, part in enumerate(_parts(track(dump_rows(connection, table), f"Table {table.name}"))):
            writer.add_bytes(f"tables/{table.name}/{number:06}.jsonl.gz", gzip.compress(part, compresslevel=1))


def _parts(lines: Iterable[bytes]) -> Iterator[bytes]:
    part = bytearray()
    for line in lines:
        part += line
        if len(part) >= _PART_BYTES:
            yield bytes(part)
            part.clear()
    if part:
        yield bytes(part)


def _write_original(office: Office, sha256: str, writer: BackupWriter) -> bool:
    try:
        with office.originals.path(sha256).open("rb") as file:
            return writer.add(f"originals/{sha256}", file, os.fstat(file.fileno()).st_size) == sha256
    except FileNotFoundError:
        if is_in_use(office, sha256):
            return False
        raise _ErasedMeanwhileError from None
