"""Checks the set-up, and says how to fix what is wrong."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import func, select

from mtc.engine.options import EngineOptions
from mtc.errors import MtcError
from mtc.intake.mounts import file_system_of
from mtc.service.models import ModelStore
from mtc.settings import SETTINGS_FILE, load_settings
from mtc.store.backup_schedule import daily_backups
from mtc.store.connecting import name_of
from mtc.store.office import Office, open_office
from mtc.store.tables import JrwaClass, Role, User

Status = Literal["ok", "warning", "failed"]
Verdict = tuple[Status, str]

_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "9p", "fuse.sshfs", "ceph", "fuse.glusterfs")
_LOW_DISK_BYTES = 2e9
_STALE_BACKUP = timedelta(days=2)


class Result(NamedTuple):
    subject: str
    status: Status
    text: str


def examine() -> Iterator[Result]:
    yield Result("OCR", *_ocr())
    subject = "settings"
    try:
        settings = load_settings()
        EngineOptions(settings.language, settings.method)
        yield Result(subject, "ok", str(settings.home / SETTINGS_FILE))
        subject = "database"
        office = open_office(settings)
    except MtcError as error:
        yield Result(subject, "failed", str(error))
        return
    with closing(office.database):
        for subject, look_at in _CHECKS.items():
            try:
                yield Result(subject, *look_at(office))
            except OSError as error:
                yield Result(subject, "failed", f"{error.filename}: {error.strerror}.")


def _ocr() -> Verdict:
    remedy = "so scans cannot be read: apt install tesseract-ocr tesseract-ocr-pol."
    if not (program := shutil.which("tesseract")):
        return "warning", f"Tesseract is not installed, {remedy}"
    if "pol" not in subprocess.run([program, "--list-langs"], capture_output=True, text=True).stdout.split():
        return "warning", f"Tesseract has no Polish, {remedy}"
    return "ok", f"{program}, with Polish"


def _database(office: Office) -> Verdict:
    name = name_of(office.database.engine.url)
    if not office.database.is_sqlite:
        return "ok", f"PostgreSQL, {name}"
    if file_system_of(Path(name)).startswith(_NETWORK_FILE_SYSTEMS):
        return "failed", f"{name} is on a network share, where SQLite corrupts: use a local disk, or PostgreSQL."
    return "ok", f"SQLite, {name}"


def _home(office: Office) -> Verdict:
    home = office.settings.home
    status = home.stat()
    if status.st_mode & 0o077:
        return "failed", f"Other users can enter it: chmod 700 {home}"
    if stranger := next((path for path in home.iterdir() if path.lstat().st_uid != status.st_uid), None):
        return "warning", f"{stranger} has another owner: chown -R {status.st_uid} {home}"
    return _unwritable(office.settings.originals) or ("ok", str(home))


def _inbox(office: Office) -> Verdict:
    return _unwritable(office.settings.inbox) or ("ok", str(office.settings.inbox))


def _unwritable(folder: Path) -> Verdict | None:
    if not folder.is_dir():
        return "failed", f"There is no folder {folder}: mount it, or create it."
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        return "failed", f"This account cannot write to {folder}: change the folder's owner or mode."
    return None


def _disk(office: Office) -> Verdict:
    free = shutil.disk_usage(office.settings.originals).free
    if free < _LOW_DISK_BYTES:
        return "warning", f"Only {free / 1e9:.1f} GB is free; on a full disk, mail stays in the inbox."
    return "ok", f"{free / 1e9:.0f} GB free"


def _lemmas(office: Office) -> Verdict:
    if office.settings.language == "pl" and not find_spec("morfeusz2"):
        return "warning", "Morfeusz is not installed, so Polish words are only stemmed; it runs on x86-64 Linux."
    return "ok", f"documents in {office.settings.language}"


def _plan(office: Office) -> Verdict:
    with office.database.read() as session:
        classes = session.scalar(select(func.count()).where(JrwaClass.is_final, ~JrwaClass.retired))
    return ("ok", f"final classes: {classes}") if classes else ("warning", "None is loaded: mtc import jrwa FILE")


def _accounts(office: Office) -> Verdict:
    with office.database.read() as session:
        administrators = session.scalar(select(func.count()).where(User.role == Role.ADMINISTRATOR, User.active))
    if not administrators:
        return "warning", "There is no administrator: mtc user add LOGIN --role administrator"
    return "ok", f"administrators: {administrators}"


def _model(office: Office) -> Verdict:
    live = ModelStore(office.settings.models).live()
    return ("ok", live) if live else ("warning", "None is trained yet: mtc import history PATH, then mtc train")


def _backups(office: Office) -> Verdict:
    folder = office.settings.backup_folder
    if folder is None:
        return "warning", "There is no daily backup: set backup_folder to a folder on another disk."
    if verdict := _unwritable(folder if folder.exists() else folder.parent):
        return verdict
    if not (made := daily_backups(office)):
        return "warning", f"{folder} has no daily backup yet; mtc serve makes one when it starts."
    if made[-1].stat().st_mtime < (office.now() - _STALE_BACKUP).timestamp():
        return "failed", f"The last daily backup is old ({made[-1].name}): see the log of mtc serve."
    if folder.stat().st_dev == office.settings.originals.stat().st_dev:
        return "warning", f"{folder} is on the same disk as the home: choose another disk."
    return "ok", str(made[-1])


def _address(office: Office) -> Verdict:
    host, port = office.settings.host, office.settings.port
    if host in ("localhost", "::1") or host.startswith("127."):
        return "ok", f"{host}, port {port}"
    return "warning", f"{host} takes passwords without TLS: let only a proxy reach port {port}."


_CHECKS: dict[str, Callable[[Office], Verdict]] = {
    "database": _database,
    "home": _home,
    "inbox": _inbox,
    "disk": _disk,
    "language": _lemmas,
    "filing plan": _plan,
    "accounts": _accounts,
    "model": _model,
    "backups": _backups,
    "address": _address,
}
