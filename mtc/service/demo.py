"""The fictional office that `mtc demo` serves."""

import secrets
import tomllib
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

from mtc.errors import SetupError
from mtc.records import users
from mtc.records.browsing import find_case
from mtc.records.cases import assign_case
from mtc.records.deliveries import Delivery, register_deliveries
from mtc.records.jrwa_file import read_plan
from mtc.records.plan import import_plan
from mtc.records.units import save_unit
from mtc.resources import bundled
from mtc.service.importing import import_path
from mtc.service.models import ModelStore
from mtc.service.training import train_now
from mtc.settings import SETTINGS_FILE, Settings, load_settings
from mtc.store.office import Office, create_office, home_lock
from mtc.store.settings_file import write_settings_file
from mtc.store.tables import Role, User

LOGIN = "demo"
_DEFAULT_HOME = "~/.local/share/mtc-demo"
_MARKER = "demo-office"
_SIGNS_OF_AN_OFFICE = (SETTINGS_FILE, "mtc.db", "inbox", "originals", "models")
# An administrator's shell may hold these for the real office.
_NOT_FOR_A_DEMO = ("MTC_DATABASE_URL", "MTC_INBOX", "MTC_BACKUP_FOLDER", "MTC_LANGUAGE")


def claim_home(environment: Mapping[str, str]) -> Settings:
    """The demo's settings. Its home is new or a demo's already, and nothing outside it is used."""
    own = {name: value for name, value in environment.items() if name not in _NOT_FOR_A_DEMO}
    home = Path(own.get("MTC_HOME") or _DEFAULT_HOME).expanduser()
    if not (home / _MARKER).exists() and any((home / name).exists() for name in _SIGNS_OF_AN_OFFICE):
        raise SetupError(
            "{home} is a real office's home: give the demo an empty folder with --home or MTC_HOME.", home=str(home)
        )
    home.mkdir(parents=True, exist_ok=True)
    (home / _MARKER).write_text("mtc demo made this home. Delete the folder to start afresh.\n", encoding="utf-8")
    write_settings_file(home, _description()["settings"])
    return load_settings({**own, "MTC_HOME": str(home)})


def build_office(settings: Settings) -> tuple[Office, str]:
    """The office and its user's new password. Work done in an earlier run is kept."""
    office = create_office(settings)
    with home_lock(settings):
        # The user comes after the samples, so an interrupted load runs again. Each of its steps can be repeated.
        if not users.has_users(office):
            _load_samples(office)
            _hand_out_cases(office, _create_user(office))
        if not ModelStore(settings.models).live():
            train_now(office)
        return office, _new_password(office)


def _description() -> dict[str, Any]:
    return tomllib.loads((bundled("sample_cases") / "office.toml").read_text(encoding="utf-8"))


def _load_samples(office: Office) -> None:
    samples = bundled("sample_cases")
    for symbol, name in _description()["units"].items():
        save_unit(office, None, symbol, name)
    import_plan(office, None, read_plan(samples / "jrwa.csv"))
    import_path(office, samples / "history")
    register_deliveries(office, None, [_delivery(office, path) for path in sorted((samples / "inbox").iterdir())])


def _delivery(office: Office, path: Path) -> Delivery:
    with path.open("rb") as letter:
        return Delivery(f"demo:{path.name}", path.name, office.originals.put(letter))


def _create_user(office: Office) -> User:
    person = {"full_name": "Joanna Dudek", "position": "Sekretarz Gminy"}
    return users.create_user(office, None, login=LOGIN, password=secrets.token_hex(), role=Role.ADMINISTRATOR, **person)


def _hand_out_cases(office: Office, handler: User) -> None:
    for sign, task in _description()["tasks"].items():
        case, deadline = find_case(office, None, sign), office.today() + timedelta(task["days_left"])
        assign_case(
            office, None, case.id, unit=case.unit, assignee_id=handler.id, deadline=deadline, instructions=task["text"]
        )


def _new_password(office: Office) -> str:
    password = secrets.token_hex(8)
    users.set_password(office, None, users.find_user(office, LOGIN).id, password)
    return password
