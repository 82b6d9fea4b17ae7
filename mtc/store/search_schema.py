"""The full-text indexes, which follow the tables of terms. Every name here starts with `search_`."""

from sqlalchemy import Connection, text

# Cases are searched as one types, and short prefixes are slow without an index of their own.
_FTS_OPTIONS = {"document_terms": "", "case_terms": ", prefix='1 2 3 4'"}


def index_of(table: str) -> str:
    return f"search_{table}"


def create_indexes(connection: Connection) -> None:
    for table in _FTS_OPTIONS:
        gin = f"CREATE INDEX IF NOT EXISTS {index_of(table)} ON {table} USING gin (terms)"
        for statement in _fts5(table) if connection.dialect.name == "sqlite" else [gin]:
            connection.execute(text(statement))


def _fts5(table: str) -> list[str]:
    index = index_of(table)
    return [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5(terms, content='{table}', content_rowid='id',"
        f" tokenize='ascii', detail='none', columnsize=0{_FTS_OPTIONS[table]})",
        f"CREATE TRIGGER IF NOT EXISTS {index}_insert AFTER INSERT ON {table} BEGIN"
        f" INSERT INTO {index} (rowid, terms) VALUES (new.id, new.terms); END",
        f"CREATE TRIGGER IF NOT EXISTS {index}_delete AFTER DELETE ON {table} BEGIN"
        f" INSERT INTO {index} ({index}, rowid, terms) VALUES ('delete', old.id, old.terms); END",
    ]
