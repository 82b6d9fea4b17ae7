"""The daemon's threads and children together."""

import io
import json
import os
import signal
from datetime import time

import psutil
import pytest
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from mtc.errors import InputError, SetupError
from mtc.intake import attempts
from mtc.records import filing
from mtc.service import desk, reading
from mtc.service.daemon import Daemon
from mtc.store.tables import Direction, Document, State
from tests.service.odd_readers import read_oddly
from tests.service.running import (
    command,
    document,
    done,
    file_cases,
    first_case,
    inbox_files,
    letter,
    mail,
    move_in,
    register,
    sign_of,
    tuned,
)
from tests.support import wait_for


@pytest.fixture
def odd_readers(monkeypatch):
    monkeypatch.setattr(reading, "read_file", read_oddly)


def metrics(daemon):
    families = text_string_to_metric_families(daemon.metrics().decode())
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_mail_is_registered_read_and_given_suggestions(any_office):
    office = tuned(any_office, settle_seconds=0.1, scan_seconds=0.2, max_file_megabytes=1)
    file_cases(office, range(4))
    move_in(office, "came while down.txt", letter(1))
    with Daemon(office) as daemon:
        wait_for(lambda: daemon.ready)
        move_in(office, "letter.txt", letter(2))
        move_in(office, "broken.pdf", b"%PDF-1.4 nothing more\n%%EOF")
        move_in(office, "huge.txt", "long " * 300_000)
        move_in(
            office, os.fsdecode("żółć.txt".encode("cp1250")), letter(3).replace("Pismo", "Pi\0smo").encode("utf-16")
        )
        found = {each.name: each for each in done(office, 5)}
        assert daemon.problems() == []
        assert metrics(daemon)["mtc_queue_documents", "unreadable"] == 2
    assert first_case(office, found["came while down.txt"].id) == sign_of(1)
    assert first_case(office, found["letter.txt"].id) == sign_of(2)
    assert first_case(office, found["żółć.txt"].id) == sign_of(3)
    assert found["letter.txt"].summary
    assert found["letter.txt"].unit == "GN"
    assert "limit of 1 MB" in str(found["huge.txt"].problem)
    assert office.originals.path(found["huge.txt"].sha256).stat().st_size == 1_500_000
    assert inbox_files(office) == []


def test_a_file_that_kills_its_reader_is_parked_after_three_tries(office, odd_readers, tmp_path):
    register(office, "crash", str(tmp_path / "tally"))
    register(office, "unstorable", "anything")
    register(office, "letter.txt", letter(1))
    with Daemon(tuned(office, readers=1)):
        crash, unstorable, innocent = done(office, 3)
    assert (crash.state, unstorable.state, innocent.state) == (State.UNREADABLE, State.UNREADABLE, State.WAITING)
    assert "crashed" in str(crash.problem)
    assert "could not be stored" in str(unstorable.problem)
    assert (tmp_path / "tally").read_text() == "xxx"


def test_a_file_that_hangs_its_reader_is_parked(office, odd_readers):
    register(office, "hang", "anything")
    with Daemon(tuned(office, read_seconds=0.3)):
        [hang] = done(office, 1)
    assert "more than 0.3 s" in str(hang.problem)


def test_long_scans_delay_neither_letters_nor_short_scans_nor_clerks(office, odd_readers, tmp_path):
    long_scans = [register(office, "scan 50", f"{tmp_path / 'finish'} {number}") for number in range(2)]
    with Daemon(tuned(office, readers=1)) as daemon:
        short = [register(office, "scan 1", "one page"), register(office, "letter.txt", letter(1))]
        wait_for(lambda: all(document(office, each).state == State.WAITING for each in short))
        assert daemon.run_limited(abs, -1) == 1
        filing.reject(office, None, short[0])  # no lock is held while a scan is read
        assert [document(office, each).state for each in long_scans] == [State.PENDING] * 2
        (tmp_path / "finish").touch()
        assert [each.state for each in done(office, 4)[:2]] == [State.WAITING] * 2


