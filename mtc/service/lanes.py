"""Shares the reading out, so that no letter waits behind a slower kind of work.

Every file starts in the quick lane, without OCR. A scan moves on to the lane for short scans or for long work; a file
that the quick lane failed on, to the latter. While `mtc worker` processes run, they take the place of those two.
"""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mtc.intake import attempts
from mtc.intake.attempts import Attempt
from mtc.intake.children import ChildError, Children, StoppedError
from mtc.intake.readers import Reading
from mtc.messages import Message
from mtc.service.health import Health
from mtc.service.pace import Pace
from mtc.service.reading import TRIES, attempt_reading, keep_readings, read_in_full, start_readers
from mtc.store.office import Office

if TYPE_CHECKING:
    from mtc.service.workers import Workers

_QUICK_SECONDS = 5
_SHORT_SCAN_PAGES = 4
_LONG_TEXT = 200_000
_QUICK_AT_ONCE = 32
_SUSPECT_INTERRUPTIONS = 3
_REST_SECONDS = 10
_IDLE_SECONDS = 60
_WORK = "reader"


@dataclass(frozen=True)
class _Job:
    document_id: int
    is_short: bool = False
    failures: int = 0


class _Lane:
    def __init__(self, children: Children, on_done: Callable[[], None]) -> None:
        self.children = children
        self.waiting: deque[_Job] = deque()
        self.running: dict[Future[Any], _Job] = {}
        self._on_done = on_done
        self._threads = ThreadPoolExecutor(children.size, "reader")

    def run(self, job: _Job, function: Callable[..., object], *arguments: object) -> None:
        try:
            future = self._threads.submit(function, *arguments)
        except RuntimeError:
            raise StoppedError("The program was stopped.") from None
        self.running[future] = job
        future.add_done_callback(lambda _: self._on_done())

    def ended(self) -> list[tuple[_Job, Future[Any]]]:
        return [(self.running.pop(future), future) for future in list(self.running) if future.done()]

    def close(self) -> None:
        self.children.close()
        self._threads.shutdown(wait=False)


