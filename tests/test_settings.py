import re
from datetime import time
from pathlib import Path

import pytest

from mtc.errors import InputError, SetupError
from mtc.settings import Settings, load_settings
from mtc.store.office import create_office


def load(home, written="", **variables):
    (home / "mtc.toml").write_text(written)
    return load_settings({"MTC_HOME": str(home), **variables})


def test_a_variable_overrides_the_file(tmp_path):
    settings = load(tmp_path, '\ufeffport = 81\r\nlanguage = "EN"', MTC_PORT="82", MTC_TRUSTED_PROXIES="::1, 10.0.0.1")

    assert (settings.port, settings.language, settings.trusted_proxies) == (82, "en", ("::1", "10.0.0.1"))


@pytest.mark.parametrize("written", ['"2:30"', '"02.30"', "02:30:00"])
def test_a_time_of_day_as_people_write_it(tmp_path, written):
    assert load(tmp_path, f"train_at = {written}").train_at == time(2, 30)


def test_relative_paths_start_in_the_home(tmp_path):
    settings = load(tmp_path, 'inbox = "skaner"\nbackup_folder = ""\ndatabase_url = "sqlite:///inna.db"')

    assert (settings.inbox, settings.backup_folder) == (tmp_path / "skaner", None)
    assert settings.database_url == f"sqlite:///{tmp_path}/inna.db"


@pytest.mark.parametrize(
    ("written", "variables", "cause"),
    [
        ("prot = 81", {}, "no setting prot in .*mtc.toml; the nearest is port"),
        ("", {"MTC_LANGAUGE": "en"}, "no setting MTC_LANGAUGE; the nearest is language"),
        ("", {"MTC_PORT": "osiem"}, "MTC_PORT is wrong"),
        ("train_at = 2", {}, "train_at .* such as 02:30"),
        ('train_at = "25:00"', {}, "train_at .* hour"),
        ("settle_seconds = inf", {}, "settle_seconds"),
        ('timezone = "Europe/Warszawa"', {}, "timezone"),
        ("office_name = Urząd", {}, "not valid TOML.*line 1"),
        ('inbox = "."', {}, "must not hold .*originals"),
        ('backup_folder = "inbox/kopie"', {}, "must not hold .*kopie"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, written, variables, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, written, **variables)


def test_init_writes_every_setting_as_a_comment_that_works(office, tmp_path):
    path = office.settings.home / "mtc.toml"
    assert path.stat().st_mode & 0o777 == 0o600
    assert office.settings == Settings(home=office.settings.home)

    uncommented = load(tmp_path, re.sub(r"(?m)^#(?=\w)", "", path.read_text()))

    assert uncommented.model_fields_set == set(Settings.model_fields)
    changed = {name for name, field in Settings.model_fields.items() if getattr(uncommented, name) != field.default}
    assert changed == {"home"} | {name for name, field in Settings.model_fields.items() if field.examples}


def test_init_keeps_the_offices_own_file_in_a_home_with_an_odd_name(tmp_path):
    home = tmp_path / "urząd 100%20?"
    home.mkdir()

    create_office(load(home, "port = 81")).database.close()

    assert (home / "mtc.toml").read_text() == "port = 81"
    assert (home / "mtc.db").is_file()


def test_init_does_not_close_a_folder_that_all_users_share(tmp_path):
    tmp_path.chmod(0o1777)

    with pytest.raises(SetupError, match="a folder of its own"):
        create_office(Settings(home=tmp_path))

    assert tmp_path.stat().st_mode & 0o777 == 0o777


def test_the_manual_lists_every_setting():
    page = (Path(__file__).parent.parent / "docs/settings.md").read_text()

    assert re.findall(r"(?m)^\| `(\w+)` \|", page) == list(Settings.model_fields)
