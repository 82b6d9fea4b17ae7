"""Gives suggestions to documents that have been read, files the sure ones if the office wants, and renews old ones."""

import logging
import random
import time
from contextlib import suppress

from sqlalchemy import ColumnElement, exists, select

from mtc.engine.types import Suggestion
from mtc.errors import ConflictError
from mtc.records.filing import file_automatically
from mtc.service.adviser import Adviser
from mtc.service.pace import Pace
from mtc.store.tables import Advice, Direction, Document, State

log = logging.getLogger(__name__)

_WAITING = Document.state == State.WAITING
_BATCH = 25
# Renewing competes with the pages, so it waits until the clerks have paused.
_QUIET_SECONDS = 30
_RENEWED_AFTER_FILINGS = 500


class Advising:
    def __init__(self, adviser: Adviser, pace: Pace) -> None:
        self._adviser = adviser
        self._pace = pace
        self._office = adviser.office
        self._model: str | None = None
        self._last_event = -1
        self._renew_at: float | None = None
        self._to_renew: list[int] = []

    def step(self) -> float:
        self._plan_renewal(self._adviser.catch_up())
        batch = self._pace.batch(_BATCH)
        if arrived := self._ids(batch, Document.state == State.PENDING, Document.content.has()):
            made = self._adviser.advise(self._pace.between(arrived))
            if (threshold := self._adviser.automatic_threshold()) is not None:
                for document_id in (each for each in arrived if _joins_surely(made[each], threshold)):
                    self._file(document_id, threshold)
            return 0
        if self._to_renew:
            waiting = self._ids(batch, Document.id.in_(self._to_renew[:batch]), _WAITING)
            self._adviser.advise(self._pace.between(waiting))
            del self._to_renew[:batch]
            return 0.05
        return 1

    def _plan_renewal(self, last_event: int) -> None:
        """Lists show stored suggestions, which a new model or later filings may have outdated."""
        model, now = self._adviser.model, time.monotonic()
        if model != self._model and self._last_event >= 0:
            self._to_renew = self._ids(None, _WAITING)
        elif last_event != self._last_event:
            self._renew_at = now + _QUIET_SECONDS
        elif self._renew_at and self._renew_at <= now and not self._to_renew:
            self._to_renew, self._renew_at = self._outdated(last_event), None
        self._model, self._last_event = model, last_event

    def _outdated(self, last_event: int) -> list[int]:
        is_outdated: ColumnElement[bool] = exists().where(
            Advice.document_id == Document.id, Advice.after_event != last_event
        )
        if self._adviser.is_calibrated:  # the first model may have been trained while the daemon was down
            is_outdated |= Document.confidence.is_(None)
        return self._ids(_RENEWED_AFTER_FILINGS, _WAITING, is_outdated)

    def _file(self, document_id: int, threshold: float) -> None:
        with self._office.database.read() as session:
            document = session.get_one(Document, document_id)
        # Seeded by the delivery, so that reading a letter again does not draw its lot again.
        is_sampled = random.Random(document.origin).random() < self._office.settings.auto_file_sample
        if is_sampled or document.direction != Direction.INCOMING:
            return
        suggestions = self._adviser.suggestions_for(None, document_id)
        if _joins_surely(suggestions, threshold) and (case_id := suggestions[0].case_id):
            # A closed case, or a clerk who was quicker.
            with suppress(ConflictError):
                file_automatically(self._office, document_id, case_id)
                log.info("Filed automatically", extra={"document": document_id, "case": case_id})

    def _ids(self, limit: int | None, *conditions: ColumnElement[bool]) -> list[int]:
        query = select(Document.id).where(*conditions).order_by(Document.received_at, Document.id).limit(limit)
        with self._office.database.read() as session:
            return list(session.scalars(query))


def _joins_surely(suggestions: list[Suggestion], threshold: float) -> bool:
    return any(first.case_id and first.calibrated and first.probability >= threshold for first in suggestions[:1])
