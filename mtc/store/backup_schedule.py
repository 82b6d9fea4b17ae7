"""The daily backup. The folder's own listing says whether today's is done."""

import hashlib
import shutil
from datetime import timedelta
from pathlib import Path

from mtc.store.backup import back_up
from mtc.store.office import Office
from mtc.store.whole_files import PARTIAL_SUFFIX


def back_up_if_due(office: Office) -> Path | None:
    """Make the backup of the last `backup_at` that has passed, unless it exists, and drop the oldest ones."""
    folder = office.settings.backup_folder
    if folder is None or (path := folder / due_name(office)).exists():
        return None
    # Only the last part: with a disk unmounted, the backup must fail and not land on this one.
    folder.mkdir(mode=0o700, exist_ok=True)
    for abandoned in folder.glob(f".{_prefix(office)}*{PARTIAL_SUFFIX}"):
        shutil.rmtree(abandoned)
    # Raises before the pruning: an older backup may hold the only good copy of a damaged original.
    back_up(office, path).require_sound()
    # A clock that was once wrong leaves names from the future, which must not push this one out.
    for old in [made for made in daily_backups(office) if made <= path][: -office.settings.backups_kept]:
        old.unlink()
    return path


def due_name(office: Office) -> str:
    local = office.now().astimezone(office.settings.timezone)
    day = local.date() - timedelta(days=local.time() < office.settings.backup_at)
    return f"{_prefix(office)}{day}.tar"


def daily_backups(office: Office) -> list[Path]:
    """Oldest first."""
    folder = office.settings.backup_folder
    return sorted(folder.glob(f"{_prefix(office)}????-??-??.tar")) if folder else []


def _prefix(office: Office) -> str:
    # Two homes that share a folder must not skip or prune each other's backups.
    return f"mtc-{hashlib.sha256(bytes(office.settings.home)).hexdigest()[:6]}-"
