"""What a clerk asks of the running daemon."""

import io
import shutil
import tempfile
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import IO
from uuid import uuid4

from sqlalchemy import func, select, tuple_

from mtc.engine.types import Suggestion
from mtc.errors import ConflictError, MtcError
from mtc.intake.children import ChildError
from mtc.intake.names import display_name
from mtc.intake.readers import Reading
from mtc.intake.readers.limits import Budget
from mtc.records.access import sees_everything, visible_cases
from mtc.records.deliveries import Delivery, register_deliveries, request_reading, split_document
from mtc.records.documents import get_document, get_documents
from mtc.records.filing import accept, file_in_case
from mtc.records.paging import bounded_count
from mtc.records.queue import QueueFilter, queue_query
from mtc.service.adviser import Adviser
from mtc.service.daemon import Daemon
from mtc.service.reading import letter_from, limits_of, read_limited
from mtc.store.office import Office
from mtc.store.tables import Case, Direction, Document, Source, State, User

# A suggestion as a list showed it: a case's id, or the outcome and class of "no existing case".
Seen = int | tuple[str, str]
_READING_SECONDS = 20
# The values of a reason that come from the filing plan, which everybody may read.
_FROM_THE_PLAN = {"symbol", "branch", "title"}


@dataclass(frozen=True)
class BulkResult:
    filed: list[int]
    left: list[int]


@dataclass(frozen=True)
class QueueWindow:
    documents: Sequence[Document]
    # The one before the document that the window was asked for.
    previous_id: int | None
    total: int


def queue_window(office: Office, actor: User | None, wanted: QueueFilter, around: Document, size: int) -> QueueWindow:
    """The page of the queue on which a document stands, or would stand."""
    queue = queue_query(actor, wanted, Document)
    is_earlier = tuple_(Document.received_at, Document.id) < (around.received_at, around.id)
    with office.database.read() as session:
        total, place = bounded_count(session, queue), bounded_count(session, queue.where(is_earlier))
        start = max(min(place, total - 1), 0) // size * size
        lead = min(start, 1)
        found = session.scalars(queue.offset(start - lead).limit(size + lead)).all()
    before = found[: place - start + lead]
    return QueueWindow(found[lead:], before[-1].id if before else None, total)


def as_told_to(actor: User | None, suggestion: Suggestion) -> Suggestion:
    """The reasons for "no existing case" rest on every unit's files: a name typical of a class gives a case away."""
    if suggestion.case is not None or sees_everything(actor):
        return suggestion
    return replace(suggestion, reasons=[each for each in suggestion.reasons if each.values.keys() <= _FROM_THE_PLAN])


def upload(
    daemon: Daemon, actor: User | None, name: str, stream: IO[bytes], direction: Direction = Direction.INCOMING
) -> Document:
    """Store and register a file from a seekable stream. It is read in the background."""
    return upload_all(daemon, actor, [(name, stream)], direction)[0]


def upload_all(
    daemon: Daemon, actor: User | None, files: Sequence[tuple[str, IO[bytes]]], direction: Direction
) -> list[Document]:
    """All of the files or none, so that a second try makes no repeats."""
    for _, stream in files:
        _admit(daemon, stream)
    put = daemon.office.originals.put
    deliveries = [
        Delivery(f"upload:{uuid4().hex}", _file_name(name), put(stream), Source.UPLOAD, direction)
        for name, stream in files
    ]
    documents = register_deliveries(daemon.office, actor, deliveries)
    daemon.wake()
    return documents


def file_once_read(office: Office, actor: User | None, ids: Collection[int], case_id: int) -> BulkResult:
    """File new uploads in a case. Repeats, and what takes long to read, are left in the queue."""
    deadline, filed = time.monotonic() + _READING_SECONDS, []
    for document_id in ids:
        with suppress(MtcError):
            while get_document(office, actor, document_id).state == State.PENDING and time.monotonic() < deadline:
                time.sleep(0.05)
            filed.append(file_in_case(office, actor, document_id, case_id).document.id)
    return BulkResult(filed, sorted({*ids} - {*filed}))


def usual_units(office: Office, actor: User | None, symbols: Collection[str]) -> dict[str, str]:
    """By class, the unit of its newest case."""
    newest = select(func.max(Case.id)).where(Case.class_symbol.in_(symbols), ~Case.voided, visible_cases(actor))
    query = select(Case.class_symbol, Case.unit).where(Case.id.in_(newest.group_by(Case.class_symbol)))
    with office.database.read() as session:
        return dict(session.execute(query).all())


def read_again(daemon: Daemon, actor: User | None, document_id: int) -> None:
    request_reading(daemon.office, actor, document_id)
    daemon.wake()


def split(daemon: Daemon, actor: User | None, document_id: int, first_pages: Sequence[int]) -> list[Document]:
    """Make a document of each letter in a scanned stack, given the pages where they begin. The stack is kept."""
    from mtc.intake.previews import split_pages

    office = daemon.office
    stack = get_document(office, actor, document_id)
    if stack.sha256 is None or stack.state not in (State.WAITING, State.UNREADABLE):
        raise ConflictError("Only a file that waits for a decision can be split.")
    letters = daemon.run_limited(split_pages, office.originals.path(stack.sha256), list(first_pages))
    stem, suffix = Path(stack.name).stem, Path(stack.name).suffix
    parts = [
        Delivery(f"split:{uuid4().hex}", f"{stem} ({number}){suffix}", office.originals.put(io.BytesIO(letter)))
        for number, letter in enumerate(letters, 1)
    ]
    documents = split_document(office, actor, document_id, parts)
    daemon.wake()
    return documents


def suggest_for_file(
    daemon: Daemon, actor: User | None, name: str, stream: IO[bytes]
) -> tuple[Reading, list[Suggestion]]:
    """Read a file and suggest for it. Nothing is stored."""
    settings = daemon.office.settings
    _admit(daemon, stream)
    settings.scratch.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=settings.scratch) as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        try:
            reading = read_limited(daemon.desk_children, settings, Path(copy.name), _file_name(name), ocr=False)
            if reading.needs_ocr:
                reading = read_limited(daemon.desk_scanners, settings, Path(copy.name), _file_name(name))
        except ChildError as error:
            reading = Reading(problem=error.message)
    letter = letter_from(reading, daemon.office.now())
    return reading, daemon.adviser.suggest(letter, actor) if letter else []


def accept_seen(adviser: Adviser, actor: User | None, seen: Mapping[int, Seen]) -> BulkResult:
    """Accept for each document, oldest first, the suggestion that the clerk saw, if it still is the first."""
    office, filed = adviser.office, []
    waiting = [document for document in get_documents(office, actor, seen) if document.state == State.WAITING]
    for document in sorted(waiting, key=lambda document: (document.received_at, document.id)):
        # Somebody else may be at work on the same list, and a new case may need a sign typed.
        with suppress(MtcError):
            suggestions = adviser.suggestions_for(actor, document.id)
            if suggestions and seen[document.id] == (
                (first := suggestions[0]).case_id or (first.outcome, first.category)
            ):
                accept(office, actor, document.id, first)
                filed.append(document.id)
    return BulkResult(filed, sorted(seen.keys() - filed))


def _admit(daemon: Daemon, stream: IO[bytes]) -> None:
    Budget(limits_of(daemon.office.settings), ocr=False).admit_file(stream.seek(0, io.SEEK_END))
    stream.seek(0)


def _file_name(sent: str) -> str:
    """Some clients send a whole path."""
    return display_name(PureWindowsPath(sent).name)
