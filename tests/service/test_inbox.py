"""Claim, copy, commit, remove: with a failure or a crash at each step."""

import errno
import logging
import sqlite3
from pathlib import Path

import pytest
from sqlalchemy.exc import OperationalError

from mtc.service import inbox as inbox_module
from mtc.service.health import Health
from mtc.service.inbox import Inbox
from mtc.service.pace import Pace
from mtc.store.check import check
from mtc.store.database import Database
from mtc.store.originals import Originals
from mtc.store.tables import State
from tests.service.running import inbox_files, mail, move_in, tuned
from tests.support import wait_for


class Crash(BaseException):
    pass


class Run:
    """One life of the daemon's inbox thread."""

    def __init__(self, office):
        self.health = Health()
        self.inbox = Inbox(
            tuned(office, settle_seconds=0, scan_seconds=0.02), self.health, Pace(), lambda: None, lambda: None
        )

    def until(self, condition):
        wait_for(lambda: self.inbox.step() >= 0 and condition())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.inbox.watcher.close()


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def assert_delivered(office, contents):
    assert [office.originals.path(document.sha256).read_text() for document in mail(office)] == contents
    assert inbox_files(office) == []
    assert list(check(office)) == []


def test_the_same_bytes_again_are_a_repeat_and_leave_the_inbox(any_office):
    move_in(any_office, "a.txt", "the same")
    move_in(any_office, "b.txt", "the same")
    with Run(any_office) as run:
        run.until(lambda: not inbox_files(any_office))
    first, second = mail(any_office)
    assert (first.state, second.state, second.repeat_of_id) == (State.PENDING, State.REPEAT, first.id)


@pytest.mark.parametrize(
    "step", [(Originals, "put"), (inbox_module, "register_deliveries"), (Path, "unlink")], ids=lambda step: step[1]
)
def test_a_crash_at_any_step_neither_loses_nor_doubles(office, monkeypatch, step):
    unlink = Path.unlink

    def crash(first, *arguments, **options):
        if step[1] == "unlink" and ".mtc" not in first.parts:
            return unlink(first, *arguments, **options)
        # A dead process tidies nothing.
        patch.setattr(Inbox, "_registered", raising(Crash))
        raise Crash

    move_in(office, "a.txt", "one letter")
    with Run(office) as run, monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(*step, crash)
        run.until(lambda: False)
    assert len(list((office.settings.inbox / ".mtc").iterdir())) == 1

    with Run(office) as run:
        run.until(lambda: not inbox_files(office))
    assert_delivered(office, ["one letter"])
    assert mail(office)[0].name == "a.txt"


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        ((Originals, "put"), OSError(errno.ENOSPC, "No space left on device"), "disk is full"),
        ((Database, "write"), OperationalError("", None, sqlite3.OperationalError("disk I/O error")), "disk I/O error"),
        ((Database, "read"), OperationalError("", None, OSError("connection refused")), "database cannot be used"),
    ],
)
def test_files_stay_in_the_inbox_while_they_cannot_be_stored(office, monkeypatch, caplog, step, error, words):
    move_in(office, "a.txt", "one letter")
    with Run(office) as run:
        with monkeypatch.context() as patch, caplog.at_level(logging.ERROR):
            patch.setattr(*step, raising(error))
            run.until(run.health.problems)
            for _ in range(5):
                run.inbox.step()
                assert words in str(run.health.problems()[0])
            assert inbox_files(office) == ["a.txt"]
            assert caplog.text.count(words) == 1
        run.until(lambda: not run.health.problems())
    assert_delivered(office, ["one letter"])


def test_a_commit_that_seemed_to_fail_is_not_repeated(office, monkeypatch):
    register = inbox_module.register_deliveries

    def lose_the_answer(*arguments):
        register(*arguments)
        raise OperationalError("", None, OSError("connection lost"))

    monkeypatch.setattr(inbox_module, "register_deliveries", lose_the_answer)
    move_in(office, "a.txt", "one letter")
    with Run(office) as run:
        run.until(lambda: not inbox_files(office))
    assert_delivered(office, ["one letter"])


def test_a_file_that_changes_while_it_is_copied_is_taken_later_and_whole(office, monkeypatch):
    put = Originals.put

    def put_while_written(originals, source, **options):
        monkeypatch.undo()
        with next((office.settings.inbox / ".mtc").iterdir()).open("a") as file:
            file.write(", second page")
        return put(originals, source, **options)

    monkeypatch.setattr(Originals, "put", put_while_written)
    move_in(office, "a.txt", "first page")
    with Run(office) as run:
        run.until(lambda: not inbox_files(office))
    assert_delivered(office, ["first page, second page"])
