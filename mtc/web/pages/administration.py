"""Accounts and units."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from mtc.messages import Message
from mtc.records import units, users
from mtc.records.access import require_administrator
from mtc.store.tables import Role
from mtc.web.dependencies import Id
from mtc.web.visit import CurrentVisit, Text, Tick

router = APIRouter(prefix="/admin")
ChosenRole = Annotated[Role, Form()]


@router.get("/users")
def accounts(visit: CurrentVisit) -> Response:
    found = users.list_users(visit.office, visit.user)
    return visit.show("admin/users.html", accounts=found, units=units.list_units(visit.office))


@router.post("/users")
def create_account(
    visit: CurrentVisit,
    role: ChosenRole,
    login: Text = "",
    password: Text = "",
    full_name: Text = "",
    position: Text = "",
    unit: Text = "",
) -> Response:
    created = users.create_user(
        visit.office,
        visit.user,
        login=login,
        password=password,
        role=role,
        full_name=full_name,
        position=position,
        unit=unit or None,
    )
    return visit.go("/admin/users", Message("The account {login} is ready.", login=created.login))


@router.get("/users/{user_id}")
def one_account(visit: CurrentVisit, user_id: Id) -> Response:
    require_administrator(visit.user)
    found = users.get_user(visit.office, visit.user, user_id)
    return visit.show("admin/user.html", account=found, units=units.list_units(visit.office))


@router.post("/users/{user_id}")
def update_account(
    visit: CurrentVisit,
    user_id: Id,
    role: ChosenRole,
    full_name: Text = "",
    position: Text = "",
    unit: Text = "",
    active: Tick = False,
) -> Response:
    office, actor = visit.office, visit.user
    changed = users.update_user(
        office, actor, user_id, full_name=full_name, position=position, role=role, unit=unit or None, active=active
    )
    # Administrators who give up the role can no longer see the list.
    onward = "/" if changed.id == actor.id and role is not Role.ADMINISTRATOR else "/admin/users"
    return visit.go(onward, Message("The account {login} is saved.", login=changed.login))


@router.post("/users/{user_id}/password")
def reset_password(visit: CurrentVisit, user_id: Id, password: Text = "") -> Response:
    require_administrator(visit.user)
    users.set_password(visit.office, visit.user, user_id, password)
    return visit.go("/admin/users", Message("The new password is set, and that user's sessions are ended."))


@router.get("/units")
def all_units(visit: CurrentVisit) -> Response:
    require_administrator(visit.user)
    return visit.show("admin/units.html", units=units.list_units(visit.office))


@router.post("/units")
def save_unit(visit: CurrentVisit, symbol: Text = "", name: Text = "") -> Response:
    saved = units.save_unit(visit.office, visit.user, symbol, name)
    return visit.go("/admin/units", Message("The unit {unit} is saved.", unit=saved.symbol))
