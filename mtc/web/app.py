"""The web application: the pages and the JSON API behind one gate."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.types import Scope

from mtc.records.access import require_registry
from mtc.service.daemon import Daemon
from mtc.web import api, pages
from mtc.web.csrf import check_form
from mtc.web.dependencies import CurrentDaemon, CurrentUser
from mtc.web.failures import handle_failures
from mtc.web.gate import Gate
from mtc.web.templating import STATIC, static_prefix
from mtc.web.throttle import LoginThrottle

_monitoring = APIRouter(include_in_schema=False)


@_monitoring.get("/healthz")
def health(daemon: CurrentDaemon) -> Response:
    ready = daemon.ready
    return JSONResponse({"ready": ready}, 200 if ready else 503)


@_monitoring.get("/metrics")
def metrics(daemon: CurrentDaemon, user: CurrentUser) -> Response:
    require_registry(user)
    return Response(daemon.metrics(), media_type=CONTENT_TYPE_LATEST)


class _LastingFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
        return response


def create_app(daemon: Daemon) -> FastAPI:
    # FastAPI's own documentation pages load scripts from outside, and its telemetry would see search text.
    app = FastAPI(
        title="mtc",
        version=version("mtc"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.daemon = daemon
    app.state.notices = {}
    app.state.throttle = LoginThrottle(daemon.office.now)
    app.add_middleware(Gate, office=daemon.office, pace=daemon.pace)
    handle_failures(app)
    app.include_router(_monitoring)
    app.include_router(api.router)
    for router in pages.ROUTERS:
        app.include_router(router, dependencies=[Depends(check_form)], include_in_schema=False)
    app.mount(static_prefix(), _LastingFiles(directory=STATIC))
    return app
