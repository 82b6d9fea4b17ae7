"""Sessions on SQLite or PostgreSQL. Writers take turns on both, so events are numbered in commit order."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Row, Select, create_engine, event, make_url, text
from sqlalchemy.orm import Session

# With any number of columns.
AnyQuery = Select[*tuple[Any, ...]]
AnyRow = Row[*tuple[Any, ...]]

_WRITE_LOCK_KEY = 0x6D7463
_PRAGMAS = (
    "busy_timeout=60000",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    # What is erased is overwritten.
    "secure_delete=ON",
    # The log shrinks again after a long import.
    "journal_size_limit=67108864",
)


class Database:
    def __init__(self, url: str) -> None:
        address = make_url(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        # Threads queue here: SQLite's own waiting is a slow back-off.
        self._turn = threading.Lock()
        self.engine = create_engine(address, pool_pre_ping=not self.is_sqlite, max_overflow=50, hide_parameters=True)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view of the records; it blocks nobody."""
        with Session(self.engine) as session:
            if self.is_sqlite:
                session.execute(text("BEGIN"))
            else:
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed when the block ends well. Keep it short: other writers wait."""
        begin = "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK_KEY})"
        with self._turn, Session(self.engine, expire_on_commit=False) as session:
            session.execute(text(begin))
            yield session
            session.commit()

    def flush_log(self) -> None:
        """Empty SQLite's write-ahead log, which still holds the pages as they were before a change."""
        if self.is_sqlite:
            with self.engine.connect() as connection:
                # Writers wait while this does, so it gives way to a long reader; the log is overwritten in time.
                connection.execute(text("PRAGMA busy_timeout=2000"))
                connection.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))
                connection.invalidate()

    def close(self) -> None:
        self.engine.dispose()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions begin explicitly, above
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
