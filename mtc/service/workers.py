"""Reading on several machines: `mtc serve` sends slow jobs through Procrastinate, and `mtc worker` does them.

A job is only a nudge. The document's state says whether there is anything to do, so a job done twice changes nothing.
"""

import asyncio
import logging
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import procrastinate
from procrastinate.exceptions import ConnectorException
from procrastinate.schema import SchemaManager
from sqlalchemy import text

from mtc.intake.children import Children
from mtc.service.reading import TRIES, read_in_full, start_readers
from mtc.store.office import Office

log = logging.getLogger(__name__)

_TASK = "read"
_HEARTBEAT_SECONDS = 2
_STALLED_SECONDS = 20
_RETRY_SECONDS = 10
_GRACE_SECONDS = 5


class Workers:
    """The daemon's side."""

    def __init__(self, office: Office) -> None:
        _create_tables(office)
        self._office = office
        connector = procrastinate.SyncPsycopgConnector(conninfo=office.settings.database_url, min_size=1, max_size=1)
        self._app = procrastinate.App(connector=connector).open()

    def are_running(self) -> bool:
        query = "SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > now() - make_interval(secs => :age)"
        with self._office.database.read() as session:
            return bool(session.scalar(text(query), {"age": _STALLED_SECONDS}))

    def send(self, document_id: int, *, urgent: bool) -> None:
        # With the lock, a job that a restarted daemon sends again waits for the first, and then finds nothing to do.
        job = self._app.configure_task(_TASK, lock=f"document {document_id}", priority=int(urgent))
        job.defer(document_id=document_id)

    def close(self) -> None:
        self._app.close()


def work(office: Office) -> None:
    """Do jobs until SIGTERM or Ctrl-C."""
    _create_tables(office)
    with tempfile.TemporaryDirectory(prefix="mtc-worker-") as scratch:
        asyncio.run(_work(office, start_readers(office.settings, Path(scratch))))


async def _work(office: Office, children: Children) -> None:
    connector = procrastinate.PsycopgConnector(conninfo=office.settings.database_url, min_size=1, max_size=4)
    app = procrastinate.App(connector=connector)

    @app.task(name=_TASK, retry=procrastinate.RetryStrategy(wait=_RETRY_SECONDS))
    async def read(document_id: int) -> None:
        for number in range(1, TRIES + 1):
            if await asyncio.to_thread(read_in_full, office, children, document_id, number == TRIES):
                log.info("Job done", extra={"document": document_id})
                return

    async with app.open_async():
        rescue = asyncio.create_task(_retry_stalled_jobs(app))
        log.info("The worker is ready", extra={"readers": children.size})
        with closing(children):
            await app.run_worker_async(
                concurrency=children.size,
                delete_jobs="always",
                fetch_job_polling_interval=_HEARTBEAT_SECONDS,
                update_heartbeat_interval=_HEARTBEAT_SECONDS,
                stalled_worker_timeout=_STALLED_SECONDS,
                shutdown_graceful_timeout=_GRACE_SECONDS,
            )
        rescue.cancel()


async def _retry_stalled_jobs(app: procrastinate.App) -> None:
    while True:
        # Another worker may get to a job first.
        with suppress(ConnectorException):
            for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=_STALLED_SECONDS):
                await app.job_manager.retry_job(job)
                log.warning("Retrying the job of a dead worker", extra={"document": job.task_kwargs["document_id"]})
        await asyncio.sleep(_HEARTBEAT_SECONDS)


def _create_tables(office: Office) -> None:
    with office.database.write() as session:
        if session.scalar(text("SELECT to_regclass('procrastinate_jobs')")) is None:
            session.connection().exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))
