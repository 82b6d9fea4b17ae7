"""Reads one stored document in a limited child. The daemon and `mtc worker` both come here."""

import logging
import math
import os
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy.exc import OperationalError

from mtc.engine.types import Letter
from mtc.intake import attempts
from mtc.intake.attempts import Attempt
from mtc.intake.child import describe_fault
from mtc.intake.children import ChildError, ChildLimits, Children
from mtc.intake.readers import Limits, Reading, read_file
from mtc.messages import Message
from mtc.records.readings import Result, store_readings
from mtc.settings import Settings
from mtc.store.office import Office
from mtc.text.analysis import analyzer_for
from mtc.text.sentences import summarise

log = logging.getLogger(__name__)

TRIES = 3
# Generous, since a long scan is the likeliest bystander when the daemon is killed for another reason.
MOST_INTERRUPTIONS = 100


def reader_count(settings: Settings) -> int:
    return settings.readers or len(os.sched_getaffinity(0))


def start_readers(settings: Settings, scratch: Path, *, niceness: int = 0, seconds: float = math.inf) -> Children:
    limits = ChildLimits(min(seconds, settings.read_seconds), settings.read_megabytes, niceness)
    return Children(reader_count(settings), limits, scratch)


def limits_of(settings: Settings) -> Limits:
    return Limits(file_bytes=settings.max_file_megabytes << 20)


def letter_from(reading: Reading, received_at: datetime) -> Letter | None:
    """None for a file that could not be read."""
    if reading.problem and not reading.text.strip():
        return None
    return Letter(reading.text, received_at, reading.title, reading.sender, tuple(reading.references))


def read_limited(children: Children, settings: Settings, path: Path, name: str, *, ocr: bool = True) -> Reading:
    return children.call(partial(read_file, ocr=ocr, limits=limits_of(settings)), path, name)


def attempt_reading(office: Office, children: Children, attempt: Attempt, *, ocr: bool) -> Reading:
    """Raises ChildError when the reader fails, and OSError when the machine does."""
    if attempt.interruptions >= MOST_INTERRUPTIONS:
        return Reading(
            problem=Message("The program died {count} times while reading this.", count=attempt.interruptions)
        )
    path = office.originals.path(attempt.sha256)
    # With the whole store missing, it is a share that is away, and the file will be back.
    if not path.is_file() and any(office.originals.root.iterdir()):
        return Reading(problem=Message("The stored original is missing: restore it from a backup."))
    return read_limited(children, office.settings, path, attempt.name, ocr=ocr)


def read_in_full(office: Office, children: Children, document_id: int, last_try: bool) -> bool:
    """Read with OCR and store the result. False if the reader failed and the file deserves another try."""
    for attempt in attempts.begin(office.database, [document_id]):
        try:
            try:
                reading = attempt_reading(office, children, attempt, ocr=True)
            except ChildError as error:
                log.warning("Reading failed: %s", error, extra={"document": document_id})
                if not last_try:
                    return False
                reading = Reading(problem=error.message)
            keep_readings(office, {document_id: reading})
        finally:
            attempts.take_back(office.database, [document_id])
    return True


def keep_readings(office: Office, readings: Mapping[int, Reading]) -> None:
    """Store them in one commit. A fault that one of them causes is confined to it."""
    try:
        _store(office, readings)
    except (OperationalError, OSError):
        raise
    except Exception as error:
        problem = Message("What was read could not be stored ({fault}).", fault=describe_fault(error))
        for document_id, reading in readings.items():
            if len(readings) > 1:
                keep_readings(office, {document_id: reading})
            else:
                _store(office, {document_id: Reading(problem=problem)})


def _store(office: Office, readings: Mapping[int, Reading]) -> None:
    analyzer = analyzer_for(office.settings.language)
    results = [
        Result(document_id, reading, summarise(reading.title, reading.text, analyzer))
        for document_id, reading in readings.items()
    ]
    store_readings(office, results)
    for document_id, reading in readings.items():
        if reading.problem:
            # The template alone, since its values may come from the document.
            log.warning("Not read in full: %s", reading.problem.template, extra={"document": document_id})
