import signal

import psutil
from sqlalchemy import text

from benchmarks.workers import scan
from mtc.service.daemon import Daemon
from mtc.service.workers import Workers
from mtc.store.tables import State
from tests.service.running import command, done, move_in, register, tuned
from tests.support import mtc, require, wait_for


def query(office, statement):
    with office.database.write() as session:
        result = session.execute(text(statement))
        return result.scalar() if result.returns_rows else None


def test_a_killed_workers_job_is_done_by_another_once(postgres_office):
    require("tesseract")
    office = postgres_office
    with command(office, "worker", MTC_READERS="1") as victim, Daemon(tuned(office, settle_seconds=0)):
        wait_for(lambda: "is ready" in victim.log.read_text())
        wait_for(lambda: query(office, "SELECT count(*) FROM procrastinate_workers"))
        victim_id = query(office, "SELECT id FROM procrastinate_workers")
        for number in range(3):
            move_in(office, f"{number}.png", scan(number))
        wait_for(psutil.Process(victim.pid).children)[0].suspend()
        with command(office, "worker", MTC_READERS="1") as survivor:
            wait_for(lambda: query(office, "SELECT count(*) FROM procrastinate_workers") == 2)
            victim.kill()
            victim.wait()
            # Rather than wait for its heartbeat to be missed.
            query(office, f"UPDATE procrastinate_workers SET last_heartbeat = '2000-01-01' WHERE id = {victim_id}")
            documents = done(office, 3)
            survivor.send_signal(signal.SIGTERM)
            assert survivor.wait(60) == 0
    assert [(each.name, each.state) for each in documents] == [(f"{n}.png", State.WAITING) for n in range(3)]
    assert survivor.log.read_text().count("Retrying the job") == 1
    assert survivor.log.read_text().count("Job done") == 3


def test_the_daemon_reads_scans_itself_when_the_last_worker_is_gone(postgres_office):
    require("tesseract")
    office = postgres_office
    Workers(office).close()
    query(office, "INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() + interval '1 hour')")
    register(office, "1.png", scan(1))
    with Daemon(office):
        wait_for(lambda: query(office, "SELECT count(*) FROM procrastinate_jobs"))
        query(office, "DELETE FROM procrastinate_workers")
        assert done(office, 1)[0].state == State.WAITING


def test_a_worker_on_sqlite_is_refused_in_one_sentence(office):
    refused = mtc("worker", home=office.settings.home, check=False)
    assert refused.returncode == 1
    assert refused.stderr.startswith("Workers need PostgreSQL")
