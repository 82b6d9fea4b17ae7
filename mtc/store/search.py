"""The full-text index: FTS5 on SQLite, GIN over tsvector on PostgreSQL. Both hold ready terms, in no order."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from sqlalchemy import ColumnElement, cast, column, delete, insert, literal, table, text
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import InstrumentedAttribute, Session

from mtc.store.database import AnyQuery
from mtc.store.search_schema import index_of
from mtc.store.tables import CaseTerms, DocumentTerms, SearchTerms
from mtc.text.search_terms import Wanted

Query = TypeVar("Query", bound=AnyQuery)

# A tsvector holds a megabyte: some 80,000 different words.
_MOST_BYTES = 900_000


def put_terms(session: Session, kind: type[SearchTerms], terms: Mapping[int, Iterable[str]]) -> None:
    """Index records by their ids, in place of what they had. One with no terms leaves the index."""
    connection = session.connection()
    connection.execute(delete(kind).where(kind.id.in_(terms)))
    rows = [{"id": key, "terms": joined} for key, words in terms.items() if (joined := _joined(words))]
    if rows:
        # RETURNING makes one statement of many rows; FTS5 would flush its buffer after each statement.
        connection.execute(insert(kind).returning(kind.id), rows)


def matching(
    session: Session,
    query: Query,
    key: InstrumentedAttribute[int],
    kind: type[SearchTerms],
    wanted: Sequence[Wanted],
    ids: range,
) -> Query:
    """Narrow a query to the rows among `ids` that have everything wanted, the highest id first."""
    found: ColumnElement[int]
    if _is_sqlite(session):
        index = table(name := index_of(kind.__tablename__), column("rowid"), column(name))
        found, expression = index.c.rowid, _expression(wanted, '"{}"', '"{}"*', " OR ", " AND ")
        # The sum keeps the planner from looking each row up in the index, which costs far more than reading it.
        query = query.join(index, key == found + 0).where(index.c[name].match(expression))
    else:
        found, expression = kind.id.expression, _expression(wanted, "'{}'", "'{}':*", " | ", " & ")
        query = query.join(kind, key == found).where(kind.terms.bool_op("@@")(cast(literal(expression), TSQUERY)))
    return query.where(found >= ids.start, found < ids.stop).order_by(found.desc())


def purge_deleted(session: Session) -> None:
    """Rewrite SQLite's indexes without the terms of deleted rows. PostgreSQL's autovacuum does the same."""
    if _is_sqlite(session):
        for index in (index_of(kind.__tablename__) for kind in (DocumentTerms, CaseTerms)):
            session.execute(text(f"INSERT INTO {index} ({index}) VALUES ('optimize')"))


def _expression(wanted: Sequence[Wanted], whole: str, prefix: str, either: str, both: str) -> str:
    """Terms hold only letters and digits, so quoting them leaves no syntax to a user."""
    groups = ([*map(whole.format, each.terms), *map(prefix.format, each.prefixes)] for each in wanted)
    return both.join(f"({either.join(group)})" for group in groups)


def _joined(terms: Iterable[str]) -> str:
    return " ".join(terms).encode()[:_MOST_BYTES].decode(errors="ignore")


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"
