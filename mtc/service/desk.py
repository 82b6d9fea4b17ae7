"""What a clerk asks of the running daemon."""

import io
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import IO
from uuid import uuid4

from mtc.engine.types import Suggestion
from mtc.errors import ConflictError, MtcError
from mtc.intake.children import ChildError
from mtc.intake.names import display_name
from mtc.intake.readers import Reading
from mtc.intake.readers.limits import Budget
from mtc.records.deliveries import Delivery, register_deliveries, request_reading, split_document
from mtc.records.documents import get_document, get_documents
from mtc.records.filing import accept
from mtc.service.adviser import Adviser
from mtc.service.daemon import Daemon
from mtc.service.reading import letter_from, limits_of, read_limited
from mtc.store.tables import Direction, Document, Source, State, User

# A suggestion as a list showed it: a case's id, or the outcome and class of "no existing case".
Seen = int | tuple[str, str]


@dataclass(frozen=True)
class BulkResult:
    filed: list[int]
    left: list[int]


def upload(
    daemon: Daemon, actor: User | None, name: str, stream: IO[bytes], direction: Direction = Direction.INCOMING
) -> Document:
    """Store and register a file from a seekable stream. It is read in the background."""
    _admit(daemon, stream)
    original = daemon.office.originals.put(stream)
    delivery = Delivery(f"upload:{uuid4().hex}", _file_name(name), original, Source.UPLOAD, direction)
    [document] = register_deliveries(daemon.office, actor, [delivery])
    daemon.wake()
    return document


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
