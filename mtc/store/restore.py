"""Fills an empty home from a backup, on either database: completely or not at all."""

import gzip
import io
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from sqlalchemy import Connection, select
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session

from mtc.errors import InputError, SetupError
from mtc.progress import track
from mtc.settings import SETTINGS_FILE, Settings
from mtc.store import schema
from mtc.store.backup import LOCAL_SETTINGS
from mtc.store.backup_file import DamagedBackupError, Manifest, is_backup, read_members
from mtc.store.check import originals_in_use
from mtc.store.connecting import connect, name_of
from mtc.store.office import home_lock, make_folders
from mtc.store.originals import Originals
from mtc.store.settings_file import write_settings_file
from mtc.store.table_rows import RowLoader, stored_tables

_STAGING = ".restoring"
# Far above a part's usual size: one row may hold the text of a 2,000-page file.
_MAX_PART_BYTES = 256 << 20
_SHA256 = "[0-9a-f]{64}"
_SIGNS_OF_DAMAGE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, SQLAlchemyError, RecursionError)
_SIGNS_OF_STRANGE_ROWS = (ValueError, LookupError, TypeError, OverflowError)


def restore(settings: Settings, backup: Path) -> None:
    if not is_backup(backup):
        raise InputError("{path} is not a backup made by mtc backup.", path=str(backup))
    _require_empty_folder(settings)
    is_new = not settings.home.exists()
    was_bare = all(path.name == SETTINGS_FILE for path in settings.home.glob("*"))
    make_folders(settings)
    with home_lock(settings), ExitStack() as undo:
        if is_new:
            undo.callback(settings.home.rmdir)
        if was_bare:
            undo.callback(_clear, settings.home, but=SETTINGS_FILE)
        with closing(connect(settings)) as database, database.write() as session:
            _require_empty_database(session.connection())
            staging = settings.home / _STAGING
            shutil.rmtree(staging, ignore_errors=True)  # left by a restore that was killed
            staging.mkdir()
            undo.callback(shutil.rmtree, staging, ignore_errors=True)
            with backup.open("rb") as file, _reported_as_damage(backup):
                saved_settings = _load(file, session, Originals(staging), settings)
            _clear(settings.originals)
            undo.callback(_clear, settings.originals)
            for folder in staging.iterdir():
                shutil.move(folder, settings.originals)
            os.sync()  # once for all the files: one by one, a city's would take hours
        undo.pop_all()
    staging.rmdir()
    write_settings_file(settings.home, saved_settings)


def _require_empty_folder(settings: Settings) -> None:
    """What `mtc init` leaves counts as empty, and so does a mtc.toml that names the new database."""
    expected = (SETTINGS_FILE, "mtc.db", "serve.lock", "inbox", "originals", "models", "tmp", "lost+found", ".")
    strangers = (path for path in settings.home.glob("*") if not path.name.startswith(expected))
    stored = (path for folder in (settings.originals, settings.models) for path in folder.rglob("*") if path.is_file())
    if found := next(chain(strangers, stored), None):
        raise SetupError("The home is not empty: it holds {path}. Restore into a new one.", path=str(found))


def _require_empty_database(connection: Connection) -> None:
    if schema.stored_revision(connection) is None:
        schema.require_blank(connection)
    elif any(connection.execute(select(table).limit(1)).first() for table in stored_tables(connection)):
        name = name_of(connection.engine.url)
        raise SetupError("The database {name} is not empty. Restore into a new one.", name=name)


def _clear(folder: Path, but: str = "") -> None:
    for path in [path for path in folder.iterdir() if path.name != but]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


@contextmanager
def _reported_as_damage(backup: Path) -> Iterator[None]:
    try:
        yield
    except OperationalError:
        raise  # the database's trouble, such as a full disk
    except _SIGNS_OF_DAMAGE + _SIGNS_OF_STRANGE_ROWS as error:
        why = str(error) if isinstance(error, DamagedBackupError) else "a part of it cannot be read"
        raise InputError("{path} is damaged: {why}. Nothing was restored.", path=str(backup), why=why) from None


def _load(file: IO[bytes], session: Session, originals: Originals, settings: Settings) -> dict[str, Any]:
    """Build the tables as the backup's release had them, fill them, then upgrade. Returns the backup's settings."""
    members = read_members(file)
    manifest = Manifest.model_validate_json(_read_whole(next(members, ("", io.BytesIO()))[1]))
    saved_settings = {name: value for name, value in manifest.settings.items() if name in _portable_settings()}
    Settings.model_validate({**saved_settings, "home": settings.home})
    _build_tables(session.connection(), manifest.revision)
    rows = RowLoader(session.connection())
    for name, content in track(members, "Restoring"):
        if table := re.fullmatch(r"tables/(\w+)/\d+\.jsonl\.gz", name):
            with gzip.open(io.BytesIO(_read_whole(content))) as part:
                rows.load(table[1], _read_whole(part).splitlines())
        elif original := re.fullmatch(f"originals/({_SHA256})", name):
            _write_original(originals.path(original[1]), content)
        else:
            raise DamagedBackupError("it holds a file that no backup has")
    rows.finish()
    schema.migrate(session.connection(), schema.REVISION)
    # A hash becomes a path when an original is downloaded.
    if not all(re.fullmatch(_SHA256, sha256) for sha256 in originals_in_use(session)):
        raise DamagedBackupError("a document names its original by something other than a hash")
    return saved_settings


def _write_original(path: Path, content: IO[bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.touch(0o600)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)


def _portable_settings() -> set[str]:
    return Settings.model_fields.keys() - LOCAL_SETTINGS


def _build_tables(connection: Connection, revision: str) -> None:
    if not int(revision):
        raise DamagedBackupError("it names no version")
    if revision > schema.REVISION:
        raise InputError("The backup is from a newer release of mtc: upgrade this one first.")
    if revision < (schema.stored_revision(connection) or revision):
        raise SetupError("The backup is from an older release: restore it into a new home, without mtc init.")
    schema.migrate(connection, revision)


def _read_whole(source: IO[bytes] | gzip.GzipFile) -> bytes:
    data = source.read(_MAX_PART_BYTES + 1)
    if len(data) > _MAX_PART_BYTES:
        raise DamagedBackupError("a part of it is larger than any that mtc writes")
    return data
