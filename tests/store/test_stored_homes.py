"""Every later release must open the homes and backups of the earlier ones."""

import tarfile
from contextlib import closing

import pytest

from mtc.engine.types import Letter
from mtc.records.browsing import CaseFilter, case_documents, list_cases
from mtc.records.credentials import authenticate
from mtc.records.search import search_documents
from mtc.service.adviser import Adviser
from mtc.settings import load_settings
from mtc.store.check import check
from mtc.store.office import create_office
from mtc.store.restore import restore
from mtc.store.schema import REVISION
from tests.store.small_office import new_case, structure
from tests.store.stored_home import FOLDER, LOGIN, PASSWORD


@pytest.fixture(params=sorted(FOLDER.glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path):
    with tarfile.open(request.param) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian 12's Python has none
        tar.extractall(tmp_path / "stored")
    return tmp_path / "stored"


def assert_at_work(office):
    cases = {case.class_symbol: case for case in list_cases(office, None, CaseFilter()).items}
    titles = [document.title for document in case_documents(office, None, cases["6840"].id)]
    assert titles[:3] == ["Wniosek o sprzedaż działki 12/3", "Wycena działki 12/3", "Protokół z przetargu"]
    assert not cases["0050"].is_open
    assert list(check(office)) == []
    assert authenticate(office, LOGIN, PASSWORD)
    assert len(search_documents(office, None, "dzialka").items) == 2
    reply = Letter(f"Odpowiedź w sprawie {cases['6840'].sign}", office.now())
    assert Adviser(office).suggest(reply)[0].case == cases["6840"].sign
    assert new_case(office, "Nowy wniosek").sign != cases["6840"].sign


def test_this_release_has_stored_a_home():
    assert (FOLDER / f"{REVISION}.tar.xz").is_file()


def test_a_stored_home_opens(stored, office):
    upgraded = create_office(load_settings({"MTC_HOME": str(stored / "home")}))

    with closing(upgraded.database):
        assert structure(upgraded.database) == structure(office.database)
        assert_at_work(upgraded)


def test_a_stored_backup_restores_into_postgres(stored, postgres_url):
    settings = load_settings({"MTC_HOME": str(stored / "new"), "MTC_DATABASE_URL": postgres_url})
    restore(settings, stored / "backup.tar")
    office = create_office(settings)

    with closing(office.database):
        assert_at_work(office)
