"""One office's home: its settings, database, originals and clock. Every use case starts from here."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime

from mtc.errors import SetupError
from mtc.settings import SETTINGS_FILE, Settings
from mtc.store import schema
from mtc.store.database import Database
from mtc.store.originals import Originals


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


def create_office(settings: Settings) -> Office:
    """Create the home, or upgrade it."""
    settings.home.mkdir(parents=True, exist_ok=True)
    settings.home.chmod(0o700)
    for folder in (settings.inbox, settings.originals, settings.models):
        folder.mkdir(parents=True, exist_ok=True)
    (settings.home / SETTINGS_FILE).touch()
    office = open_office(settings)
    schema.upgrade(office.database)
    return office


def open_office(settings: Settings) -> Office:
    if not (settings.home / SETTINGS_FILE).is_file():
        raise SetupError("{home} is not an office's home yet: run mtc init.", home=str(settings.home))
    return Office(settings, Database(settings.database_url), Originals(settings.originals))
