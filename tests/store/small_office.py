"""Records for the tests of backups, checks and packages, made as the daemon and a clerk make them."""

import io
import json
import uuid

from sqlalchemy import inspect, select, text

from mtc.intake.readers import Reading
from mtc.records.deliveries import Delivery, register_deliveries
from mtc.records.filing import file_in_case, open_case
from mtc.records.numbering import NewCase
from mtc.records.readings import Result, store_readings
from mtc.records.suggestions import store_suggestions
from mtc.store.tables import Base, Case, Document, Filing, JrwaClass, SearchTerms, Unit


def add_plan(office):
    with office.database.write() as session:
        session.add(Unit(symbol="GN", name="Gospodarka nieruchomościami"))
        session.add(JrwaClass(symbol="6840", title="Sprzedaż nieruchomości", archival_category="A", is_final=True))
        session.add(JrwaClass(symbol="0050", title="Zarządzenia wójta", archival_category="B5", is_final=True))


def receive(office, content, name="pismo.txt", **delivery):
    original = office.originals.put(io.BytesIO(content.encode()))
    [document] = register_deliveries(office, None, [Delivery(uuid.uuid4().hex, name, original, **delivery)])
    reading = Reading(text=content, title=content[:40], sender="Józef Żółw", media_type="text/plain")
    store_readings(office, [Result(document.id, reading)])
    store_suggestions(office, {document.id: []}, 0)
    return document


def new_case(office, *texts, class_symbol="6840"):
    case = open_case(office, None, receive(office, texts[0]).id, NewCase(class_symbol, unit="GN")).case
    for later in texts[1:]:
        file_in_case(office, None, receive(office, later).id, case.id)
    return case


def fill(office):
    add_plan(office)
    new_case(office, "Wniosek o sprzedaż działki 12/3", "Wycena działki 12/3", "Protokół z przetargu")
    new_case(office, "Zarządzenie o dniu wolnym", class_symbol="0050")
    receive(office, "Skarga na hałas, jeszcze w kolejce")
    return office


def histories(office):
    query = select(Case.sign, Document.sha256).select_from(Filing).join(Case).join(Document)
    found = {}
    with office.database.read() as session:
        for sign, sha256 in session.execute(query.order_by(Document.received_at, Document.id)):
            found.setdefault(sign, []).append(sha256)
    return found


def all_rows(office):
    """Without the search terms, which each database spells in its own way."""
    terms = {kind.__tablename__ for kind in SearchTerms.__subclasses__()}
    with office.database.read() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in Base.metadata.sorted_tables
            if table.name not in terms
        }


def structure(database):
    with database.engine.connect() as connection:
        look = inspect(connection)
        triggers = "SELECT sql FROM sqlite_master WHERE type = 'trigger' OR sql LIKE '%VIRTUAL%'"
        return {
            table: [
                sorted(map(repr, look.get_columns(table))),
                look.get_pk_constraint(table),
                sorted(json.dumps(index, default=str) for index in look.get_indexes(table)),
                sorted(map(repr, look.get_foreign_keys(table))),
                sorted(map(repr, look.get_unique_constraints(table))),
            ]
            for table in look.get_table_names()
            if table != "alembic_version"
        } | {"search": sorted(connection.scalars(text(triggers))) if database.is_sqlite else None}
