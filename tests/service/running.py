"""For tests of the running daemon: a made-up history, mail, and waiting."""

import os
import random
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO
from uuid import uuid4

from sqlalchemy import select

from mtc.intake.readers import Reading, read_file
from mtc.records.deliveries import Delivery, register_deliveries
from mtc.records.importing.entries import Entry
from mtc.records.importing.history import import_history
from mtc.records.suggestions import stored_suggestions
from mtc.service.reading import keep_readings
from mtc.store.tables import Case, Document, State
from tests.support import wait_for

TOPICS = {
    "6131": "wniosek o zezwolenie na usunięcie drzewa",
    "6730": "wniosek o ustalenie warunków zabudowy",
    "6840": "ogłoszenie o sprzedaży nieruchomości",
}
_SYLLABLES = ["ba", "ko", "mi", "ru", "ze", "la", "wo", "dy", "pe", "gu", "sa", "ni"]


def class_of(case):
    return list(TOPICS)[case % len(TOPICS)]


def sign_of(case):
    return f"GN.{class_of(case)}.{case + 1}.2025"


def letter(case, step="kolejne"):
    """The letters of one case share a parcel and a few made-up names."""
    names = random.Random(case)
    words = " ".join("".join(names.choices(_SYLLABLES, k=5)) for _ in range(4))
    return f"Pismo {step}: {TOPICS[class_of(case)]}. Działka nr {100 + case}/{case % 7 + 1}. Strony to {words}."


def file_cases(office, cases):
    """Import three letters for each of these cases, interleaved as mail is."""
    start = datetime(2025, 1, 1, tzinfo=UTC)
    dated = sorted((start + timedelta(hours=10 * case + 23 * step), case, step) for case in cases for step in range(3))
    entries = [
        Entry(f"{case}/{step}", "test", class_of(case), sign_of(case), date, text=letter(case, step))
        for date, case, step in dated
    ]
    import_history(office, lambda: entries, read_file)


def case_id(office, case):
    with office.database.read() as session:
        return session.scalar(select(Case.id).where(Case.sign == sign_of(case)))


def tuned(office, **settings):
    return replace(office, settings=office.settings.model_copy(update=settings))


def move_in(office, name, content):
    outside = office.settings.home.parent / uuid4().hex
    outside.write_bytes(content if isinstance(content, bytes) else content.encode())
    return outside.rename(office.settings.inbox / name)


def register(office, name, content, **fields):
    original = office.originals.put(BytesIO(content if isinstance(content, bytes) else content.encode()))
    return register_deliveries(office, None, [Delivery(uuid4().hex, name, original, **fields)])[0].id


def receive(office, text, **fields):
    """A letter that is registered and read, and has no suggestions yet."""
    document_id = register(office, "letter.txt", text, **fields)
    keep_readings(office, {document_id: Reading(text=text)})
    return document_id


def mail(office):
    """Every delivered document, oldest first."""
    with office.database.read() as session:
        return session.scalars(select(Document).where(Document.sha256.is_not(None)).order_by(Document.id)).all()


def document(office, document_id):
    with office.database.read() as session:
        return session.get_one(Document, document_id)


def done(office, count):
    """Wait until there are this many deliveries and none is pending."""
    return wait_for(
        lambda: len(found := mail(office)) >= count and all(each.state != State.PENDING for each in found) and found
    )


def first_case(office, document_id):
    return next(s.case for s in stored_suggestions(office, None, document_id).suggestions if s.case)


def inbox_files(office):
    return sorted(path.name for path in office.settings.inbox.rglob("*") if not path.is_dir())


@contextmanager
def command(office, *arguments, **environment):
    """A long-running `mtc` command, whose log is in the file `.log`."""
    log = office.settings.home.parent / f"{uuid4().hex}.log"
    variables = {**os.environ, "MTC_HOME": str(office.settings.home), "MTC_PORT": "0", **environment}
    with log.open("wb") as stderr:
        process = subprocess.Popen([sys.executable, "-m", "mtc", *arguments], env=variables, stderr=stderr)
    process.log = log
    try:
        yield process
    finally:
        process.kill()
        process.wait()
