"""The law's arithmetic of days: deadlines, and how long a closed case is kept."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlalchemy import ColumnElement

from mtc.messages import Message
from mtc.records.values import typed_day
from mtc.store.office import Office
from mtc.store.tables import Document

_SATURDAY = 5
_TIMED_CATEGORY = re.compile(r"B(E?)(\d{1,3})")


@dataclass(frozen=True)
class Retention:
    category: str | None
    until: date | None
    explanation: Message


def start_of(office: Office, day: date) -> datetime:
    return datetime.combine(typed_day(day), time(), office.settings.timezone)


def received_between(office: Office, since: date | None, until: date | None) -> list[ColumnElement[bool]]:
    """Conditions on a document's day of receipt, both ends included."""
    conditions = [Document.received_at >= start_of(office, since)] if since else []
    if until:
        conditions.append(Document.received_at < start_of(office, until) + timedelta(days=1))
    return conditions


def deadline_after(start: date, days: int) -> date:
    """An end on a Saturday or a public holiday moves to the next working day (KPA art. 57)."""
    from holidays import country_holidays

    end, holidays = start + timedelta(days=days), country_holidays("PL")
    while end.weekday() >= _SATURDAY or end in holidays:
        end += timedelta(days=1)
    return end


def retention(category: str | None, closed_on: date) -> Retention:
    """Years count from the 1 January after the case was closed."""
    if timed := _TIMED_CATEGORY.fullmatch((category or "").upper()):
        until = date(closed_on.year + int(timed[2]), 12, 31)
        if timed[1]:
            why = Message("Kept until {day:date}, then appraised by the state archive.", day=until.isoformat())
            return Retention(category, until, why)
        return Retention(category, until, Message("Kept at least until {day:date}.", day=until.isoformat()))
    explanations = {
        "A": Message("Archival material, kept permanently."),
        "BC": Message("Kept for as long as it is of use."),
        "B": Message("Other law sets how long it is kept: see the notes of its class."),
    }
    unknown = Message("The filing plan gives no period for this class: keep it.")
    return Retention(category, None, explanations.get((category or "").upper(), unknown))
