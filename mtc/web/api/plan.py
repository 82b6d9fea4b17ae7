"""The filing plan and the office's units."""

from fastapi import APIRouter

from mtc.records import plan, units
from mtc.web.api.models import JrwaClass, Shown
from mtc.web.dependencies import CurrentOffice, CurrentUser

router = APIRouter(tags=["plan"])


class CountedClass(Shown):
    """Counts include the classes below, and only what the user may see."""

    jrwa_class: JrwaClass
    cases: int
    open_cases: int
    loose_documents: int


class Branch(Shown):
    path: list[JrwaClass]
    """From the top of the plan down to the class itself."""
    children: list[CountedClass]


class Unit(Shown):
    symbol: str
    name: str


@router.get("/classes")
def get_branch(office: CurrentOffice, user: CurrentUser, symbol: str | None = None) -> Branch:
    """A class and those right below it. Without a symbol, the top of the plan."""
    return Branch.model_validate(plan.class_branch(office, user, symbol))


@router.get("/units")
def list_units(office: CurrentOffice) -> list[Unit]:
    return list(map(Unit.model_validate, units.list_units(office)))
