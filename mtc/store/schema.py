"""The database's version. Only an upgrade or a restore loads Alembic: it would slow every start."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select, text

from mtc.errors import SetupError
from mtc.resources import bundled
from mtc.store.connecting import name_of
from mtc.store.database import Database
from mtc.store.tables import Base
from mtc.store.whole_files import partial_beside

# The newest migration. Revisions are numbered, so that an unknown one can be told to be newer.
REVISION = "0001"

_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def stored_revision(connection: Connection) -> str | None:
    """None for a database that has no tables of ours. One from a later release is refused."""
    if not inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(select(_VERSION))
    if revision and revision > REVISION:
        raise SetupError(
            "The database {name} is newer than this program (version {stored}, not {known}): upgrade mtc.",
            name=name_of(connection.engine.url),
            stored=revision,
            known=REVISION,
        )
    return revision


def require_current(database: Database) -> None:
    with database.engine.connect() as connection:
        revision = stored_revision(connection)
    name = name_of(database.engine.url)
    if revision is None:
        raise SetupError("The database {name} has no tables: run mtc init, or restore a backup.", name=name)
    if revision != REVISION:
        raise SetupError("The database {name} is from an older release: run mtc init to upgrade it.", name=name)


def require_blank(connection: Connection) -> None:
    """Refuse to build the tables in a database that cannot hold them."""
    name = name_of(connection.engine.url)
    if connection.dialect.name == "postgresql" and connection.scalar(text("SHOW server_encoding")) != "UTF8":
        raise SetupError("The database {name} is not in UTF-8: make it with createdb -E UTF8 -T template0.", name=name)
    if taken := sorted(Base.metadata.tables.keys() & inspect(connection).get_table_names()):
        raise SetupError("The database {name} has another program's table {table}.", name=name, table=taken[0])


def create(connection: Connection) -> None:
    """Build the current tables directly. A test holds them equal to what the migrations build."""
    require_blank(connection)
    Base.metadata.create_all(connection)
    _VERSION.create(connection, checkfirst=True)
    connection.execute(_VERSION.insert().values(version_num=REVISION))


def migrate(connection: Connection, revision: str) -> None:
    """Run the migrations up to a revision, inside the caller's transaction."""
    from alembic import command, config

    options = config.Config(attributes={"connection": connection})
    options.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(options, revision)


def upgrade(database: Database, stored: str) -> None:
    """All migrations or none, after a copy of a SQLite file."""
    if database.is_sqlite:
        path = Path(str(database.engine.url.database))
        _copy_sqlite(path, path.with_name(f"{path.name}.before-upgrade-from-{stored}"))
    with database.write() as session:
        migrate(session.connection(), REVISION)


def _copy_sqlite(source: Path, target: Path) -> None:
    try:
        with partial_beside(target) as partial, closing(sqlite3.connect(partial)) as copy:
            with closing(sqlite3.connect(source)) as original:
                original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it
    except sqlite3.Error as error:
        raise SetupError("Cannot copy the database before upgrading it: {why}.", why=str(error)) from None
