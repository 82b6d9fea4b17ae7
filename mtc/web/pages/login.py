"""Logging in and out."""

import logging
import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import RedirectResponse, Response

from mtc.messages import Message
from mtc.records import credentials, users
from mtc.web.csrf import SESSION_COOKIE, form_token
from mtc.web.dependencies import LANGUAGE_COOKIE, LANGUAGES, CurrentOffice, user_of
from mtc.web.gate import local_address
from mtc.web.templating import address
from mtc.web.throttle import LoginThrottle
from mtc.web.visit import CurrentVisit, Text, render, set_cookie

router = APIRouter()
_YEAR = 365 * 24 * 3600
_log = logging.getLogger(__name__)


@router.get("/login")
def login_page(
    request: Request, office: CurrentOffice, wanted: Annotated[str, Query(alias="next")] = "/", language: str = ""
) -> Response:
    if user_of(request):
        return RedirectResponse(local_address(wanted), 303)
    if language in LANGUAGES:
        again = RedirectResponse(address("/login", next=wanted), 303)
        set_cookie(request, again, LANGUAGE_COOKIE, language, _YEAR)
        return again
    # Until the login replaces it, the cookie only ties the form to this browser.
    secret = request.cookies.get(SESSION_COOKIE) or secrets.token_urlsafe()
    page = _form(request, wanted=wanted, csrf=form_token(secret), has_users=users.has_users(office))
    if not request.cookies.get(SESSION_COOKIE):
        set_cookie(request, page, SESSION_COOKIE, secret)
    return page


@router.post("/login")
def log_in(
    request: Request,
    office: CurrentOffice,
    login: Text = "",
    password: Text = "",
    wanted: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    throttle: LoginThrottle = request.app.state.throttle
    client = request.client.host if request.client else ""
    if minutes := throttle.minutes_to_wait(login, client):
        problem = Message("Too many failed attempts. Try again in {minutes} min.", minutes=minutes)
        refusal = _form(request, status=429, wanted=wanted, login=login, problem=problem)
        refusal.headers["Retry-After"] = str(60 * minutes)
        return refusal
    user = credentials.authenticate(office, login, password)
    if user is None:
        # What was typed as the login may be a password.
        _log.warning("A login from %s failed", client)
        problem = Message("The login or the password is wrong.")
        return _form(request, status=401, wanted=wanted, login=login, problem=problem)
    throttle.forgive(login, client)
    onward = RedirectResponse(local_address(wanted), 303)
    set_cookie(request, onward, SESSION_COOKIE, credentials.start_session(office, user))
    return onward


@router.post("/logout")
def log_out(visit: CurrentVisit) -> Response:
    credentials.end_session(visit.office, visit.session)
    onward = visit.go("/login")
    onward.delete_cookie(SESSION_COOKIE)
    return onward


def _form(request: Request, **values: Any) -> Response:
    usual: dict[str, Any] = {"login": "", "problem": None, "has_users": True, "languages": LANGUAGES}
    return render(request, "login.html", **usual | values)
