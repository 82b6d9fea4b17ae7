"""The commands, on a generated office."""

import hashlib
import os
import sqlite3
import statistics
from contextlib import closing
from datetime import date

from benchmarks.speed.clients import desk_at, milliseconds_of
from benchmarks.speed.figures import Figure
from benchmarks.speed.processes import timed, timed_with_peak
from mtc.settings import Settings
from mtc.store.originals import Originals


def importing(bench):
    yield Figure("mtc import history", bench.import_history(), "/s")


def training(bench):
    seconds, peak = bench.train()
    yield Figure("mtc train", seconds, "s")
    yield Figure("peak memory of training", peak, "GB")


def starting(bench):
    with bench.trained_home() as home:
        (letter := home.with_name("letter.txt")).write_text(bench.letters[0].text, encoding="utf-8")
        yield Figure("mtc --help", statistics.median(timed("--help", home=home) for _ in range(7)), "s")
        times = [timed("suggest", letter, "--json", home=home) for _ in range(3)]
        yield Figure("mtc suggest on one file", statistics.median(times), "s")


def evaluating(corpus, home):
    language = "en" if corpus.name.startswith("en-") else "pl"
    yield Figure("mtc evaluate", timed("evaluate", corpus, home=home, MTC_LANGUAGE=language), "s")


def upkeep(bench):
    with bench.trained_home() as home:
        _as_if_delivered(home)
        backup = home.with_name("backup.tar")
        for name, arguments, where in (
            ("mtc check", ["check"], home),
            ("mtc export, every case", ["export", home.with_name("package.tar"), "--all"], home),
            ("mtc backup", ["backup", backup], home),
            ("mtc restore", ["restore", backup], home.with_name("restored")),
        ):
            seconds, peak = timed_with_peak(*arguments, home=where)
            yield Figure(name, seconds, "s")
            yield Figure(f"{name}: peak memory", peak, "GB")
        yield from _registers(home)


def _registers(home):
    with desk_at(home) as desk:
        for name, path in (("incoming mail", "/registers/incoming"), ("cases", "/registers/cases")):
            for form in ("screen", "csv", "xlsx"):
                milliseconds = milliseconds_of(desk.open_page, path, year=date.today().year - 1, form=form)
                yield Figure(f"a year's register of {name}, {form}", milliseconds, "ms")
        with closing(sqlite3.connect(home / "mtc.db")) as database:
            [longest] = database.execute("SELECT case_id FROM filings GROUP BY 1 ORDER BY count(*) DESC").fetchone()
        yield Figure("the longest case's record", milliseconds_of(desk.open_page, f"/cases/{longest}/record"), "ms")


def _as_if_delivered(home):
    """A corpus's documents have no files and no RPW numbers, which would leave these commands little to do."""
    originals = Originals(Settings(home=home).originals)

    def store(text):
        path = originals.path(hashlib.sha256(text.encode()).hexdigest())
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return path.name

    with closing(sqlite3.connect(home / "mtc.db")) as database, database:
        database.create_function("store", 1, store)
        database.execute(
            "UPDATE documents SET sha256 = store(text), size = length(CAST(text AS BLOB)), name = name || '.txt',"
            " rpw_year = CAST(strftime('%Y', received_at) AS INTEGER), rpw_number = id"
            " FROM contents WHERE document_id = id"
        )
    os.sync()
