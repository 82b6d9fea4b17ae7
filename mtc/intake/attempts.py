"""Which documents are still to be read, and how often each one's reading began and never ended.

An attempt is counted before it begins, because a file that takes the whole machine down leaves no time afterwards.
"""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import and_, select, update

from mtc.store.database import Database
from mtc.store.tables import Document, State

_UNREAD = and_(Document.state == State.PENDING, ~Document.content.has())


@dataclass(frozen=True)
class Attempt:
    document_id: int
    sha256: str
    name: str
    # Earlier attempts that ended with the death of the daemon or worker, whoever was to blame.
    interruptions: int


def unread(database: Database) -> dict[int, int]:
    """The interruptions of each unread document: the least interrupted first, then the oldest."""
    query = select(Document.id, Document.read_attempts).where(_UNREAD).order_by(Document.read_attempts, Document.id)
    with database.read() as session:
        return dict(session.execute(query).all())


def begin(database: Database, document_ids: Collection[int]) -> list[Attempt]:
    """Count an attempt at each of these documents that is still unread."""
    counted = update(Document).where(Document.id.in_(document_ids), _UNREAD)
    counted = counted.values(read_attempts=Document.read_attempts + 1)
    with database.write() as session:
        rows = session.connection().execute(
            counted.returning(Document.id, Document.sha256, Document.name, Document.read_attempts - 1)
        )
        return [Attempt(row.id, row.sha256, row.name, row[-1]) for row in sorted(rows, key=lambda row: row.id)]


def take_back(database: Database, document_ids: Collection[int]) -> None:
    """These attempts ended without a reading, but we lived to see it."""
    counted = update(Document).where(Document.id.in_(document_ids), Document.read_attempts > 0)
    with database.write() as session:
        session.connection().execute(counted.values(read_attempts=Document.read_attempts - 1))
