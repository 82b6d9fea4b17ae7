"""File-system events. They shorten the wait, and are never needed: a network share sends none."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from watchdog import events
from watchdog.observers.inotify import InotifyObserver

from mtc.intake.claims import CLAIMS_FOLDER

log = logging.getLogger(__name__)

_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.FileOpenedEvent,
    events.FileClosedEvent,
    events.FileClosedNoWriteEvent,
    events.EventsLostEvent,
]


class Hints(events.FileSystemEventHandler):
    def __init__(self, inbox: Path, notify: Callable[[], None]) -> None:
        self._inbox = inbox
        self._notify = notify
        self._events: deque[events.FileSystemEvent] = deque()
        self._observer: InotifyObserver | None = None
        self._watched: tuple[int, int] | None = None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not os.fsdecode(event.src_path).rpartition("/")[0].endswith(f"/{CLAIMS_FOLDER}"):
            self._events.append(event)
            self._notify()

    def drain(self) -> Iterator[events.FileSystemEvent]:
        for _ in range(len(self._events)):
            yield self._events.popleft()

    def supervise(self) -> None:
        """Start watching, and start again when the observer has died or the inbox is another folder than it was."""
        status = self._inbox.stat()
        folder = (status.st_dev, status.st_ino)
        observer = self._observer
        is_dead = observer and not all(thread.is_alive() for thread in (observer, *observer.emitters))
        if folder == self._watched and not is_dead:
            return
        self.close()
        self._watched = folder
        self._observer = InotifyObserver(generate_full_events=True)
        try:
            self._observer.schedule(self, self._inbox, recursive=True, event_filter=_WANTED)
            self._observer.start()
        except OSError as error:
            log.warning("The inbox sends no events (%s): it is only scanned", error.strerror)
            self._observer.stop()
            self._observer = None

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
            self._events.append(events.EventsLostEvent(str(self._inbox)))
        self._observer = self._watched = None
