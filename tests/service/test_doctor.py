import json
import os

import pytest

from mtc.cli.common import current_office
from mtc.records.users import create_user
from mtc.service.doctor import examine
from mtc.store.backup_schedule import back_up_if_due
from mtc.store.tables import Role
from tests.store.small_office import add_plan
from tests.support import mtc


@pytest.fixture
def results(office, monkeypatch):
    def examined(**variables):
        for name, value in {"MTC_HOME": office.settings.home, **variables}.items():
            monkeypatch.setenv(name, str(value))
        return {result.subject: f"{result.status}: {result.text}" for result in examine()}

    return examined


def test_a_new_office_is_told_its_next_steps(office, results):
    before = results()
    add_plan(office)
    create_user(office, None, login="ewa", password="długie hasło do próby", role=Role.ADMINISTRATOR)
    after = results()

    assert "mtc import jrwa" in before["filing plan"]
    assert "mtc user add" in before["accounts"]
    assert "backup_folder" in before["backups"]
    assert (after["filing plan"], after["accounts"]) == ("ok: final classes: 2", "ok: administrators: 1")


def test_faults_come_with_their_remedies(office, results, tmp_path):
    office.settings.home.chmod(0o755)

    found = results(PATH=tmp_path, MTC_INBOX=tmp_path / "unmounted", MTC_HOST="0.0.0.0")

    assert found["home"] == f"failed: Other users can enter it: chmod 700 {office.settings.home}"
    assert "apt install tesseract-ocr" in found["OCR"]
    assert found["inbox"].startswith("failed: There is no folder")
    assert "without TLS" in found["address"]
    assert results(MTC_METHOD="fuzy")["settings"].startswith("failed: There is no method fuzy")


def test_backups_on_the_same_disk_or_stopped_are_noticed(results, tmp_path):
    assert "no daily backup yet" in results(MTC_BACKUP_FOLDER=tmp_path / "daily")["backups"]
    made = back_up_if_due(current_office())
    assert "same disk" in results()["backups"]
    os.utime(made, (0, 0))
    assert results()["backups"].startswith("failed: The last daily backup is old")


def test_warnings_pass_and_faults_fail_the_command(postgres_office, tmp_path):
    printed = mtc("doctor", "--json", home=postgres_office.settings.home).stdout
    absent = mtc("doctor", home=tmp_path / "absent", check=False)

    assert {line["subject"]: line["status"] for line in map(json.loads, printed.splitlines())}["database"] == "ok"
    assert absent.returncode == 1
    assert "run mtc init" in absent.stdout
