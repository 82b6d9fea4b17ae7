"""What the daemon's benchmarks share: a scratch office, its commands, and its deliveries."""

import os
import subprocess
import sys
import time
from pathlib import Path

from sqlalchemy import func, select

from mtc.store.office import Office
from mtc.store.tables import Document, Source, State


def start(office: Office, *arguments: str, **settings: object) -> subprocess.Popen[bytes]:
    """Run an `mtc` command on the office, with its output added to `commands.log` beside the home."""
    given = {"home": office.settings.home, "database_url": office.settings.database_url, "port": 0, **settings}
    variables = {f"MTC_{name.upper()}": str(value) for name, value in given.items()}
    with log_of(office).open("ab") as log:
        command = [sys.executable, "-m", "mtc", *arguments]
        return subprocess.Popen(command, env=os.environ | variables, stdout=log, stderr=log)


def log_of(office: Office) -> Path:
    return office.settings.home.parent / "commands.log"


def move_in(office: Office, name: str, content: bytes) -> None:
    outside = office.settings.home.parent / name
    outside.write_bytes(content)
    outside.rename(office.settings.inbox / name)


def finished(office: Office) -> int:
    """Deliveries that have their suggestions, or the reason why they have none."""
    query = select(func.count()).where(Document.source == Source.INBOX, Document.state != State.PENDING)
    with office.database.read() as session:
        return session.scalar(query) or 0


def deliveries(office: Office) -> list[Document]:
    with office.database.read() as session:
        return list(session.scalars(select(Document).where(Document.source == Source.INBOX)))


def wait_for_finished(office: Office, count: int, seconds: float = 1800) -> None:
    deadline = time.monotonic() + seconds
    while (so_far := finished(office)) < count:
        if time.monotonic() > deadline:
            raise TimeoutError(f"{so_far} of {count} files were finished; see {log_of(office)}")
        time.sleep(0.1)
