"""One office's home: its settings, database, originals and clock. Every use case starts from here."""

import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from mtc.errors import InputError, SetupError
from mtc.settings import SETTINGS_FILE, Settings
from mtc.store import schema
from mtc.store.connecting import connect
from mtc.store.database import Database
from mtc.store.originals import Originals
from mtc.store.settings_file import write_settings_file


def _wall_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Office:
    settings: Settings
    database: Database
    originals: Originals
    now: Callable[[], datetime] = _wall_clock

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.settings.timezone).date()

    def today(self) -> date:
        return self.day_of(self.now())

    def require_outside_inbox(self, target: Path) -> None:
        if target.resolve().is_relative_to(self.settings.inbox.resolve()):
            raise InputError("{path} is in the inbox, where it would be taken for mail.", path=str(target))


def create_office(settings: Settings) -> Office:
    """Create the home, or upgrade it."""
    make_folders(settings)
    write_settings_file(settings.home, {})
    database = connect(settings)
    with database.write() as session:
        stored = schema.stored_revision(session.connection())
        if stored is None:
            schema.create(session.connection())
    if stored not in (None, schema.REVISION):
        with home_lock(settings):
            schema.upgrade(database, str(stored))
    return Office(settings, database, Originals(settings.originals))


def open_office(settings: Settings) -> Office:
    if not (settings.home / SETTINGS_FILE).is_file():
        raise SetupError("{home} is not an office's home yet: run mtc init.", home=str(settings.home))
    database = connect(settings)
    try:
        schema.require_current(database)
    except SetupError:
        database.close()
        raise
    return Office(settings, database, Originals(settings.originals))


def make_folders(settings: Settings) -> None:
    settings.home.mkdir(parents=True, exist_ok=True)
    if settings.home.stat().st_mode & stat.S_ISVTX:
        # Closing /tmp to other users would break the machine.
        raise SetupError("{home} is shared by all users: give the office a folder of its own.", home=str(settings.home))
    settings.home.chmod(0o700)
    for folder in (settings.inbox, settings.originals, settings.models):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def home_lock(settings: Settings) -> Iterator[None]:
    """Held by the daemon, an upgrade and a restore, which must not meet. It ends with the process."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(settings.home / "serve.lock", timeout=0, thread_local=False))
        except Timeout:
            raise SetupError(
                "Another mtc serve is running on {home}: stop it first.", home=str(settings.home)
            ) from None
        yield
