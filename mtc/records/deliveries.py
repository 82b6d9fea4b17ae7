"""Registers what arrives: each delivery once, with its number in the register of incoming mail (RPW)."""

import errno
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import func, select

from mtc.errors import ConflictError
from mtc.records.access import own_unit
from mtc.records.events import Kind
from mtc.records.placing import require_undecided
from mtc.records.values import one_line
from mtc.records.work import Work, working
from mtc.store.office import Office
from mtc.store.originals import Original
from mtc.store.tables import Direction, Document, Source, State, User


@dataclass(frozen=True)
class Delivery:
    origin: str
    name: str
    original: Original
    source: Source = Source.INBOX
    direction: Direction = Direction.INCOMING
    received_at: datetime | None = None


def register_deliveries(office: Office, actor: User | None, deliveries: Sequence[Delivery]) -> list[Document]:
    """Register stored files in one commit. One whose origin is known already is returned as it is."""
    with working(office, actor) as work:
        return [_register(work, delivery, own_unit(actor)) for delivery in deliveries]


def split_document(office: Office, actor: User | None, document_id: int, parts: Sequence[Delivery]) -> list[Document]:
    """Replace a stack of letters, scanned as one file, with its parts."""
    with working(office, actor) as work:
        stack = work.document(document_id)
        require_undecided(work, stack)
        stack.state = State.SPLIT
        work.record(Kind.SPLIT, stack)
        parts = [
            replace(p, source=Source.SPLIT, direction=stack.direction, received_at=stack.received_at) for p in parts
        ]
        # The stack's unit was only a guess from its first letter, unless that unit's clerk is splitting it.
        documents = [_register(work, part, own_unit(actor)) for part in parts]
        for document in documents:
            document.split_from_id = stack.id
        return documents


def separate_repeat(office: Office, actor: User | None, document_id: int) -> Document:
    """Treat the same bytes, delivered again, as a letter of their own."""
    with working(office, actor) as work:
        document = work.document(document_id)
        if document.state != State.REPEAT:
            raise ConflictError("This document is not a repeat that waits for a decision.")
        document.state, document.repeat_of_id = State.PENDING, None
        _number(work, document)
        work.record(Kind.SEPARATED, document)
        return document


def request_reading(office: Office, actor: User | None, document_id: int) -> Document:
    """Send a document back to the readers, for instance once OCR is installed."""
    with working(office, actor) as work:
        document = work.document(document_id)
        require_undecided(work, document)
        if document.sha256 is None:
            raise ConflictError("This document has no file to read.")
        document.state, document.read_attempts, document.problem = State.PENDING, 0, None
        document.content = None
        work.record(Kind.READ_AGAIN, document)
        return document


def _register(work: Work, delivery: Delivery, unit: str | None) -> Document:
    session, sha256 = work.session, delivery.original.sha256
    if known := session.scalar(select(Document).where(Document.origin == delivery.origin)):
        return known
    # An erasure removes originals under the same lock, so a file that is here now will stay.
    if not (path := work.office.originals.path(sha256)).exists():
        raise FileNotFoundError(errno.ENOENT, "An erasure has just removed this original", str(path))
    first = session.scalar(select(Document).where(Document.sha256 == sha256).order_by(Document.id).limit(1))
    document = Document(
        origin=delivery.origin,
        source=delivery.source,
        direction=delivery.direction,
        state=State.REPEAT if first else State.PENDING,
        name=one_line(delivery.name),
        sha256=sha256,
        size=delivery.original.size,
        repeat_of_id=first.id if first else None,
        registered_at=work.office.now(),
        received_at=delivery.received_at or work.office.now(),
        unit=unit or (first.unit if first else None),
    )
    if first is None:
        _number(work, document)
    session.add(document)
    session.flush()
    work.record(Kind.REPEATED if first else Kind.REGISTERED, document)
    return document


def _number(work: Work, document: Document) -> None:
    """Rows are never deleted and writers take turns, so the next number is one more than the highest."""
    if document.direction == Direction.INCOMING:
        year = work.office.day_of(document.received_at).year
        last = work.session.scalar(select(func.max(Document.rpw_number)).where(Document.rpw_year == year))
        document.rpw_year, document.rpw_number = year, (last or 0) + 1
