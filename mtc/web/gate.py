"""Every request passes here first, so a route is private unless it is listed as public."""

from collections.abc import MutableMapping
from contextlib import nullcontext
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Request
from fastapi.responses import JSONResponse, RedirectResponse, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from mtc.messages import Message
from mtc.records import credentials
from mtc.service.pace import Pace
from mtc.store.office import Office
from mtc.store.tables import User
from mtc.web.csrf import SESSION_COOKIE
from mtc.web.dependencies import language_of

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
TOO_LARGE = Message("The request is larger than this server takes.")
_MEGABYTE = 1 << 20
_READING = ("GET", "HEAD")


def is_for_programs(path: str) -> bool:
    return path in ("/api", "/metrics") or path.startswith("/api/")


class Gate:
    """Finds the user before any of the body is read, limits the body, and adds the security headers."""

    def __init__(self, app: ASGIApp, office: Office, pace: Pace) -> None:
        self._app = app
        self._office = office
        self._pace = pace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_secured(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        answer = await self._admit(request)
        with self._pace.serving() if _is_awaited(request) else nullcontext():
            return await answer(scope, receive, send_secured)

    async def _admit(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        user = None
        if path != "/healthz" and not path.startswith("/static/"):
            user = request.state.user = await run_in_threadpool(self._find_user, request)
            if user is None and path != "/login":
                return _turn_away(request)
        limit = _MEGABYTE
        if user and request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            limit += self._office.settings.max_file_megabytes * _MEGABYTE
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            return JSONResponse({"detail": TOO_LARGE.render(language_of(request))}, 413)
        return RequestBodyLimitMiddleware(self._app, limit)

    def _find_user(self, request: Request) -> User | None:
        if is_for_programs(request.scope["path"]):
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() == "bearer":
                return credentials.token_user(self._office, token.strip())
            # The API checks no form tokens, so a browser's session may only read from it.
            if request.method not in _READING:
                return None
        secret = request.cookies.get(SESSION_COOKIE)
        return credentials.session_user(self._office, secret) if secret else None


def is_refresh(request: Request) -> bool:
    """A page asks for news by itself."""
    return request.headers.get("x-requested-with") == "live"


def _is_awaited(request: Request) -> bool:
    """By a user, and not by a monitor or an idle page."""
    is_polling = request.scope["path"] == "/metrics" or is_refresh(request)
    return getattr(request.state, "user", None) is not None and not is_polling


def _turn_away(request: Request) -> Response:
    path, query = request.scope["path"], request.scope["query_string"].decode(errors="replace")
    if is_for_programs(path):
        detail = "This needs a token: send the header Authorization: Bearer TOKEN."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
    wanted = quote(path) + (f"?{query}" if query else "") if request.method in _READING else referring_page(request)
    return RedirectResponse("/login" if wanted == "/" else f"/login?{urlencode({'next': wanted})}", 303)


def local_address(address: str) -> str:
    """The address if it is one of our own pages, else the front page."""
    is_ours = address.startswith("/") and not address.startswith("//") and "\\" not in address
    return address if is_ours and address.isprintable() else "/"


def referring_page(request: Request) -> str:
    try:
        parts = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return "/"
    return local_address(f"{parts.path}?{parts.query}" if parts.query else parts.path)
