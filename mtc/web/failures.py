"""Failures as their reader wants them: a page for a person, JSON for a program or for our own script."""

from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from mtc.errors import ConflictError, ForbiddenError, InputError, MtcError, NotFoundError
from mtc.messages import Message
from mtc.text.folding import clean
from mtc.web.dependencies import language_of, user_of
from mtc.web.gate import SECURITY_HEADERS, TOO_LARGE, is_for_programs, referring_page
from mtc.web.visit import Visit, render

_STATUSES = {ForbiddenError: 403, NotFoundError: 404, ConflictError: 409, InputError: 422}
_UNSERVED = {**dict.fromkeys((404, 405), Message("There is nothing at this address.")), 413: TOO_LARGE}


def handle_failures(app: FastAPI) -> None:
    app.exception_handler(MtcError)(_refused)
    app.exception_handler(HTTPException)(_unserved)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(Exception)(_broken)


def _refused(request: Request, error: MtcError) -> Response:
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)
    return _answer(request, status, error.message)


def _unserved(request: Request, error: HTTPException) -> Response:
    message = _UNSERVED.get(error.status_code, Message("The request could not be read."))
    if error.detail.startswith("Too many"):  # Starlette's limit on the parts of a form
        message = Message("At most 1000 files or rows can be sent at once.")
    return _answer(request, error.status_code, message, error.headers)


def _malformed(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if is_for_programs(request.scope["path"]):
        field, why = clean(".".join(map(str, first["loc"]))), clean(first["msg"])
        return _answer(request, 422, Message("The value of {field} is wrong: {why}.", field=field, why=why))
    if first["loc"][0] == "path":
        return _unserved(request, HTTPException(404))
    return _answer(request, 422, _for_a_person(first["type"]))


def _for_a_person(fault: str) -> Message:
    """From the type of a pydantic error."""
    if fault == "missing":
        return Message("A required field is empty.")
    if fault.startswith("date"):
        return Message("A date is incomplete, or there is no such day.")
    if fault.startswith(("int", "greater", "less")):
        return Message("A number is not whole, or is too large or too small.")
    return Message("A field holds a value that does not fit. Check it and try again.")


def _broken(request: Request, error: Exception) -> Response:
    # The server logs the traceback. This handler runs outside the gate, so it adds the gate's headers.
    if isinstance(error, OperationalError | OSError):
        message = Message("The database or the disk does not answer. Try again soon, or tell the administrator.")
        return _answer(request, 503, message, SECURITY_HEADERS)
    message = Message("Something went wrong on our side. The administrator will find the details in the log.")
    return _answer(request, 500, message, SECURITY_HEADERS)


def _answer(request: Request, status: int, message: Message, headers: Mapping[str, str] | None = None) -> Response:
    user, values = user_of(request), {"message": message, "code": status, "back": referring_page(request)}
    response: Response
    if is_for_programs(request.scope["path"]) or request.headers.get("x-requested-with") == "fetch":
        response = JSONResponse({"detail": message.render(language_of(request))}, status)
    elif user and status < 500:
        response = Visit(request, user).show("failure.html", status=status, frame="layout/desk.html", **values)
    else:
        response = render(request, "failure.html", status, frame="layout/base.html", **values)
    response.headers.update(headers or {})
    return response
