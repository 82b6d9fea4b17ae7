"""How well the suggestions serve the clerks, and how long mail waits."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Generic, TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mtc.messages import Message
from mtc.records.access import require_registry
from mtc.records.placing import UNDECIDED
from mtc.store.office import Office
from mtc.store.tables import Document, User

Key = TypeVar("Key", date, str)

# Each with the age in days at which it starts.
_AGES = (
    (Message("Under a day"), 0),
    (Message("1–3 days"), 1),
    (Message("3–7 days"), 3),
    (Message("1–4 weeks"), 7),
    (Message("Over 4 weeks"), 28),
)


@dataclass(frozen=True)
class Agreement(Generic[Key]):
    key: Key
    decisions: int
    took_first: int

    @property
    def share(self) -> float:
        return self.took_first / self.decisions


@dataclass(frozen=True)
class Quality:
    # By each week's Monday, oldest first. A week with no decisions is left out.
    by_week: list[Agreement[date]]
    # The busiest class first.
    by_class: list[Agreement[str]]
    queue_ages: list[tuple[Message, int]]
    oldest_waiting: datetime | None


def quality_figures(office: Office, actor: User | None, weeks: int = 26) -> Quality:
    """Only decisions that still stand count, and a document that was later moved counts as a miss."""
    require_registry(actor)
    groups = (Document.reviewed_week, Document.class_symbol, Document.took_first)
    recent = Document.reviewed_week > office.today() - timedelta(weeks=weeks)
    with office.database.read() as session:
        rows = session.execute(select(*groups, func.count()).where(recent).group_by(*groups)).all()
        ages = _queue_ages(session, office.now())
        oldest = session.scalar(select(func.min(Document.received_at)).where(Document.state.in_(UNDECIDED)))
    by_week = _agreements([(week, took_first, count) for week, _, took_first, count in rows if week])
    by_class = _agreements([(symbol, took_first, count) for _, symbol, took_first, count in rows if symbol])
    return Quality(by_week, sorted(by_class, key=lambda each: -each.decisions), ages, oldest)


def _agreements(rows: list[tuple[Key, bool | None, int]]) -> list[Agreement[Key]]:
    decisions: Counter[Key] = Counter()
    taken: Counter[Key] = Counter()
    for key, took_first, count in rows:
        decisions[key] += count
        taken[key] += count if took_first else 0
    return [Agreement(key, decisions[key], taken[key]) for key in sorted(decisions)]


def _queue_ages(session: Session, now: datetime) -> list[tuple[Message, int]]:
    older = [func.count().filter(Document.received_at <= now - timedelta(days=days)) for _, days in _AGES[1:]]
    at_least = [*session.execute(select(func.count(), *older).where(Document.state.in_(UNDECIDED))).one(), 0]
    return [(label, at_least[index] - at_least[index + 1]) for index, (label, _) in enumerate(_AGES)]
