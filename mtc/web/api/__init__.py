"""The JSON API: thin routes over the use cases that the pages and the commands call."""

from fastapi import APIRouter, Depends
from fastapi.responses import Response
from fastapi.security import HTTPBearer

from mtc.web.api import cases, decisions, documents, plan, queue, search, suggestions
from mtc.web.api.models import Problem
from mtc.web.pages import files

_FAILURES = {
    400: "The body could not be parsed.",
    401: "There is no valid token.",
    403: "The token's user has no right to do this.",
    404: "The record does not exist, or belongs to another unit.",
    409: "Somebody else got there first, or the record's state does not allow this.",
    422: "A value is wrong.",
    503: "The database or the disk does not answer.",
}

router = APIRouter(
    prefix="/api",
    # Only for the schema: the gate has checked the token already.
    dependencies=[Depends(HTTPBearer(auto_error=False))],
    responses={status: {"model": Problem, "description": meaning} for status, meaning in _FAILURES.items()},
)
for _part in (suggestions, queue, documents, decisions, cases, plan, search):
    router.include_router(_part.router)
router.include_router(
    files.router,
    tags=["files"],
    default_response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}, "image/jpeg": {}}}},
)
