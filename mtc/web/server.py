"""Runs the daemon and the web server in one process, until it is told to stop."""

import gc
import logging
import signal
import socket
from collections.abc import Callable

import uvicorn

from mtc.errors import SetupError
from mtc.service.daemon import Daemon
from mtc.settings import Settings
from mtc.store.office import Office
from mtc.web.app import create_app
from mtc.web.templating import compile_templates

_log = logging.getLogger(__name__)
# At Python's default, a long list's rows outlive two collections and bring on a full one, which stops every page.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Server(uvicorn.Server):
    def __init__(self, daemon: Daemon, on_ready: Callable[[], None] | None = None) -> None:
        config = uvicorn.Config(
            create_app(daemon),
            log_config=None,
            # An access log would keep what clerks search for.
            access_log=False,
            server_header=False,
            forwarded_allow_ips=list(daemon.office.settings.trusted_proxies),
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)
        self._daemon = daemon
        self._on_ready = on_ready

    async def on_tick(self, counter: int) -> bool:
        if self._on_ready and self._daemon.ready:
            on_ready, self._on_ready = self._on_ready, None
            on_ready()
        return await super().on_tick(counter)


def serve(office: Office, on_ready: Callable[[str], None] | None = None) -> None:
    """`on_ready` is given the address once the pages answer."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with Daemon(office) as daemon, listen(office.settings) as listener:
        compile_templates(office.settings.interface_language, office.settings.timezone)
        address = address_of(listener)

        def announce() -> None:
            _log.info("Serving at %s", address)
            if on_ready:
                on_ready(address)

        server = Server(daemon, announce)
        # Uvicorn raises the signal again as it ends, and the default handler would cut the daemon's stop short.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        server.run([listener])


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise SetupError(
            "Cannot listen on {host}, port {port}: {why}. Choose another with --port or MTC_HOST.",
            host=settings.host,
            port=settings.port,
            why=str(error.strerror).partition(" (while")[0],
        ) from None
    # Connections inherit this. Without it, each answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
