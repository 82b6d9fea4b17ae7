"""Opens cases and gives them their signs: the next number for a unit, class and year, or the one that was typed."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from mtc.errors import ConflictError, ForbiddenError, InputError
from mtc.records.access import own_unit
from mtc.records.calendar import deadline_after
from mtc.records.events import Kind
from mtc.records.indexing import index_case
from mtc.records.units import ensure_unit, known_unit
from mtc.records.values import LONGEST_NAME, typed_line
from mtc.records.work import Work
from mtc.store.tables import Case, JrwaClass
from mtc.text.signs import Sign, parse_loose_sign, parse_sign, sign_key


@dataclass(frozen=True)
class NewCase:
    class_symbol: str
    title: str | None = None
    unit: str | None = None
    sign: str | None = None


def usable_class(session: Session, symbol: str) -> JrwaClass:
    """A class that takes documents."""
    symbol = typed_line(symbol)
    jrwa_class = session.get(JrwaClass, symbol)
    if jrwa_class is None or jrwa_class.retired:
        raise InputError("The filing plan has no class {symbol}.", symbol=symbol)
    if not jrwa_class.is_final:
        raise InputError("Class {symbol} is not final: choose one of the classes under it.", symbol=symbol)
    return jrwa_class


def sign_fields(name: str, began_on: date) -> dict[str, Any]:
    """The columns that follow from a case's sign, or from any other name that it has."""
    sign = parse_loose_sign(name)
    return {
        "sign": str(parse_sign(name) or name),
        "sign_key": sign_key(name),
        "year": sign.year if sign else began_on.year,
        "series": _series_of(sign) if sign else None,
        "number": sign.numbers[0] if sign else None,
    }


def create_case(work: Work, new: NewCase, *, title: str, began_on: date, unit: str | None) -> Case:
    """Open a case. The title and the unit given here stand in for those that `new` lacks."""
    jrwa_class, typed = usable_class(work.session, new.class_symbol), typed_line(new.sign, LONGEST_NAME)
    if typed:
        unit = _unit_of_typed(work, typed, jrwa_class) or _unit_for(work, new.unit or own_unit(work.actor) or unit)
    elif work.office.settings.issue_signs:
        unit = _unit_for(work, new.unit or own_unit(work.actor) or unit)
    else:
        raise InputError("This office's own system issues the signs: type the new case's sign.")
    if own_unit(work.actor) not in (None, unit):
        raise ForbiddenError("You can open cases only in your own unit.")

    case = _case_for_typed(work, typed) if typed else Case(**_next_sign(work, unit, jrwa_class.symbol))
    case.unit = case.sign_unit = unit
    case.class_symbol, case.title = jrwa_class.symbol, typed_line(new.title) or title
    case.opened_on = case.last_activity_on = began_on
    case.deadline = deadline_after(began_on, jrwa_class.deadline_days) if jrwa_class.deadline_days else None
    work.session.add(case)
    work.session.flush()
    work.record(Kind.OPENED, case=case)
    index_case(work, case)
    return case


def _unit_for(work: Work, symbol: str | None) -> str:
    default = work.office.settings.default_unit
    return (
        known_unit(work.session, symbol) if symbol and symbol != default else ensure_unit(work.session, default).symbol
    )


def _unit_of_typed(work: Work, typed: str, jrwa_class: JrwaClass) -> str | None:
    sign = parse_sign(typed)
    if sign is None:
        # Another system may name its cases as it likes; here it would be a slip of the keys.
        if work.office.settings.issue_signs:
            raise InputError("{sign} is not a case sign such as GN.6840.12.2027.", sign=typed)
        return None
    if sign.class_symbol != jrwa_class.symbol and not jrwa_class.from_history:
        raise InputError("The sign {sign} is not in class {symbol}.", sign=str(sign), symbol=jrwa_class.symbol)
    return ensure_unit(work.session, sign.unit).symbol


def _case_for_typed(work: Work, typed: str) -> Case:
    """After an undo, the cancelled case can be had back by typing its sign."""
    case = _case_signed(work, typed)
    if case is None:
        return Case(**sign_fields(typed, work.office.today()))
    if not case.voided or own_unit(work.actor) not in (None, case.unit):
        raise ConflictError("There is already a case {sign}.", sign=typed)
    case.voided, case.closed_on, case.assignee_id, case.instructions = False, None, None, ""
    return case


def _next_sign(work: Work, unit: str, class_symbol: str) -> dict[str, Any]:
    sign = Sign(unit, class_symbol, (1,), work.office.today().year)
    series = _series_of(sign)
    number = (work.session.scalar(select(func.max(Case.number)).where(Case.series == series)) or 0) + 1
    # A class taken from a history may give signs that do not parse, so an imported one may be outside its series.
    while _case_signed(work, name := str(replace(sign, numbers=(number,)))):
        number += 1
    return {"sign": name, "sign_key": sign_key(name), "year": sign.year, "series": series, "number": number}


def _case_signed(work: Work, sign: str) -> Case | None:
    return work.session.scalar(select(Case).where(Case.sign_key == sign_key(sign)))


def _series_of(sign: Sign) -> str:
    return sign_key(str(replace(sign, numbers=(0,))))
