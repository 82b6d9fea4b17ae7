"""The user's own settings, password and tokens, and the accessibility statement."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import Response

from mtc.errors import InputError
from mtc.messages import Message
from mtc.records import credentials, users
from mtc.web.csrf import SESSION_COOKIE
from mtc.web.dependencies import LANGUAGES, Id
from mtc.web.visit import CurrentVisit, FormId, Text, Tick, set_cookie

router = APIRouter()


@router.get("/account")
def account(visit: CurrentVisit) -> Response:
    return visit.show("account.html", languages=LANGUAGES)


@router.post("/account/preferences")
def set_preferences(
    visit: CurrentVisit, language: Annotated[Literal["pl", "en"], Form()], shortcuts: Tick = False
) -> Response:
    users.set_preferences(visit.office, visit.user, language=language, shortcuts=shortcuts)
    return visit.go_back(Message("Your settings are saved."))


@router.post("/account/password")
def change_password(visit: CurrentVisit, current: Text = "", password: Text = "", repeated: Text = "") -> Response:
    if password != repeated:
        raise InputError("The two new passwords differ.")
    users.set_password(visit.office, visit.user, visit.user.id, password, current=current)
    # The change has ended every session, this one too.
    visit.session = credentials.start_session(visit.office, visit.user)
    onward = visit.go("/account", Message("The password is changed, and your other sessions are ended."))
    set_cookie(visit.request, onward, SESSION_COOKIE, visit.session)
    return onward


@router.get("/tokens")
def tokens(visit: CurrentVisit) -> Response:
    return _tokens_page(visit, secret=None)


@router.post("/tokens")
def create_token(visit: CurrentVisit, user_id: FormId, name: Text = "") -> Response:
    return _tokens_page(visit, credentials.create_token(visit.office, visit.user, user_id, name))


@router.post("/tokens/{token_id}/revoke")
def revoke_token(visit: CurrentVisit, token_id: Id) -> Response:
    credentials.revoke_token(visit.office, visit.user, token_id)
    return visit.go("/tokens", Message("The token no longer works."))


@router.get("/accessibility")
def accessibility(visit: CurrentVisit) -> Response:
    return visit.show("accessibility.html")


def _tokens_page(visit: CurrentVisit, secret: str | None) -> Response:
    office, user = visit.office, visit.user
    owners = users.list_users(office, user) if visit.is_administrator else [user]
    return visit.show("admin/tokens.html", tokens=credentials.list_tokens(office, user), owners=owners, secret=secret)
