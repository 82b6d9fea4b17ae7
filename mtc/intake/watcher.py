"""Decides when a file in the inbox is finished, and claims it. The listing is the truth; events only hurry it."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from watchdog import events

from mtc.intake.claims import CLAIMS_FOLDER, Claim, Fingerprint, UnfinishedError, claim
from mtc.intake.hints import Hints
from mtc.intake.listing import list_inbox
from mtc.intake.names import display_name, is_ignored
from mtc.intake.readers import looks_incomplete

log = logging.getLogger(__name__)

# An empty or truncated file may be a scanner's placeholder, so it gets this many settling times to grow.
_GRACE = 12
_STUCK_SECONDS = 600


class _Use(Enum):
    OPENED = auto()
    WRITTEN = auto()


@dataclass(slots=True)
class _Sighting:
    fingerprint: Fingerprint
    first_seen: float
    changed_at: float
    next_look: float
    moved_in: bool = False
    pause: float = 0.1
    obstacle: str | None = None


class Watcher:
    """Used from one thread, apart from `waiting`, `oldest_wait` and `stuck`, which any thread may read."""

    def __init__(
        self,
        inbox: Path,
        settle_seconds: float,
        scan_seconds: float,
        notify: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._inbox = inbox.resolve()
        self._settle = settle_seconds
        self._scan_seconds = scan_seconds
        self._clock = clock
        self._hints = Hints(self._inbox, notify)
        self._sightings: dict[Path, _Sighting] = {}
        # Events tell of other users' open files, about which the kernel answers no questions.
        self._in_use: dict[Path, _Use] = {}
        self._left_behind: list[Claim] = []
        self._closed_folders: set[Path] = set()
        self._next_scan = 0.0
        self.scanned_at = time.time()

    def look(self) -> None:
        """Take in the events and, when it is time, the listing. Raises OSError while the inbox is out of reach."""
        if self._clock() >= self._next_scan:
            try:
                self._scan()
            except OSError:
                self._hints.close()  # a folder that comes back has lost its watches, however alike it looks
                raise
        for event in self._hints.drain():
            self._apply(event)

    def claim_finished(self, most: int) -> list[Claim]:
        claims, self._left_behind = self._left_behind[:most], self._left_behind[most:]
        now = self._clock()
        for path in [path for path, sighting in self._sightings.items() if sighting.next_look <= now]:
            if len(claims) == most:
                break
            if taken := self._try(path):
                claims.append(taken)
        return claims

    def seconds_to_next_look(self) -> float:
        moments = [self._next_scan, *(sighting.next_look for sighting in self._sightings.values())]
        return 0 if self._left_behind else max(0, min(moments) - self._clock())

    def scan_soon(self) -> None:
        self._next_scan = 0

    def close(self) -> None:
        self._hints.close()

    @property
    def waiting(self) -> int:
        return len(self._sightings)

    @property
    def oldest_wait(self) -> float:
        now = self._clock()
        return now - min((sighting.first_seen for sighting in list(self._sightings.values())), default=now)

    @property
    def stuck(self) -> int:
        long_ago = self._clock() - max(_STUCK_SECONDS, 2 * _GRACE * self._settle)
        return len(self._closed_folders) + sum(seen.first_seen < long_ago for seen in list(self._sightings.values()))

    def _scan(self) -> None:
        # With the claims folder watched from the start, a claim is a paired move, which watchdog reports at once.
        with suppress(FileExistsError):
            (self._inbox / CLAIMS_FOLDER).mkdir()
        self._hints.supervise()
        listing = list_inbox(self._inbox)
        listed = listing.files
        for folder in listing.closed_folders - self._closed_folders:
            log.warning("The folder %s in the inbox cannot be listed", display_name(folder.name))
        self._left_behind, self._closed_folders = listing.claims, listing.closed_folders
        self._sightings = {path: sighting for path, sighting in self._sightings.items() if path in listed}
        self._in_use = {path: use for path, use in self._in_use.items() if os.path.lexists(path)}
        for path in sorted(listed, key=lambda path: (listed[path].modified, path.name)):
            self._note(path, listed[path])
        self._next_scan, self.scanned_at = self._clock() + self._scan_seconds, time.time()

    def _apply(self, event: events.FileSystemEvent) -> None:
        path = Path(os.fsdecode(event.src_path))
        match event:
            case events.EventsLostEvent():
                self._in_use.clear()
                self.scan_soon()
            case events.FileMovedEvent():
                target = Path(os.fsdecode(event.dest_path))
                self._in_use.pop(target, None)
                if use := self._in_use.pop(path, None):
                    self._in_use[target] = use
                self._see(path)
                self._see(target, moved_in=True)
            case events.FileOpenedEvent():
                self._in_use.setdefault(path, _Use.OPENED)
            case events.FileClosedNoWriteEvent() if self._in_use.get(path) is _Use.OPENED:
                del self._in_use[path]
            case events.FileModifiedEvent():
                if path in self._in_use:
                    self._in_use[path] = _Use.WRITTEN
                self._see(path, written=True)
            case events.FileClosedEvent() | events.FileDeletedEvent():
                self._see(path, written=self._in_use.pop(path, None) is _Use.WRITTEN)
            case events.FileCreatedEvent():
                # A synthetic one came inside a folder that was moved in.
                self._see(path, moved_in=event.is_synthetic, written=not event.is_synthetic)

    def _see(self, path: Path, *, moved_in: bool = False, written: bool = False) -> _Sighting | None:
        if not path.is_relative_to(self._inbox) or any(map(is_ignored, path.relative_to(self._inbox).parts)):
            return None
        try:
            sighting = self._note(path, Fingerprint.of(path.lstat()), written)
        except OSError:
            self._sightings.pop(path, None)
            return None
        if moved_in:
            sighting.moved_in, sighting.next_look = True, self._clock()
        return sighting

    def _note(self, path: Path, fingerprint: Fingerprint, written: bool = False) -> _Sighting:
        known, now = self._sightings.get(path), self._clock()
        if written or not known or known.fingerprint != fingerprint:
            known = _Sighting(fingerprint, known.first_seen if known else now, now, now + self._settle)
            self._sightings[path] = known
        return known

    def _try(self, path: Path) -> Claim | None:
        sighting = self._see(path)
        if not sighting or sighting.next_look > self._clock():
            return None
        if not sighting.fingerprint.is_file:
            self._put_off(path, sighting, "it is a link or a special file")
            return None
        try:
            if path in self._in_use:
                raise UnfinishedError
            grace_ends = sighting.changed_at + self._settle * (1 if sighting.moved_in else _GRACE)
            if self._clock() < grace_ends and looks_incomplete(path):
                sighting.next_look = grace_ends
                return None
            taken = claim(self._inbox, path, sighting.fingerprint)
        except UnfinishedError:
            self._put_off(path, sighting, "it is still open")
        except OSError as error:
            self._put_off(path, sighting, error.strerror)
        else:
            del self._sightings[path]
            return taken
        return None

    def _put_off(self, path: Path, sighting: _Sighting, obstacle: str | None) -> None:
        sighting.next_look = self._clock() + sighting.pause
        sighting.pause = min(2 * sighting.pause, self._scan_seconds)
        if self._clock() > sighting.changed_at + 2 * self._settle and obstacle != sighting.obstacle:
            sighting.obstacle = obstacle
            log.warning("%s stays in the inbox: %s", display_name(path.name), obstacle)
