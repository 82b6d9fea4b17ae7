import os

import pytest
from hypothesis import settings as hypothesis_settings

from mtc.settings import Settings
from mtc.store.office import create_office

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MTC_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def office(tmp_path):
    office = create_office(Settings(home=tmp_path / "home"))
    yield office
    office.database.close()


@pytest.fixture
def any_office(office):
    """An office on each database."""
    return office
