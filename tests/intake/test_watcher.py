"""Real files and real events, on a clock that the test moves."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from watchdog.events import EventsLostEvent

from mtc.intake import claims
from mtc.intake.hints import Hints
from mtc.intake.names import display_name
from mtc.intake.watcher import Watcher
from tests.support import wait_for

PDF_START, PDF_END = b"%PDF-1.4\n1 0 obj\n<<>>\nendobj\n", b"trailer\n<<>>\n%%EOF\n"


class Bench:
    def __init__(self, folder):
        self.outside, self.inbox = folder, folder / "inbox"
        self.inbox.mkdir()
        self.now, self.has_events = 1000.0, True
        self.watcher = Watcher(self.inbox, 10, 5, notify=lambda: None, clock=lambda: self.now)

    def after(self, seconds):
        """The names that are claimed once this much time has passed since the last writes."""
        self._look()
        self.now += seconds
        self._look()
        self.claims = self.watcher.claim_finished(100)
        self.contents = [claim.path.read_bytes() for claim in self.claims]
        for claim in self.claims:
            claim.path.unlink()
        return [claim.name for claim in self.claims]

    def move_in(self, name, content=b"a letter"):
        (self.outside / "whole").write_bytes(content)
        return (self.outside / "whole").rename(self.inbox / name)

    def _look(self):
        self.watcher.look()
        if self.has_events:
            # Events come in order, so once this file is noticed, so is everything before it.
            barrier = self.inbox / "barrier"
            barrier.touch()
            wait_for(lambda: self.watcher.look() or barrier in self.watcher._sightings)
            barrier.unlink()
            wait_for(lambda: self.watcher.look() or barrier not in self.watcher._sightings)


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    bench.watcher.look()
    yield bench
    bench.watcher.close()


@pytest.fixture
def share(tmp_path, monkeypatch):
    """An inbox that sends no events."""
    monkeypatch.setattr(Hints, "on_any_event", lambda self, event: None)
    bench = Bench(tmp_path)
    bench.has_events = False
    yield bench
    bench.watcher.close()


def test_a_written_file_waits_until_it_has_settled(bench):
    (bench.inbox / "a.txt").write_text("a letter")
    assert bench.after(9) == []
    assert bench.after(1) == ["a.txt"]


def test_a_file_moved_in_whole_does_not_wait(bench):
    bench.move_in("a.txt")
    (bench.inbox / "b.txt.part").write_text("b")
    (bench.inbox / "b.txt.part").rename(bench.inbox / "b.txt")
    (bench.outside / "batch/deep").mkdir(parents=True)
    (bench.outside / "batch/deep/c.txt").write_text("c")
    (bench.outside / "batch").rename(bench.inbox / "batch")
    assert bench.after(0) == ["a.txt", "b.txt", "c.txt"]


def test_a_file_written_after_its_move_waits(bench):
    with bench.move_in("a.txt").open("a") as file:
        file.write(" and more")
    assert bench.after(1) == []
    assert bench.after(10) == ["a.txt"]


def test_a_scanner_that_reopens_the_file_for_each_page_gives_one_whole_delivery(bench):
    for page in range(5):
        with (bench.inbox / "scan.txt").open("a") as file:
            file.write(f"{page}")
        assert bench.after(4) == []
    assert bench.after(6) == ["scan.txt"]
    assert bench.contents == [b"01234"]
    assert bench.after(60) == []


@pytest.mark.parametrize("placeholder", [b"", bytes(4096), PDF_START])
def test_a_placeholder_gets_a_long_grace(bench, placeholder):
    (bench.inbox / "scan.pdf").write_bytes(placeholder)
    (bench.inbox / "abandoned.pdf").write_bytes(placeholder)
    assert bench.after(60) == []
    (bench.inbox / "scan.pdf").write_bytes(PDF_START + PDF_END)
    assert bench.after(10) == ["scan.pdf"]
    assert bench.after(50) == ["abandoned.pdf"]


def test_a_file_open_for_writing_is_never_taken(share):
    with (share.outside / "a.txt").open("w") as file:
        file.write("first half")
        file.flush()
        (share.outside / "a.txt").rename(share.inbox / "a.txt")
        assert share.after(3600) == share.after(3600) == []
        assert share.watcher.stuck == 1
    assert share.after(5) == ["a.txt"]


def test_events_tell_of_a_writer_about_whom_the_kernel_will_not(bench, monkeypatch):
    monkeypatch.setattr(claims, "has_writer", lambda descriptor: False)
    with (bench.inbox / "a.tmp").open("w") as file:
        file.write("first half")
        file.flush()
        (bench.inbox / "a.tmp").rename(bench.inbox / "a.txt")
        (bench.inbox / "a.txt").read_bytes()
        assert bench.after(3600) == []
    assert bench.after(4) == []
    assert bench.after(6) == ["a.txt"]


def test_a_busy_file_is_retried_and_holds_up_no_other(bench, monkeypatch):
    rename = Path.rename

    def refuse(path, target):
        if path.name == "busy.txt":
            raise OSError(errno.EBUSY, "Device or resource busy")
        return rename(path, target)

    bench.move_in("busy.txt")
    bench.move_in("free.txt")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", refuse)
        assert bench.after(0) == ["free.txt"]
    assert bench.after(5) == ["busy.txt"]


def test_a_subfolder_that_is_another_mount_has_its_own_claims(bench, monkeypatch):
    rename = Path.rename

    def within_mount(path, target):
        if ("scanner" in path.parts) != ("scanner" in target.parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return rename(path, target)

    (bench.inbox / "scanner").mkdir()
    (bench.inbox / "scanner/a.txt").write_text("a")
    monkeypatch.setattr(Path, "rename", within_mount)
    assert bench.after(5) == []
    assert bench.after(10) == ["a.txt"]
    assert bench.claims[0].path.parent == bench.inbox / "scanner/.mtc"


def test_the_scan_finds_what_no_event_announced_oldest_first(share):
    (share.inbox / "deep/er").mkdir(parents=True)
    for age, name in enumerate(["new.txt", "deep/er/middle.txt", "old.txt"]):
        os.utime(share.move_in(name), (0, 1000 - age))
    assert share.after(9) == []
    assert share.watcher.oldest_wait == 9
    assert share.after(1) == ["old.txt", "middle.txt", "new.txt"]


def test_lost_events_bring_the_scan_forward(share):
    share.watcher.look()
    share.move_in("a.txt")
    share.watcher._apply(EventsLostEvent(str(share.inbox)))
    share.watcher.look()
    assert share.watcher.waiting == 1


def test_a_file_that_came_while_the_observer_was_dead_is_taken_and_events_return(bench):
    observer = bench.watcher._hints._observer
    observer.stop()
    observer.join()
    bench.move_in("in the gap.txt")
    bench.now += 5
    assert bench.after(10) == ["in the gap.txt"]
    bench.move_in("later.txt")
    assert bench.after(0) == ["later.txt"]


@pytest.mark.parametrize("vanish", [shutil.rmtree, lambda inbox: inbox.rename(inbox.with_name("away"))])
def test_events_return_with_a_share_that_dropped_out(bench, vanish):
    vanish(bench.inbox)
    bench.now += 5
    with pytest.raises(FileNotFoundError):
        bench.watcher.look()
    bench.inbox.mkdir()
    bench.watcher.look()
    bench.move_in("a.txt")
    assert bench.after(0) == ["a.txt"]


def test_hidden_lock_and_partial_files_are_left_alone(bench):
    names = ["._a.pdf", ".DS_Store", "~$a.docx", ".~lock.a.odt#", "a.PDF.PART", "a.crdownload", "THUMBS.DB", "a.txt~"]
    for name in names:
        bench.move_in(name)
    (bench.inbox / "@eaDir").mkdir()
    bench.move_in("@eaDir/a.jpg")
    assert bench.after(3600) == []
    assert bench.watcher.waiting == 0


def test_links_and_special_files_are_not_followed(bench):
    (bench.outside / "private").mkdir()
    (bench.outside / "private/a.txt").write_text("not mail")
    (bench.inbox / "file.txt").symlink_to(bench.outside / "private/a.txt")
    (bench.inbox / "folder").symlink_to(bench.outside / "private")
    os.mkfifo(bench.inbox / "pipe")
    assert bench.after(3600) == []
    assert bench.watcher.stuck == 3
    assert (bench.outside / "private/a.txt").exists()


def test_a_folder_swapped_for_a_link_is_not_followed(bench):
    (bench.outside / "a.txt").write_text("not mail")
    (bench.inbox / "folder").symlink_to(bench.outside)
    path = bench.inbox / "folder/a.txt"
    with pytest.raises(OSError, match="symbolic links"):
        claims.claim(bench.inbox, path, claims.Fingerprint.of(path.stat()))


def test_odd_names_are_claimed_and_repaired(bench):
    longest = "ż" * 125 + ".txt"
    for name in [os.fsdecode("żółć.txt".encode("cp1250")), "z\u0307ona.txt", "two\nlines.txt", "-rf %s", longest]:
        bench.move_in(name)
    assert bench.after(0) == ["żółć.txt", "żona.txt", "two lines.txt", "-rf %s", longest]


@given(st.binary(min_size=1).map(os.fsdecode) | st.text(st.characters(), min_size=1))
def test_any_name_can_be_stored_and_shown(name):
    shown = display_name(name)
    assert shown.encode().splitlines() == [shown.encode()]
    assert "\0" not in shown
