"""The filed documents and their cases. It learns nothing: it is a function of what is filed now."""

import json
from array import array
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from datetime import date, datetime
from itertools import starmap
from typing import NamedTuple

import numpy as np

from mtc.engine.arrays import Array, Arrays, Column, nest, unnest
from mtc.engine.term_store import TermStore
from mtc.engine.terms import Terms, View
from mtc.engine.types import CaseFacts, Decision
from mtc.text.signs import sign_key

_ID_BITS = 30
_ID_MASK = (1 << _ID_BITS) - 1
_SECONDS_LIMIT = 1 << 32
_LONGEST_TAIL = 10_000
_BUSIEST_DAYS = 2_000
_EPOCH = date(1970, 1, 1).toordinal()
DAY = 86_400

# "reach" stands in for the inverse of a document's norm, well enough to shortlist by; a removed document has none.
_ROW = np.dtype([("order", np.int64), ("day", np.int32), ("sender", np.uint32), ("reach", np.float64)])


def seconds_of(moment: datetime) -> int:
    return max(-_SECONDS_LIMIT, min(int(moment.timestamp()), _SECONDS_LIMIT))


def sender_of(terms: Terms) -> int:
    return int(terms.keys[-1]) if terms.sizes[View.SENDER] else 0


class Placement(NamedTuple):
    category: str
    cases: tuple[int, ...]


class Index:
    def __init__(self) -> None:
        self.terms = TermStore()
        self.cases: dict[int, CaseFacts] = {}
        self.placements: list[Placement] = []
        # Each case's rows, oldest first.
        self.members: defaultdict[int, list[int]] = defaultdict(list)
        # By class, then by unit.
        self.case_counts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        self.class_only_counts: Counter[str] = Counter()
        self._rows = Column(np.zeros(0, _ROW))
        self._row_of: dict[int, int] = {}
        # Documents are ordered by time, then by id; one integer holds both.
        self._timeline: array[int] = array("q")
        self._case_of_sign: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._row_of)

    @property
    def rows(self) -> Array:
        return self._rows.values

    def seconds(self, rows: Array | int) -> Array:
        moments: Array = self.rows["order"][rows] >> _ID_BITS
        return moments

    def put_case(self, case: CaseFacts) -> None:
        if before := self.cases.get(case.id):
            self._case_of_sign.pop(sign_key(before.sign), None)
        self.cases[case.id] = case
        self._case_of_sign[sign_key(case.sign)] = case.id
        if before and self.members.get(case.id):
            self.case_counts[before.category][before.unit] -= 1
            self.case_counts[case.category][case.unit] += 1

    def put(self, decision: Decision, terms: Terms) -> None:
        self.remove(decision.document)
        self.terms.add(self._place(decision, terms))
        if self.terms.tail_size >= max(_LONGEST_TAIL, len(self) // 25):
            self.terms.compact()

    def put_all(self, filed: Iterable[tuple[Decision, Terms]]) -> None:
        """Many documents that are not in the index yet."""
        self.terms.add_all(starmap(self._place, filed))

    def _place(self, decision: Decision, terms: Terms) -> Terms:
        received = decision.letter.received_at
        order = seconds_of(received) << _ID_BITS | decision.document
        reach = (len(terms.keys) + 20) ** -0.5
        row = len(self.placements)
        self._rows.append((order, received.toordinal(), sender_of(terms), reach))
        self.placements.append(Placement(decision.category, decision.cases))
        self._row_of[decision.document] = row
        insort(self._timeline, order)
        self._join(row)
        for case in decision.cases:
            members = self.members[case]
            if len(members) > 1 and self.rows["order"][members[-2]] > order:
                members.sort(key=self.rows["order"].__getitem__)
        return terms

    def remove(self, document: int) -> None:
        row = self._row_of.pop(document, None)
        if row is None:
            return
        self.terms.discount(row)
        self.rows["reach"][row] = 0
        del self._timeline[bisect_left(self._timeline, int(self.rows["order"][row]))]
        category, cases = self.placements[row]
        self.class_only_counts[category] -= not cases
        for case in cases:
            self.members[case].remove(row)
            if not self.members[case]:
                del self.members[case]
                self.case_counts[self.cases[case].category][self.cases[case].unit] -= 1

    def _join(self, row: int) -> None:
        category, cases = self.placements[row]
        if not cases:
            self.class_only_counts[category] += 1
        for case in cases:
            if case not in self.members:
                self.case_counts[self.cases[case].category][self.cases[case].unit] += 1
            self.members[case].append(row)

    def case_signed(self, sign: str) -> int | None:
        """The case that has this sign, or that continues the one that had it."""
        case, passed = self._case_of_sign.get(sign_key(sign)), set()
        while case is not None and case not in passed and self.cases[case].successor in self.cases:
            passed.add(case)
            case = self.cases[case].successor
        return case if case in self.members else None

    def row_before(self, row: int) -> int:
        """The document that this one followed in its case, or -1."""
        for case in self.placements[row].cases[:1]:
            members = self.members[case]
            if place := members.index(row):
                return members[place - 1]
        return -1

    def newest_seconds(self) -> int:
        return self._timeline[-1] >> _ID_BITS if self._timeline else 0

    def newest(self, count: int, until: int = _SECONDS_LIMIT) -> list[int]:
        """Rows up to a moment, newest first."""
        end = self._documents_until(until)
        return [self._row_of[order & _ID_MASK] for order in reversed(self._timeline[max(end - count, 0) : end])]

    def rows_of_day(self, ordinal: int) -> list[int]:
        noon = (ordinal - _EPOCH) * DAY + DAY // 2
        # A day begins up to 14 hours from its UTC midnight.
        around = self._timeline[self._documents_until(noon - 27 * 3600) : self._documents_until(noon + 27 * 3600)]
        rows = np.array([self._row_of[order & _ID_MASK] for order in around[:_BUSIEST_DAYS]], np.int64)
        dated: list[int] = rows[self.rows["day"][rows] == ordinal].tolist()
        return dated

    def documents_between(self, rows: Array, seconds: int) -> Array:
        places = np.searchsorted(np.frombuffer(self._timeline, np.int64), self.rows["order"][rows], side="right")
        between: Array = np.abs(self._documents_until(seconds) - places)
        return between

    def _documents_until(self, seconds: int) -> int:
        return bisect_left(self._timeline, (seconds + 1) << _ID_BITS)

    def to_arrays(self) -> Arrays:
        records = {"cases": [astuple(case) for case in self.cases.values()], "placements": self.placements}
        encoded = np.frombuffer(json.dumps(records).encode(), np.uint8)
        return {**nest("terms", self.terms.compact()), "rows": self.rows, "records": encoded}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Index":
        index, records = cls(), json.loads(arrays["records"].tobytes())
        index.terms = TermStore(unnest("terms", arrays))
        index._rows = Column(arrays["rows"])
        for fields in records["cases"]:
            index.put_case(CaseFacts(*fields))
        index.placements = [Placement(category, tuple(cases)) for category, cases in records["placements"]]
        orders, alive = index.rows["order"], np.flatnonzero(index.rows["reach"])
        rows = alive[np.argsort(orders[alive])]
        index._timeline.frombytes(orders[rows].tobytes())
        index._row_of = dict(zip((orders[rows] & _ID_MASK).tolist(), rows.tolist(), strict=True))
        for row in index._row_of.values():
            index._join(row)
        return index
