"""The kinds of event in the log, and the log as people read it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, select

from mtc.messages import Message
from mtc.store.database import AnyQuery, AnyRow
from mtc.store.tables import Event, User


class Kind(StrEnum):
    REGISTERED = "registered"
    REPEATED = "repeated"
    SEPARATED = "separated"
    READ_AGAIN = "read_again"
    SPLIT = "split"
    CORRECTED = "corrected"
    ROUTED = "routed"
    ERASED = "erased"

    IMPORTED = "imported"
    FILED = "filed"
    FILED_AUTOMATICALLY = "filed_automatically"
    CONFIRMED = "confirmed"
    CLASSIFIED = "classified"
    REJECTED = "rejected"
    UNDONE = "undone"
    ADDED = "added"
    REMOVED = "removed"
    NOTED = "noted"

    OPENED = "opened"
    VOIDED = "voided"
    CLOSED = "closed"
    REOPENED = "reopened"
    RENAMED = "renamed"
    ASSIGNED = "assigned"
    CONTINUED = "continued"
    TOOK_OVER = "took_over"
    PLAN_CHANGED = "plan_changed"


DECISIONS = (Kind.FILED, Kind.CONFIRMED, Kind.CLASSIFIED, Kind.REJECTED)

_DESCRIPTIONS = {
    Kind.REGISTERED: Message("Registered the document"),
    Kind.REPEATED: Message("Recorded a repeat delivery"),
    Kind.SEPARATED: Message("Registered the repeat as a letter of its own"),
    Kind.READ_AGAIN: Message("Had the document read again"),
    Kind.SPLIT: Message("Split the file into letters"),
    Kind.CORRECTED: Message("Corrected the document's details"),
    Kind.ROUTED: Message("Sent the document to unit {unit}"),
    Kind.ERASED: Message("Erased the document"),
    Kind.IMPORTED: Message("Imported the document"),
    Kind.FILED: Message("Filed the document in the case"),
    Kind.FILED_AUTOMATICALLY: Message("Filed the document automatically"),
    Kind.CONFIRMED: Message("Confirmed the automatic filing"),
    Kind.CLASSIFIED: Message("Filed the document in class {symbol}, with no case"),
    Kind.REJECTED: Message("Set the document aside as not for registration"),
    Kind.UNDONE: Message("Returned the document to the queue"),
    Kind.ADDED: Message("Added the document to the case"),
    Kind.REMOVED: Message("Took the document out of the case"),
    Kind.NOTED: Message("Wrote a note"),
    Kind.OPENED: Message("Opened the case"),
    Kind.VOIDED: Message("Cancelled the empty case"),
    Kind.CLOSED: Message("Closed the case"),
    Kind.REOPENED: Message("Reopened the case"),
    Kind.RENAMED: Message("Changed the case's title"),
    Kind.ASSIGNED: Message("Assigned the case to {handler}"),
    Kind.CONTINUED: Message("Moved the case to sign {sign}"),
    Kind.TOOK_OVER: Message("Took over case {sign}"),
}


@dataclass(frozen=True)
class Action:
    number: int
    at: datetime
    # None for the program and the command line.
    person: str | None
    position: str
    description: Message
    document_id: int | None


def actions_where(condition: ColumnElement[bool]) -> AnyQuery:
    """A query for the rows that `action_of` takes."""
    columns = (Event.number, Event.at, User.full_name, User.position, Event.kind, Event.details, Event.document_id)
    return select(*columns).outerjoin(User, User.id == Event.user_id).where(condition)


def action_of(row: AnyRow) -> Action:
    description = _describe(Kind(row.kind), row.details or {})
    return Action(row.number, row.at, row.full_name, row.position or "", description, row.document_id)


def _describe(kind: Kind, details: dict[str, Any]) -> Message:
    if kind == Kind.ASSIGNED and details["deadline"]:
        handler, deadline = details["handler"], details["deadline"]
        return Message("Assigned the case to {handler}, due {deadline:date}", handler=handler, deadline=deadline)
    template = _DESCRIPTIONS[kind].template
    return Message(template, **{name: value for name, value in details.items() if f"{{{name}}}" in template})
