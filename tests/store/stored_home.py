"""Stores a small home and its backup as this release makes them: python -m tests.store.stored_home

Run it once for each release that adds a migration, and leave the earlier files as they are.
"""

import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from mtc.records.cases import close_case
from mtc.records.corrections import add_note
from mtc.records.users import create_user
from mtc.service.training import train_now
from mtc.settings import Settings
from mtc.store.backup import back_up
from mtc.store.office import create_office
from mtc.store.schema import REVISION
from mtc.store.tables import Role
from tests.store.small_office import fill

FOLDER = Path(__file__).with_name("stored_homes")
LOGIN, PASSWORD = "ewa", "hasło tylko do tej próby"


def _without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if member.name.endswith(".lock") else member


def store():
    with tempfile.TemporaryDirectory() as scratch:
        office = create_office(Settings(home=Path(scratch, "home")))
        with closing(office.database):
            clerk = create_user(fill(office), None, login=LOGIN, password=PASSWORD, role=Role.ADMINISTRATOR)
            add_note(office, clerk, 1, "Rozmowa z wnioskodawcą")
            close_case(office, clerk, 2)
            train_now(office)
            back_up(office, Path(scratch, "backup.tar"))
        FOLDER.mkdir(exist_ok=True)
        with tarfile.open(FOLDER / f"{REVISION}.tar.xz", "w:xz") as tar:
            tar.add(scratch, ".", filter=_without_owner)


if __name__ == "__main__":
    store()
