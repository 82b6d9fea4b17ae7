"""One filed document, as any source of history describes it."""

import datetime
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mtc.store.tables import Direction
from mtc.text.corpus import Closure, read_corpus
from mtc.text.signs import parse_sign


@dataclass(frozen=True, slots=True)
class Entry:
    # Becomes the document's origin. Two entries with one key are one document in two cases.
    key: str
    # Where in the source it stands, for errors.
    where: str
    category: str
    # With none, the document was given a class only.
    case: str | None = None

    # Of receipt or creation. Without it the date on the letter counts, and then the fallback.
    date: datetime.datetime | None = None
    letter_date: datetime.date | None = None
    fallback_date: datetime.datetime | None = None
    title: str | None = None
    sender: str | None = None
    sender_sign: str | None = None
    direction: Direction = Direction.INCOMING

    name: str | None = None
    # The file is stored and, unless its text is given, read.
    open: Callable[[], IO[bytes]] | None = None
    text: str | None = None

    unit: str | None = None
    case_title: str | None = None
    closed: Closure = False
    # For when the history's categories become the plan.
    class_title: str | None = None
    archival_category: str | None = None


def corpus_entries(path: Path, zone: datetime.tzinfo) -> Iterator[Entry]:
    """Lines are in order of arrival, so one with no date takes that of the line before."""
    latest = None
    for line in read_corpus(path, zone):
        latest = line.date or latest
        # Two files may both count their ids from 1.
        identity = "\n".join((line.id, line.text.strip() or line.title or ""))
        yield Entry(
            key="corpus:" + hashlib.sha256(identity.encode()).hexdigest()[:32],
            where=f"Line {line.number}",
            category=_with_its_zeros(line.category or "", line.case),
            case=line.case,
            date=latest,
            title=line.title,
            sender=line.sender,
            name=line.id,
            text=line.text,
            unit=line.unit,
            closed=line.closed,
        )


def _with_its_zeros(category: str, case: str | None) -> str:
    """Exported as a number, class 0050 becomes 50, which is another class. The case's sign still has the zeros."""
    sign = parse_sign(case) if case and f"0{category}" in case else None
    return sign.class_symbol if sign and sign.class_symbol.lstrip("0") == category else category