class Lanes:
    def __init__(
        self, office: Office, health: Health, pace: Pace, wake: Callable[[], None], on_read: Callable[[], None]
    ) -> None:
        settings = office.settings
        self._office = office
        self._health = health
        self._pace = pace
        self._on_read = on_read
        self._quick = _Lane(start_readers(settings, settings.scratch, niceness=1, seconds=_QUICK_SECONDS), wake)
        self._short = _Lane(start_readers(settings, settings.scratch, niceness=5), wake)
        self._long = _Lane(start_readers(settings, settings.scratch, niceness=10), wake)
        self._is_warm = False
        self._workers: Workers | None = None
        self._backlog: deque[tuple[int, int]] = deque()
        self._in_hand: set[int] = set()
        self._with_workers: dict[int, _Job] = {}
        self._resting: dict[int, float] = {}
        # These two wait here until the database has taken them.
        self._read: dict[int, Reading] = {}
        self._not_read: list[int] = []

    def step(self) -> float:
        if not self._is_warm:
            # With a reader ready, the first letter does not wait for its imports.
            self._is_warm = True
            with suppress(ChildError):
                self._quick.children.call(Reading)
        self._pace.give_way()
        self._collect()
        self._store()
        self._start_quick()
        self._start_slow()
        for lane in (self._quick, self._short, self._long):
            lane.children.retire_idle(_IDLE_SECONDS, keep=int(lane is self._quick))
        return 0.25 if self._with_workers else 1

    def close(self) -> None:
        for lane in (self._quick, self._short, self._long):
            lane.close()
        if self._workers:
            self._workers.close()

    def _collect(self) -> None:
        for job, future in self._quick.ended():
            outcome = future.exception() or future.result()
            if isinstance(outcome, Reading):
                self._read[job.document_id] = outcome
                continue
            self._not_read.append(job.document_id)
            if isinstance(outcome, _Job):
                self._queue_slow(outcome)
            else:
                self._rest(job, outcome)
        for job, future in self._short.ended() + self._long.ended():
            if error := future.exception():
                self._rest(job, error)
            elif future.result():
                self._in_hand.discard(job.document_id)
                self._on_read()
            else:
                self._queue_slow(_Job(job.document_id, failures=job.failures + 1))

    def _queue_slow(self, job: _Job) -> None:
        (self._short if job.is_short else self._long).waiting.append(job)

    def _rest(self, job: _Job, error: BaseException) -> None:
        """The machine failed, not the file: it is tried again later."""
        if isinstance(error, StoppedError) or not isinstance(error, Exception):
            raise error
        self._health.report(_WORK, error, complain)
        self._resting[job.document_id] = time.monotonic() + _REST_SECONDS

    def _store(self) -> None:
        if self._not_read:
            attempts.take_back(self._office.database, self._not_read)
            self._not_read.clear()
        if self._read:
            keep_readings(self._office, self._read)
            self._in_hand -= self._read.keys()
            self._read.clear()
            self._on_read()

    def _start_quick(self) -> None:
        at_once = self._pace.batch(_QUICK_AT_ONCE)
        if len(self._quick.running) > at_once // 2:
            return
        if not self._backlog:
            self._refill()
        chosen: list[int] = []
        while self._backlog and len(chosen) + len(self._quick.running) < at_once:
            # A file that may be what killed the daemon goes alone, so that it takes no others down with it.
            if self._backlog[0][1] >= _SUSPECT_INTERRUPTIONS and (chosen or self._quick.running):
                break
            chosen.append(self._backlog.popleft()[0])
        for attempt in attempts.begin(self._office.database, chosen) if chosen else ():
            self._in_hand.add(attempt.document_id)
            self._quick.run(_Job(attempt.document_id), self._read_quickly, attempt)

    def _refill(self) -> None:
        unread, now = attempts.unread(self._office.database), time.monotonic()
        rested = [document_id for document_id, until in self._resting.items() if until <= now]
        finished = self._with_workers.keys() - unread.keys()
        for document_id in (*rested, *finished):
            self._in_hand.discard(document_id)
            self._resting.pop(document_id, None)
            self._with_workers.pop(document_id, None)
        if finished:
            self._on_read()
        if not rested and not self._resting and not self._quick.running:
            self._health.clear(_WORK)
        self._backlog.extend(entry for entry in unread.items() if entry[0] not in self._in_hand)

    def _read_quickly(self, attempt: Attempt) -> Reading | _Job:
        """The reading, or the job for a slower lane."""
        try:
            reading = attempt_reading(self._office, self._quick.children, attempt, ocr=False)
        except ChildError:
            return _Job(attempt.document_id, failures=1)
        if reading.needs_ocr:
            pages = sum(part["pages"] or 0 for part in reading.parts)
            return _Job(attempt.document_id, is_short=pages <= _SHORT_SCAN_PAGES)
        # Indexing a whole book takes seconds, for which the letters in its batch should not wait.
        return _Job(attempt.document_id, is_short=True) if len(reading.text) > _LONG_TEXT else reading

    def _start_slow(self) -> None:
        lanes = (self._short, self._long)
        if not self._with_workers and not any(lane.waiting for lane in lanes):
            return
        if workers := self._running_workers():
            for lane in lanes:
                while lane.waiting:
                    job = lane.waiting[0]
                    workers.send(job.document_id, urgent=job.is_short)
                    self._with_workers[job.document_id] = lane.waiting.popleft()
            return
        for job in self._with_workers.values():
            self._queue_slow(job)
        self._with_workers.clear()
        for lane in lanes:
            while lane.waiting and len(lane.running) < lane.children.size:
                job = lane.waiting.popleft()
                lane.run(job, read_in_full, self._office, lane.children, job.document_id, job.failures + 1 >= TRIES)

    def _running_workers(self) -> "Workers | None":
        if self._office.database.is_sqlite:
            return None
        from mtc.service.workers import Workers

        self._workers = self._workers or Workers(self._office)
        return self._workers if self._workers.are_running() else None


def complain(why: str) -> Message:
    return Message("Documents cannot be read: {why}.", why=why)
