"""Turns finished inbox files into registered deliveries: claim, copy, commit, remove. Each step can be repeated."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from mtc.intake.claims import Claim, UnfinishedError
from mtc.intake.watcher import Watcher
from mtc.messages import Message
from mtc.records.deliveries import Delivery, register_deliveries
from mtc.service.health import Health
from mtc.service.pace import Pace
from mtc.store.office import Office
from mtc.store.originals import sync_folder
from mtc.store.tables import Document

log = logging.getLogger(__name__)

_BATCH = 50
# Events that come during this pause are handled together.
_BREATH_SECONDS = 0.02
_SILENT_SECONDS = 120
_WORK = "registering"


class Inbox:
    def __init__(
        self, office: Office, health: Health, pace: Pace, on_hint: Callable[[], None], on_delivery: Callable[[], None]
    ) -> None:
        settings = office.settings
        self.watcher = Watcher(settings.inbox, settings.settle_seconds, settings.scan_seconds, on_hint)
        self._office = office
        self._health = health
        self._pace = pace
        self._on_delivery = on_delivery
        self._resume_at = 0.0

    def step(self) -> float:
        self._pace.give_way()
        self.watcher.look()
        if (pause := self._resume_at - time.monotonic()) > 0:
            return pause
        if self.watcher.seconds_to_next_look() == 0:
            self._take()
        elif not self.watcher.waiting:
            self._health.clear(_WORK)
        if self.watcher.seconds_to_next_look() > 0:
            time.sleep(_BREATH_SECONDS)
        return self.watcher.seconds_to_next_look()

    @property
    def problem(self) -> Message | None:
        silence = time.time() - self.watcher.scanned_at
        if silence > _SILENT_SECONDS + self._office.settings.scan_seconds:
            return Message("The inbox was last listed {minutes} min ago.", minutes=int(silence // 60))
        if stuck := self.watcher.stuck:
            return Message("Files that cannot be taken from the inbox: {count}. The log says why.", count=stuck)
        return None

    def _take(self) -> None:
        try:
            self._registered([])  # while the database is away, files stay where people can see them
            if claims := self.watcher.claim_finished(self._pace.batch(_BATCH)):
                self._deliver(claims)
                self._health.clear(_WORK)
        except (OSError, DBAPIError) as error:
            self._health.report(_WORK, error, lambda why: Message("Mail cannot be registered: {why}.", why=why))
            self._resume_at = time.monotonic() + self._office.settings.scan_seconds
            self.watcher.scan_soon()

    def _deliver(self, claims: Sequence[Claim]) -> None:
        try:
            self._register(claims)
        finally:
            # A commit that failed may have happened all the same, so only the database can say what to remove.
            registered = self._registered(claims)
            for claim in claims:
                if claim.origin in registered:
                    claim.path.unlink(missing_ok=True)
                else:
                    with suppress(OSError):
                        claim.release()

    def _register(self, claims: Sequence[Claim]) -> None:
        # Were a power cut to undo a rename after the commit, the file would come a second time.
        for folder in {path.parent for claim in claims for path in (claim.path, claim.came_from)}:
            with suppress(FileNotFoundError):
                sync_folder(folder)
        registered = self._registered(claims)
        deliveries, failure = [], None
        for claim in [claim for claim in claims if claim.origin not in registered]:
            try:
                deliveries.append(Delivery(claim.origin, claim.name, claim.copy_to(self._office.originals)))
            except UnfinishedError:
                continue
            except OSError as error:
                failure = error
        if deliveries:
            for document in register_deliveries(self._office, None, deliveries):
                log.info("Registered", extra={"document": document.id, "sha256": document.sha256})
            self._on_delivery()
        if failure:
            raise failure

    def _registered(self, claims: Sequence[Claim]) -> set[str]:
        origins = [claim.origin for claim in claims]
        with self._office.database.read() as session:
            return set(session.scalars(select(Document.origin).where(Document.origin.in_(origins))))
