"""Alembic's entry point. `mtc` hands it a connection; the `alembic` command gets the office in MTC_HOME."""

from alembic import context

from mtc.settings import load_settings
from mtc.store.connecting import connect
from mtc.store.tables import Base


def is_declared(name, kind, _parents):
    """The search tables and the workers' queue are not in the metadata."""
    return kind != "table" or not name.startswith(("search", "procrastinate_"))


def render_type(kind, item, _context):
    """Name the stored type, so that a migration never depends on today's classes."""
    if kind == "type" and type(item).__module__ == Base.__module__:
        return f"sa.{item.impl!r}"
    return False


def run(connection):
    context.configure(
        connection,
        target_metadata=Base.metadata,
        include_name=is_declared,
        render_item=render_type,
        render_as_batch=True,
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with connect(load_settings()).write() as session:
        run(session.connection())
