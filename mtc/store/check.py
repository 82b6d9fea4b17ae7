"""Verifies the originals against their hashes, and the database against the files. It changes nothing."""

import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlalchemy import exists, select, text
from sqlalchemy.orm import Session

from mtc.progress import track
from mtc.store.office import Office
from mtc.store.tables import Document, Filing, State


@dataclass(frozen=True)
class Finding:
    """An `orphaned` original is whole, but no document has it: a crash before a commit leaves one, and no loss."""

    kind: Literal["missing", "damaged", "orphaned", "foreign", "database"]
    detail: str
    path: Path | None = None

    @property
    def is_fault(self) -> bool:
        return self.kind != "orphaned"


def check(office: Office) -> Iterator[Finding]:
    started = time.time()
    with office.database.read() as session:
        yield from _check_database(office, session)
        hashes = originals_in_use(session)
    for sha256 in track(hashes, "Checking originals"):
        yield from _check_original(office, sha256)
    yield from _check_other_files(office, set(hashes), started)


def originals_in_use(session: Session) -> list[str]:
    query = select(Document.sha256).where(Document.sha256.is_not(None)).distinct().order_by(Document.sha256)
    return [str(sha256) for sha256 in session.scalars(query)]


def is_in_use(office: Office, sha256: str) -> bool:
    """Now, as opposed to in an earlier snapshot: the daemon registers and erases meanwhile."""
    return bool(_documents_with(office, sha256))


def _documents_with(office: Office, sha256: str) -> str:
    with office.database.read() as session:
        rows = session.execute(select(Document.id, Document.name).where(Document.sha256 == sha256).limit(10))
        return ", ".join(f"document {number} ({name})" for number, name in rows)


def _check_database(office: Office, session: Session) -> Iterator[Finding]:
    if office.database.is_sqlite:
        for verdict in session.scalars(text("PRAGMA integrity_check")):
            if verdict != "ok":
                yield Finding("database", verdict)
        for table, row, parent, _ in session.execute(text("PRAGMA foreign_key_check")):
            yield Finding("database", f"row {row} of {table} points at a missing row of {parent}")
    is_filed = Document.state.in_([State.FILED, State.AUTOMATIC])
    for number in session.scalars(
        select(Document.id).where(is_filed, ~exists().where(Filing.document_id == Document.id))
    ):
        yield Finding("database", f"document {number} is marked as filed but is in no case")


def _check_original(office: Office, sha256: str) -> Iterator[Finding]:
    path = office.originals.path(sha256)
    try:
        if hash_of(path) != sha256:
            yield Finding("damaged", f"the original of {_documents_with(office, sha256)} has changed", path)
    except FileNotFoundError:
        if documents := _documents_with(office, sha256):
            yield Finding("missing", f"the original of {documents}", path)
    except OSError as error:
        yield Finding("damaged", f"the original of {_documents_with(office, sha256)}: {error.strerror}", path)


def _check_other_files(office: Office, in_use: set[str], started: float) -> Iterator[Finding]:
    originals = office.originals
    for path in originals.root.rglob("*"):
        is_in_place = path == originals.path(path.name)
        if (is_in_place and path.name in in_use) or path.is_relative_to(originals.staging) or path.is_dir():
            continue
        try:
            if not (is_in_place and hash_of(path) == path.name):
                yield Finding("foreign", "an orphaned file that mtc did not put here", path)
            elif path.stat().st_mtime < started and not is_in_use(office, path.name):
                yield Finding("orphaned", "no document has this original", path)
        except FileNotFoundError:
            continue  # erased since it was listed


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
