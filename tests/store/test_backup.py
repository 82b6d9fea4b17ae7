import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from mtc.errors import InputError
from mtc.records.erasure import erase_document
from mtc.records.filing import file_in_case
from mtc.records.regrouping import merge_cases
from mtc.records.search import search_documents
from mtc.settings import load_settings
from mtc.store.backup import back_up
from mtc.store.backup_schedule import back_up_if_due, daily_backups
from mtc.store.check import check
from mtc.store.office import open_office
from mtc.store.restore import restore
from tests.store.small_office import add_plan, all_rows, fill, histories, new_case, receive
from tests.support import mtc


@pytest.fixture(params=["sqlite", "postgres"])
def new_home(request, tmp_path):
    database = {"MTC_DATABASE_URL": request.getfixturevalue("postgres_url")} if request.param == "postgres" else {}
    return {"MTC_HOME": str(tmp_path / "restored"), **database}


@contextmanager
def restored(variables, backup):
    restore(load_settings(variables), backup)
    office = open_office(load_settings(variables))
    with closing(office.database):
        yield office


def test_every_row_and_file_comes_back_on_either_database(any_office, new_home, tmp_path):
    fill(any_office)
    later = new_case(any_office, "Ponowny wniosek o tę samą działkę")
    merge_cases(any_office, None, 1, later.id)  # a row that points at a later one
    back_up(any_office, tmp_path / "backup.tar")

    with restored(new_home, tmp_path / "backup.tar") as office:
        assert all_rows(office) == all_rows(any_office)
        assert list(check(office)) == []
        assert [hit.document.id for hit in search_documents(office, None, "halas").items] == [5]
        assert new_case(office, "Nowy wniosek").number == later.number + 1


def test_a_backup_during_a_burst_of_filings_is_one_moment(any_office, new_home, tmp_path):
    add_plan(any_office)
    cases = [new_case(any_office, f"Wniosek {number}") for number in range(3)]
    filed, stop = threading.Semaphore(0), threading.Event()

    def keep_filing():
        for number, case in enumerate(itertools.cycle(cases)):
            file_in_case(any_office, None, receive(any_office, f"Pismo {number}").id, case.id)
            filed.release()
            if stop.is_set():
                return

    def after_another_filing(items, _label):
        while filed.acquire(blocking=False):
            pass
        assert filed.acquire(timeout=60)
        return items

    with ThreadPoolExecutor() as pool:
        clerk = pool.submit(keep_filing)
        try:
            assert filed.acquire(timeout=60)
            back_up(any_office, tmp_path / "backup.tar", after_another_filing)
        finally:
            stop.set()
        clerk.result()

    with restored(new_home, tmp_path / "backup.tar") as office:
        assert list(check(office)) == []
        saved, final = histories(office), histories(any_office)
        assert saved == {sign: final[sign][: len(saved[sign])] for sign in final}
        assert len(cases) < sum(map(len, saved.values())) < sum(map(len, final.values()))
        rows = all_rows(office)
        assert len(rows["filings"]) == sum(event.kind == "filed" for event in rows["events"])


def test_an_erasure_during_the_backup_starts_it_again(office, tmp_path):
    fill(office)
    to_erase = [5]

    def erase_before_the_files(items, label):
        if label == "Originals" and to_erase:
            erase_document(office, None, to_erase.pop())
        return items

    made = back_up(office, tmp_path / "backup.tar", erase_before_the_files)

    assert (made.originals, made.unsound) == (4, [])


def test_the_commands_keep_the_settings_but_not_the_machines_own(office, tmp_path):
    fill(office)
    (office.settings.home / "mtc.toml").write_text('office_name = "Gmina \\"Łąki\\""\ninbox = "skaner"\nport = 81')
    (tmp_path / "backups").mkdir()

    mtc("backup", tmp_path / "backups", home=office.settings.home, MTC_TIMEZONE="UTC", MTC_TRAIN_AT="1:30")
    [backup] = (tmp_path / "backups").iterdir()
    mtc("restore", backup, home=tmp_path / "new")

    settings = load_settings({"MTC_HOME": str(tmp_path / "new")})
    assert (settings.office_name, settings.timezone.key, str(settings.train_at)) == ('Gmina "Łąki"', "UTC", "01:30:00")
    assert (settings.inbox, settings.port) == (tmp_path / "new/inbox", 8000)
    assert (backup.stat().st_mode & 0o777, settings.home.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_backup_replaces_a_backup_and_nothing_else(office, tmp_path):
    back_up(office, tmp_path / "backup.tar")
    assert back_up(fill(office), tmp_path / "backup.tar").originals == 5

    for place, cause in [
        (office.settings.home / "mtc.db", "is not a backup"),
        (office.settings.inbox / "backup.tar", "in the inbox"),
        (tmp_path / "absent/backup.tar", "no folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            back_up(office, place)


def test_a_lost_original_is_reported_and_the_rest_is_saved(office, tmp_path):
    office.originals.path(receive(fill(office), "Zgubione").sha256).unlink()

    done = mtc("backup", tmp_path / "backup.tar", home=office.settings.home, check=False)

    assert done.returncode == 1
    assert "run mtc check" in done.stderr
    with restored({"MTC_HOME": str(tmp_path / "new")}, tmp_path / "backup.tar") as copy:
        assert [finding.kind for finding in check(copy)] == ["missing"]


def at(office, moment, folder):
    settings = office.settings.model_copy(update={"backup_folder": folder, "backups_kept": 2})
    return replace(office, settings=settings, now=lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))


def test_one_daily_backup_a_day_across_a_clock_change_and_downtime(office, tmp_path):
    folder = tmp_path / "daily"
    assert back_up_if_due(office) is None
    moments = ["10-30T02:00", "10-30T12:00", "10-31T02:59", "10-31T03:00", "11-05T01:00"]

    made = [back_up_if_due(at(office, f"2027-{moment}", folder)) for moment in moments]

    assert [path and path.stem[-5:] for path in made] == ["10-30", None, None, "10-31", "11-04"]
    assert sorted(folder.iterdir()) == made[-2:]


def test_daily_backups_are_not_pruned_while_an_original_is_damaged(office, tmp_path):
    path = office.originals.path(receive(office, "Pismo").sha256)
    for day in (1, 2):
        back_up_if_due(at(office, f"2027-01-0{day}T12:00", tmp_path))
    path.write_text("Inne")

    with pytest.raises(InputError, match="missing or damaged"):
        back_up_if_due(today := at(office, "2027-01-03T12:00", tmp_path))

    assert len(daily_backups(today)) == 3
