"""Pages of long lists. Nothing here counts or reads a whole list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Select, func, literal, select
from sqlalchemy.orm import Session

T = TypeVar("T")

COUNT_LIMIT = 10_000
_LAST_PAGE = 1_000_000
_LARGEST_PAGE = 1_000


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    size: int
    has_more: bool


def read_page(session: Session, query: Select[Any], number: int, size: int) -> Page[Any]:
    """One page of a query's first column, counting pages from 1."""
    size = bounded_size(size)
    start = page_start(number, size)
    rows = session.scalars(query.offset(start).limit(size + 1)).all()
    return Page(rows[:size], start // size + 1, size, len(rows) > size)


def page_start(number: int, size: int) -> int:
    return (min(max(number, 1), _LAST_PAGE) - 1) * size


def bounded_size(size: int) -> int:
    return min(max(size, 1), _LARGEST_PAGE)


def bounded_count(session: Session, query: Select[Any]) -> int:
    ones = query.with_only_columns(literal(1), maintain_column_froms=True).order_by(None).limit(COUNT_LIMIT)
    return session.scalar(select(func.count()).select_from(ones.subquery())) or 0