def test_only_a_file_that_goes_on_dying_with_the_daemon_is_parked(office):
    bystander, culprit = register(office, "a.txt", letter(1)), register(office, "b.txt", letter(2))
    for _ in range(50):
        attempts.begin(office.database, [bystander])
    with office.database.write() as session:
        session.execute(update(Document).where(Document.id == culprit).values(read_attempts=100))
    with Daemon(office) as daemon:
        assert [each.state for each in done(office, 2)] == [State.WAITING, State.UNREADABLE]
        assert "died 100 times" in str(document(office, culprit).problem)
        desk.read_again(daemon, None, culprit)
        assert [each.state for each in done(office, 2)] == [State.WAITING] * 2


def test_a_missing_original_is_explained(office):
    register(office, "a.txt", letter(1))
    office.originals.path(mail(office)[0].sha256).unlink()
    with Daemon(office):
        assert "restore it from a backup" in str(done(office, 1)[0].problem)


def test_an_inbox_that_drops_out_and_a_failed_backup_show_as_problems(office, tmp_path):
    inbox = office.settings.inbox
    office = tuned(office, scan_seconds=0.1, settle_seconds=0, backup_folder=tmp_path / "unmounted/backups")
    with Daemon(office) as daemon:
        wait_for(lambda: "daily backup failed" in str(daemon.problems()))
        inbox.rename(tmp_path / "away")
        wait_for(lambda: "inbox cannot be reached" in str(daemon.problems()))
        (tmp_path / "away/a.txt").write_text(letter(1))
        (tmp_path / "away").rename(inbox)
        done(office, 1)
        wait_for(lambda: "inbox" not in str(daemon.problems()))


def test_the_daily_backup_is_made(office, tmp_path):
    with Daemon(tuned(office, backup_folder=tmp_path / "backups", backup_at=time(0))):
        assert wait_for(lambda: list(tmp_path.glob("backups/mtc-*.tar")))


def test_uploads_splits_and_advice_on_a_posted_file(office, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no OCR, which this is not about
    file_cases(office, range(3))
    stack = io.BytesIO()
    pages = [Image.new("1", (80 + number, 80)) for number in range(3)]
    pages[0].save(stack, "TIFF", save_all=True, append_images=pages[1:])
    with Daemon(tuned(office, max_file_megabytes=1)) as daemon:
        _, suggestions = desk.suggest_for_file(daemon, None, "a.txt", io.BytesIO(letter(2).encode()))
        assert next(each.case for each in suggestions if each.case) == sign_of(2)
        with pytest.raises(InputError, match="limit of 1 MB"):
            desk.upload(daemon, None, "huge.txt", io.BytesIO(bytes(2 << 20)))
        assert mail(office) == []

        sent = desk.upload(daemon, None, r"C:\skany\stos.tif", stack, Direction.OUTGOING)
        done(office, 1)
        parts = desk.split(daemon, None, sent.id, [1, 3])
        assert [(each.name, each.pages, each.rpw) for each in done(office, 3)[1:]] == [
            ("stos (1).tif", 2, None),
            ("stos (2).tif", 1, None),
        ]
    assert document(office, sent.id).state == State.SPLIT
    assert {part.split_from_id for part in parts} == {sent.id}


def test_serve_refuses_a_second_daemon_logs_json_and_stops_cleanly(office):
    leftover = office.settings.scratch / "left by a crash"
    leftover.mkdir(parents=True)
    with command(office, "serve") as server:
        wait_for(lambda: "Serving at" in server.log.read_text())
        with pytest.raises(SetupError, match="Another mtc serve"):
            Daemon(office).start()
        move_in(office, "a.txt", "Wniosek o poufnym zamiarze")
        done(office, 1)
        children = psutil.Process(server.pid).children()
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert {"Registered", "Stopped"} <= {line["message"] for line in lines}
    assert "poufny" not in server.log.read_text()
    assert children
    assert not any(child.is_running() for child in children)
    assert not leftover.exists()
