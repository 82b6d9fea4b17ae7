"""The office's units."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from mtc.errors import InputError
from mtc.records.access import require_administrator
from mtc.records.values import LONGEST_NAME, typed_line
from mtc.store.office import Office
from mtc.store.tables import Unit, User
from mtc.text.signs import Sign, parse_sign, sign_key


def list_units(office: Office) -> list[Unit]:
    with office.database.read() as session:
        return list(session.scalars(select(Unit).order_by(Unit.symbol)))


def unit_symbol(office: Office, typed: str) -> str:
    with office.database.read() as session:
        return known_unit(session, typed)


def save_unit(office: Office, actor: User | None, symbol: str, name: str) -> Unit:
    """Add a unit, or rename it."""
    require_administrator(actor)
    symbol, name = typed_line(symbol, LONGEST_NAME), typed_line(name)
    with office.database.write() as session:
        unit = _find(session, symbol)
        if unit is None:
            if not (sign := parse_sign(_sign_in(symbol))) or sign.class_symbol != "123":
                raise InputError("A unit's symbol starts its case signs, so it must look like GN or OR-II.")
            unit = ensure_unit(session, sign.unit)
        unit.name = name or unit.name
        return unit


def ensure_unit(session: Session, symbol: str) -> Unit:
    """The unit, added under its own symbol if it is new."""
    unit = _find(session, symbol)
    if unit is None:
        session.add(unit := Unit(symbol=symbol, name=symbol))
        session.flush()
    return unit


def known_unit(session: Session, symbol: str) -> str:
    """The unit's symbol as the office writes it."""
    symbol = typed_line(symbol)
    if unit := _find(session, symbol):
        return unit.symbol
    raise InputError("There is no unit {unit}.", unit=symbol)


def _find(session: Session, symbol: str) -> Unit | None:
    """Symbols that would give the same signs name the same unit."""
    if unit := session.get(Unit, symbol):
        return unit
    key = sign_key(_sign_in(symbol))
    return next((unit for unit in session.scalars(select(Unit)) if sign_key(_sign_in(unit.symbol)) == key), None)


def _sign_in(unit: str) -> str:
    return str(Sign(unit, "123", (1,), 2000))
