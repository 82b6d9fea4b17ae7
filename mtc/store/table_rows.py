"""Copies the tables out as lines of JSON and back in, in a form that both databases take."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from sqlalchemy import JSON, Connection, Date, DateTime, MetaData, Table, bindparam, func, select

Row = dict[str, Any]


def stored_tables(connection: Connection) -> list[Table]:
    """The tables as they stand in the database, which may be of an earlier release; referenced ones first."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: not name.startswith(("alembic_", "procrastinate_", "search_")))
    for table in metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=True)
    return metadata.sorted_tables


def dump_rows(connection: Connection, table: Table) -> Iterator[bytes]:
    names = [str(column.name) for column in table.columns]
    encode = json.JSONEncoder(ensure_ascii=False, default=lambda moment: moment.isoformat()).encode
    for row in connection.execute(select(table).order_by(*table.primary_key), execution_options={"yield_per": 200}):
        yield encode(dict(zip(names, row, strict=True))).encode() + b"\n"


class RowLoader:
    """Takes the lines of `dump_rows`, table after table, into empty tables."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._tables = {table.name: table for table in stored_tables(connection)}
        # A row may point at a later row of its own table, so such links are set last.
        self._links: dict[tuple[str, str], list[Row]] = defaultdict(list)

    def load(self, name: str, lines: list[bytes]) -> None:
        table = self._tables[name]
        rows: list[Row] = [json.loads(line) for line in lines]
        for column in table.columns:
            if isinstance(column.type, Date | DateTime):
                parse = date.fromisoformat if isinstance(column.type, Date) else datetime.fromisoformat
                for row in rows:
                    row[column.name] = row[column.name] and parse(row[column.name])
            elif any(key.column.table is table for key in column.foreign_keys):
                for row in (row for row in rows if row[column.name] is not None):
                    self._links[name, column.name].append({"source": row["id"], "target": row[column.name]})
                    row[column.name] = None
        # RETURNING makes it one statement for many rows; SQLite flushes its search index after each statement.
        self._connection.execute(table.insert().returning(*table.primary_key), rows)

    def finish(self) -> None:
        for (name, column), links in self._links.items():
            table = self._tables[name]
            link = table.update().where(table.c.id == bindparam("source")).values({column: bindparam("target")})
            self._connection.execute(link, links)
        if self._connection.dialect.name == "postgresql":
            self._advance_sequences()

    def _advance_sequences(self) -> None:
        for table in self._tables.values():
            if (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                self._connection.execute(select(func.setval(sequence, func.max(column))))
