"""Reaches the database that the settings name, or says in one sentence why it cannot. No sentence has the password."""

from importlib.util import find_spec

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from mtc.errors import SetupError
from mtc.settings import Settings
from mtc.store.database import Database

_POSTGRES_DEFAULTS = {"connect_timeout": "10", "client_encoding": "utf8"}


def connect(settings: Settings) -> Database:
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise SetupError("database_url must look like postgresql://user:password@host:5432/database.") from None
    if url.get_backend_name() == "postgresql":
        if not find_spec("psycopg"):
            raise SetupError("PostgreSQL needs an extra: install mtc again with pip install '.[postgres]'.")
        url = url.update_query_dict({**_POSTGRES_DEFAULTS, **url.query})
    database = Database(url.render_as_string(hide_password=False))
    try:
        database.engine.connect().close()
    except DBAPIError as error:
        raise SetupError("Cannot open the database {name}: {why}.", name=name_of(url), why=cause_of(error)) from None
    return database


def name_of(url: URL) -> str:
    return f"{url.database} on {url.host}" if url.host else str(url.database)


def cause_of(error: DBAPIError) -> str:
    """The driver's first line: the later ones may quote a row."""
    return " ".join(str(error.orig).partition("\n")[0].split()).rstrip(".")
