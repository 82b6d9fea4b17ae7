"""The daemon of a generated office: its start, its memory, the API and the pages, at rest and under load."""

import random
import sys
from collections import defaultdict
from contextlib import closing
from datetime import date

import numpy as np

from benchmarks.speed.clients import desk_at, milliseconds_of
from benchmarks.speed.figures import Figure
from benchmarks.speed.processes import memory_of, wait_until
from mtc.service.quality import training_runs
from mtc.settings import Settings
from mtc.store.office import open_office

_WARM_UP = 5
_PLAIN_PAGES = "/mail/sure /cases /cases/due /cases/idle /plan /quality /account /tokens /admin/users /admin/units"


def at_rest(bench):
    count = bench.amounts.requests
    with bench.trained_home() as home, desk_at(home) as desk:
        yield Figure("start until ready", desk.server.seconds_to_start, "s")
        times = [milliseconds_of(desk.suggest, letter) for letter in bench.letters[-count - _WARM_UP :]]
        yield Figure("first API suggestion after the start", times[0], "ms")
        yield Figure("API suggestion, p95", np.percentile(times[_WARM_UP:], 95), "ms")
        clerk = _Clerk(desk, bench.letters, count)
        yield from clerk.work(count)
        yield from _other_pages(desk, bench.letters, count)
        yield Figure("memory while serving (PSS)", memory_of(desk.server.process, "pss"), "GB")


def _other_pages(desk, letters, count):
    """Each of the remaining pages, with a full queue; the slowest one's figure stands for all."""
    desk.deliver(desk.prepare(letters[-count:], count))
    case = desk.ask("/cases", size=1)["items"][0]
    year, typed = date.today().year - 1, letters[0].title[:4]
    pages = {path: {} for path in (*_PLAIN_PAGES.split(), f"/cases/{case['id']}/record")}
    pages |= {"/registers/incoming": {"year": year}, "/registers/cases": {"year": year}, "/pick/both": {"q": typed}}
    times = {
        path: np.percentile([milliseconds_of(desk.open_page, path, **query) for _ in range(count // 5)], 95)
        for path, query in pages.items()
    }
    slowest = max(times, key=times.get)
    print(f"The slowest of the other pages is {slowest}.", file=sys.stderr)
    yield Figure("the slowest other page, p95", times[slowest], "ms")


def under_load(bench):
    count = bench.amounts.requests
    with bench.trained_home() as home, desk_at(home) as desk:
        clerk = _Clerk(desk, bench.letters, 2 * count)
        desk.move_in(desk.prepare(bench.letters[2 * count :], bench.amounts.burst))
        yield from clerk.work(count, "a burst", goes_on=lambda: not desk.is_all_read())
        wait_until(desk.is_all_read, every=0.5)

        office = open_office(Settings(home=home))
        with closing(office.database):
            before = training_runs(office, 1)[0].id
            desk.submit("/quality/train")
            wait_until(lambda: training_runs(office, 1)[0].id > before, every=0.1)
            yield from clerk.work(count, "training", goes_on=lambda: not training_runs(office, 1)[0].finished_at)


class _Clerk:
    """Accepts the first suggestion for one letter after another, and searches and browses in between."""

    def __init__(self, desk, letters, count):
        self._desk = desk
        self._letters = letters
        self._chance = random.Random(1)
        desk.deliver(desk.prepare(letters, count + _WARM_UP + 1))
        for _ in range(_WARM_UP):
            self._round()

    def work(self, rounds, load=None, goes_on=lambda: True):
        times, during = defaultdict(list), f", during {load}" if load else ""
        for _ in range(rounds):
            for page, milliseconds in self._round().items():
                times[page].append(milliseconds)
            if not goes_on():
                break
        for page, all_times in times.items():
            yield Figure(f"{page}, p95{during}", np.percentile(all_times, 95), "ms")
        if load:
            yield Figure(f"rounds of those pages{during}", len(all_times), "")

    def _round(self):
        desk = self._desk
        document = f"/documents/{desk.ask('/queue', size=1)['items'][0]['document']['id']}"
        suggestions = desk.ask(f"{document}/suggestions")["suggestions"]
        first, case_id = suggestions[0], next((each["case_id"] for each in suggestions if each["case_id"]), 1)
        action, fields = ("file", {"case_id": case_id})
        if not first["case_id"]:
            action, fields = "new-case", {"class_symbol": first["category"], "owner": first["unit"] or ""}
        return {
            "accept and show the next": milliseconds_of(desk.submit, f"{document}/{action}", **fields),
            "search": milliseconds_of(desk.open_page, "/search", q=self._query()),
            "a case": milliseconds_of(desk.open_page, f"/cases/{case_id}"),
            "the queue": milliseconds_of(desk.open_page, "/"),
        }

    def _query(self):
        """One to three words of a letter, common and rare as they come; or a sender; or a sign."""
        letter = self._chance.choice(self._letters)
        words = [word for word in letter.text.split() if len(word) > 3]
        phrases = [" ".join(self._chance.sample(words, length)) for length in (1, 2, 3)]
        return self._chance.choice([*phrases, letter.sender, letter.case])
