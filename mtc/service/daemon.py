"""The running service: the inbox, the readers, the adviser, training and the daily backup, each on a thread."""

import logging
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from mtc.intake.children import ChildLimits, Children
from mtc.messages import Message
from mtc.service import lanes, training
from mtc.service.adviser import Adviser
from mtc.service.advising import Advising
from mtc.service.chores import Chore
from mtc.service.health import Health
from mtc.service.inbox import Inbox
from mtc.service.pace import Pace
from mtc.service.reading import reader_count, start_readers
from mtc.service.schedule import Trainer
from mtc.store.office import Office, home_lock

log = logging.getLogger(__name__)

T = TypeVar("T")

_DESK_SECONDS = 60
_IDLE_SECONDS = 300
_STOP_SECONDS = 10
_HOUR = 3600
# Python's default lets a busy thread keep a page waiting 5 ms after each of its queries.
_THREAD_SWITCH_SECONDS = 0.0005


class Daemon:
    def __init__(self, office: Office) -> None:
        settings = office.settings
        self.office = office
        self.adviser = Adviser(office)
        # For people who are waiting: previews, and advice on a posted file, whose OCR must not hold up the previews.
        desk_limits = ChildLimits(_DESK_SECONDS, settings.read_megabytes)
        self.desk_children = Children(max(2, reader_count(settings)), desk_limits, settings.scratch)
        self.desk_scanners = start_readers(settings, settings.scratch, niceness=5)

        self._health = health = Health()
        self.pace = pace = Pace()
        self.inbox = Inbox(office, health, pace, on_hint=lambda: self._chores["inbox"].wake(), on_delivery=self.wake)
        self._lanes = lanes.Lanes(office, health, pace, self.wake, on_read=lambda: self._chores["advising"].wake())
        self._trainer = Trainer(self.adviser)
        chores = (
            Chore("inbox", self.inbox.step, health, _inbox_complaint, min(2, settings.scan_seconds)),
            Chore("reading", self._lanes.step, health, lanes.complain),
            Chore("advising", Advising(self.adviser, pace).step, health, _advising_complaint),
            Chore("training", self._trainer.step, health, training.complain),
            Chore("backup", self._back_up, health, _backup_complaint, _HOUR),
            Chore("tidying", self._tidy, health, _tidying_complaint, _HOUR),
        )
        self._chores = {chore.name: chore for chore in chores}
        self._held = ExitStack()
        self._is_running = False

    def start(self) -> None:
        """Raises SetupError if another daemon serves this home."""
        settings = self.office.settings
        self._held.enter_context(home_lock(settings))
        shutil.rmtree(settings.scratch, ignore_errors=True)
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        self._is_running = True
        for chore in self._chores.values():
            chore.start()
        log.info("Watching the inbox", extra={"inbox": settings.inbox})

    def stop(self) -> None:
        """Work that is cut short is taken up again at the next start."""
        was_running, self._is_running = self._is_running, False
        for chore in self._chores.values():
            chore.stop()
        for part in (self.adviser, self._lanes, self._trainer, self.desk_children, self.desk_scanners):
            part.close()
        deadline = time.monotonic() + _STOP_SECONDS
        for chore in self._chores.values():
            chore.join(max(0, deadline - time.monotonic()))
        self.inbox.watcher.close()
        self._held.close()
        if was_running:
            log.info("Stopped")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def ready(self) -> bool:
        """The pages can be used. A long history with no model is indexed after this, while they say so."""
        has_engine = self.adviser.is_loaded or self.adviser.is_indexing
        return self._is_running and has_engine and not self._health.is_failing("advising")

    def problems(self) -> list[Message]:
        standing = (self.adviser.problem, self._trainer.problem, self.inbox.problem if self._is_running else None)
        return self._health.problems() + [problem for problem in standing if problem]

    def metrics(self) -> bytes:
        from mtc.service.metrics import render_metrics

        return render_metrics(self)

    def run_limited(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a module-level function in a limited child, never behind the inbox's work."""
        return self.desk_children.call(function, *arguments)

    def wake(self) -> None:
        """There may be documents to read."""
        self._chores["reading"].wake()

    def train_soon(self) -> None:
        self._trainer.requested = True
        self._chores["training"].wake()

    def _back_up(self) -> float:
        if self.office.settings.backup_folder is None:
            return _HOUR
        from mtc.store.backup_schedule import back_up_if_due

        if path := back_up_if_due(self.office):
            log.info("Backed up", extra={"file": path})
        return 60

    def _tidy(self) -> float:
        self.office.originals.sweep()
        self.desk_children.retire_idle(_IDLE_SECONDS)
        self.desk_scanners.retire_idle(_IDLE_SECONDS)
        return 60


def _inbox_complaint(why: str) -> Message:
    return Message("The inbox cannot be reached: {why}.", why=why)


def _advising_complaint(why: str) -> Message:
    return Message("No suggestions can be made: {why}.", why=why)


def _backup_complaint(why: str) -> Message:
    return Message("The daily backup failed: {why}.", why=why)


def _tidying_complaint(why: str) -> Message:
    return Message("Temporary files cannot be removed: {why}.", why=why)
