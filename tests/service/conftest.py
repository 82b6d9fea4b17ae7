import shutil
from datetime import UTC, datetime

import pytest

from mtc.service.candidate import make_candidate
from mtc.service.training import run_training
from mtc.settings import load_settings
from mtc.store.office import create_office, open_office
from mtc.store.settings_file import write_settings_file
from tests.service.running import file_cases


@pytest.fixture(scope="session")
def _trained_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("trained")
    # Whenever the tests run, the nightly training has just been.
    write_settings_file(home, {"timezone": "UTC", "train_at": f"{datetime.now(UTC):%H:%M}"})
    office = create_office(load_settings({"MTC_HOME": str(home)}))
    file_cases(office, range(30))
    run = run_training(office, lambda: make_candidate(office))
    assert run.model, run.explanation
    office.database.close()
    return home


@pytest.fixture
def trained(_trained_home, tmp_path):
    """An office with cases 0 to 29 filed, and a model."""
    office = open_office(load_settings({"MTC_HOME": str(shutil.copytree(_trained_home, tmp_path / "trained"))}))
    yield office
    office.database.close()
