"""Who may see and do what. An actor of None is the command line or the program itself."""

from sqlalchemy import ColumnElement, and_, exists, or_, select, true
from sqlalchemy.orm import Session, aliased

from mtc.errors import ForbiddenError, NotFoundError
from mtc.records.values import IDS
from mtc.store.tables import Case, Document, Filing, Role, State, User

IN_A_CASE = (State.FILED, State.AUTOMATIC)

# Aliases, so that the rule also holds in a query that joins these tables for its own ends.
_filing, _case = aliased(Filing), aliased(Case)


def own_unit(actor: User | None) -> str | None:
    """The one unit that the actor is confined to, if they are."""
    return (actor.unit or "") if actor and actor.role == Role.CLERK else None


def units_of(actor: User | None) -> frozenset[str] | None:
    """The units whose cases the actor sees; None for all."""
    unit = own_unit(actor)
    return None if unit is None else frozenset({unit})


def sees_everything(actor: User | None) -> bool:
    return own_unit(actor) is None


def is_administrator(actor: User | None) -> bool:
    return actor is None or actor.role == Role.ADMINISTRATOR


def require_administrator(actor: User | None) -> None:
    if not is_administrator(actor):
        raise ForbiddenError("Only an administrator can do this.")


def require_registry(actor: User | None) -> None:
    if not sees_everything(actor):
        raise ForbiddenError("Only the registry or an administrator can do this.")


def cases_of(unit: str | None) -> ColumnElement[bool]:
    return true() if unit is None else Case.unit == unit


def documents_of(unit: str | None) -> ColumnElement[bool]:
    """A filed document belongs to the units that handle its cases, any other to the unit that it was sent to."""
    if unit is None:
        return true()
    in_its_case = exists().where(_filing.document_id == Document.id, _filing.case_id == _case.id, _case.unit == unit)
    is_filed = Document.state.in_(IN_A_CASE)
    return or_(and_(~is_filed, Document.unit == unit), and_(is_filed, in_its_case))


def visible_cases(actor: User | None) -> ColumnElement[bool]:
    return cases_of(own_unit(actor))


def visible_documents(actor: User | None) -> ColumnElement[bool]:
    return documents_of(own_unit(actor))


def load_case(session: Session, actor: User | None, case_id: int) -> Case:
    if case_id in IDS and (case := session.scalar(select(Case).where(Case.id == case_id, visible_cases(actor)))):
        return case
    raise NotFoundError("There is no such case.")


def load_document(session: Session, actor: User | None, document_id: int) -> Document:
    query = select(Document).where(Document.id == document_id, visible_documents(actor))
    if document_id in IDS and (document := session.scalar(query)):
        return document
    raise NotFoundError("There is no such document.")
