"""Commands that manage users, units and API tokens."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from mtc.cli.common import AsJson, current_office, print_json

app = typer.Typer()
_users = typer.Typer(no_args_is_help=True, help="Add, list and change users.")
_units = typer.Typer(no_args_is_help=True, help="Add and list the office's units.")
_tokens = typer.Typer(no_args_is_help=True, help="Add, list and revoke API tokens.")
app.add_typer(_users, name="user")
app.add_typer(_units, name="unit")
app.add_typer(_tokens, name="token")

_USER_FIELDS = ("login", "full_name", "position", "role", "unit", "active")


class RoleName(StrEnum):
    """The roles again, since loading the tables would slow `mtc --help`."""

    ADMINISTRATOR = "administrator"
    REGISTRY = "registry"
    CLERK = "clerk"


@_users.command("add")
def add_user(
    login: str,
    role: Annotated[RoleName, typer.Option(help="A clerk sees one unit; the registry sees all.")] = RoleName.CLERK,
    name: Annotated[str, typer.Option(help="The full name, for case records.")] = "",
    position: Annotated[str, typer.Option(help="The post, for case records.")] = "",
    unit: str | None = None,
) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from mtc.records.users import create_user
    from mtc.store.tables import Role

    if role == RoleName.CLERK and not unit:
        raise typer.BadParameter("give a clerk's --unit, or another --role")
    office, password = current_office(), _new_password()
    user = create_user(
        office, None, login=login, password=password, role=Role(role), full_name=name, position=position, unit=unit
    )
    print(f"Added {user.login} ({user.role}).")


@_users.command("change")
def change_user(
    login: str,
    role: RoleName | None = None,
    name: str | None = None,
    position: str | None = None,
    unit: str | None = None,
    active: Annotated[bool | None, typer.Option("--enable/--disable")] = None,
) -> None:
    """Change a user's details, or switch the account off."""
    from mtc.records.users import find_user, update_user
    from mtc.store.tables import Role

    office = current_office()
    user = find_user(office, login)
    update_user(
        office,
        None,
        user.id,
        full_name=name or user.full_name,
        position=user.position if position is None else position,
        role=Role(role or user.role),
        unit=user.unit if unit is None else unit,
        active=user.active if active is None else active,
    )
    print(f"Changed {user.login}.")


@_users.command()
def password(login: str) -> None:
    """Set a new password, and end the user's sessions."""
    from mtc.records.users import find_user, set_password

    office = current_office()
    user = find_user(office, login)
    set_password(office, None, user.id, _new_password())
    print(f"Changed the password of {user.login}.")


@_users.command("list")
def show_users(as_json: AsJson = False) -> None:
    """List the users."""
    from mtc.records.users import list_users

    for user in list_users(current_office(), None):
        if as_json:
            print_json({name: getattr(user, name) for name in _USER_FIELDS})
        else:
            role = user.role if user.active else "disabled"
            print(f"{user.login:<16}  {role:<13}  {user.unit or '':<8}  {user.full_name}")


@_units.command("add")
def add_unit(symbol: str, name: Annotated[str, typer.Argument()] = "") -> None:
    """Add a unit, or rename it. Its symbol, such as GN, starts its case signs."""
    from mtc.records.units import save_unit

    unit = save_unit(current_office(), None, symbol, name)
    print(f"{unit.symbol}  {unit.name}")


@_units.command("list")
def show_units(as_json: AsJson = False) -> None:
    """List the units."""
    from mtc.records.units import list_units

    for unit in list_units(current_office()):
        if as_json:
            print_json({"symbol": unit.symbol, "name": unit.name})
        else:
            print(f"{unit.symbol:<10}  {unit.name}")


@_tokens.command("add")
def add_token(login: str, name: Annotated[str, typer.Argument(help="What will use it.")] = "API") -> None:
    """Print a new token that acts as the user. It cannot be shown again."""
    from mtc.records.credentials import create_token
    from mtc.records.users import find_user

    office = current_office()
    print(create_token(office, None, find_user(office, login).id, name))


@_tokens.command("list")
def show_tokens(as_json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    from mtc.records.credentials import list_tokens

    office = current_office()
    for token in list_tokens(office, None):
        if as_json:
            print_json({"id": token.id, "login": token.user.login, "name": token.name, "created_at": token.created_at})
        else:
            print(f"{token.id:>5}  {office.day_of(token.created_at)}  {token.user.login:<16}  {token.name}")


@_tokens.command()
def revoke(token: Annotated[int, typer.Argument(help="Its id, from mtc token list.")]) -> None:
    """End a token."""
    from mtc.records.credentials import revoke_token

    revoke_token(current_office(), None, token)
    print(f"Token {token} is revoked.")


def _new_password() -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
