import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from mtc.errors import SetupError
from mtc.records.browsing import CaseFilter, list_cases
from mtc.records.credentials import authenticate
from mtc.records.documents import list_documents
from mtc.service.demo import claim_home
from mtc.settings import Settings
from mtc.store.office import open_office
from mtc.store.tables import State
from tests.support import mtc, wait_for


@contextmanager
def running_demo(home):
    """What the demo printed, by label."""
    command = [sys.executable, "-m", "mtc", "demo", "--port", "0"]
    with subprocess.Popen(
        command, env={**os.environ, "MTC_HOME": str(home)}, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            printed = {}
            while "Inbox" not in printed:
                line = demo.stdout.readline()
                assert line, "the demo ended"
                label, _, value = line.partition(":")
                printed[label] = value.strip()
            yield printed
        finally:
            demo.send_signal(signal.SIGTERM)
    assert demo.returncode == 0


def waiting(office):
    return {document.name: suggestions for document, suggestions in list_documents(office, None, state=State.WAITING)}


def test_the_demo_serves_its_office_and_runs_again(tmp_path):
    with running_demo(tmp_path) as first:
        office = open_office(Settings(home=tmp_path))
        wait_for(lambda: len(waiting(office)) == 12)
    assert first["Address"].startswith("http://127.0.0.1:")
    assert waiting(office)["01-rdos-uzgodnienie.txt"][0].case == "OŚ.6131.4.2026"
    cases = list_cases(office, None, CaseFilter()).items
    assert (len(cases), {case.is_open for case in cases}) == (40, {True, False})
    assert sorted(case.deadline < office.today() for case in cases if case.assignee_id) == [False, False, True]

    with running_demo(tmp_path) as second:
        assert authenticate(office, second["Login"], second["Password"])
    assert not authenticate(office, first["Login"], first["Password"])
    assert len(waiting(office)) == 12
    office.database.close()


def test_a_real_offices_home_is_refused(office):
    before = sorted(office.settings.home.rglob("*"))
    with pytest.raises(SetupError, match="real office"):
        claim_home({"MTC_HOME": str(office.settings.home)})
    assert sorted(office.settings.home.rglob("*")) == before


def test_a_real_offices_database_and_inbox_are_left_alone(office, tmp_path):
    real, home = office.settings, tmp_path / "demo"
    settings = claim_home({"MTC_HOME": str(home), "MTC_DATABASE_URL": real.database_url, "MTC_INBOX": str(real.inbox)})
    assert (settings.inbox, settings.database_url) == (home / "inbox", Settings(home=home).database_url)


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = mtc("demo", "--port", port, home=tmp_path, check=False)
    assert done.returncode == 1
    assert f"port {port}" in done.stderr and "Traceback" not in done.stderr
