"""The database itself keeps the event log append-only, so that no fault or stray statement rewrites the past."""

from sqlalchemy import Connection, text

_REFUSAL = "'The event log is append-only'"
_SQLITE = tuple(
    f"CREATE TRIGGER events_no_{change} BEFORE {change} ON events BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
    for change in ("update", "delete")
)
_POSTGRES = (
    "CREATE OR REPLACE FUNCTION events_refuse() RETURNS trigger LANGUAGE plpgsql"
    f" AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$",
    "CREATE TRIGGER events_no_change BEFORE UPDATE OR DELETE ON events FOR EACH ROW EXECUTE FUNCTION events_refuse()",
)


def protect_log(connection: Connection) -> None:
    for statement in _SQLITE if connection.dialect.name == "sqlite" else _POSTGRES:
        connection.execute(text(statement))
