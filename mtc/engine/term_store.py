"""Every filed document's terms, by row and by term: a snapshot that can be memory-mapped, and a tail of later rows.

Only counts are stored. Weights are worked out when a letter is compared, so that adding and removing documents
leaves exactly the store that building it afresh would give.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from mtc.batches import batched
from mtc.engine.arrays import Array, Arrays, Column
from mtc.engine.terms import Terms, View

UNKNOWN = 0
"""The id of any term that no document has."""

_ROWS_AT_ONCE = 10_000
_ONE = np.int32(1)
_EMPTY: Arrays = {
    "keys": np.zeros(0, np.uint32),
    "key_ids": np.zeros(0, np.int32),
    "frequency": np.zeros(1, np.int32),
    "sizes": np.zeros((0, len(View)), np.int32),
    "row_starts": np.zeros(1, np.int64),
    "row_ids": np.zeros(0, np.int32),
    "row_counts": np.zeros(0, np.uint8),
    "posting_starts": np.zeros(1, np.int64),
    "posting_rows": np.zeros(0, np.int32),
}


class TermStore:
    def __init__(self, snapshot: Mapping[str, Array] = _EMPTY) -> None:
        self._frequency = Column(snapshot["frequency"])
        self._sizes = Column(snapshot["sizes"])
        self._places = Column(np.zeros(0, np.int32))
        self._snapshot = {name: snapshot[name] for name in _EMPTY}
        self._clear_tail()

    def _clear_tail(self) -> None:
        self._tail_ids: dict[int, int] = {}
        self._tail_rows: list[tuple[Array, Array]] = []
        self._tail_postings: defaultdict[int, array[int]] = defaultdict(partial(array, "i"))

    @property
    def frequency(self) -> Array:
        """How many documents have each term."""
        return self._frequency.values

    @property
    def sizes(self) -> Array:
        """How many terms each row has in each view."""
        return self._sizes.values

    @property
    def tail_size(self) -> int:
        return len(self._tail_rows)

    def ids_of(self, keys: Array) -> Array:
        ids, tail = self._snapshot_ids(keys), self._tail_ids
        missing = np.flatnonzero(ids == UNKNOWN)
        ids[missing] = np.fromiter(map(tail.get, keys[missing].tolist(), repeat(UNKNOWN)), np.int32, len(missing))
        return ids

    def _snapshot_ids(self, keys: Array) -> Array:
        known = self._snapshot["keys"]
        if not len(known):
            return np.zeros(len(keys), np.int32)
        places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
        return np.where(known[places] == keys, self._snapshot["key_ids"][places], UNKNOWN)

    def add(self, terms: Terms) -> None:
        ids = self.ids_of(terms.keys)
        unseen = np.flatnonzero(ids == UNKNOWN)
        first_tail_id, tail = len(self._snapshot["keys"]) + 1, self._tail_ids
        ids[unseen] = [tail.setdefault(key, first_tail_id + len(tail)) for key in terms.keys[unseen].tolist()]
        self._frequency.grow_to(first_tail_id + len(tail))
        np.add.at(self.frequency, ids, _ONE)

        row = len(self.sizes)
        self._sizes.append(terms.sizes)
        self._tail_rows.append((ids, terms.counts))
        postings = self._tail_postings
        for term in ids.tolist():
            postings[term].append(row)

    def add_all(self, documents: Iterable[Terms]) -> None:
        """Straight into the snapshot, which for thousands of rows is many times quicker than adding each."""
        rows = self._take_tail()
        for batch in batched(((each.keys, each.counts, each.sizes) for each in documents), _ROWS_AT_ONCE):
            keys, counts, sizes = zip(*batch, strict=True)
            distinct, places, repeats = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
            ids = self._snapshot_ids(distinct)
            unseen = np.flatnonzero(ids == UNKNOWN)
            ids[unseen] = len(self.frequency) + np.arange(len(unseen))
            self._learn_keys(distinct[unseen], ids[unseen])
            self._frequency.grow_to(len(self.frequency) + len(unseen))
            self.frequency[ids] += repeats
            self._sizes.grow_to(len(self.sizes) + len(sizes))
            self.sizes[-len(sizes) :] = sizes
            rows.append((ids[places], np.concatenate(counts)))
        self._append_to_snapshot(rows)

    def discount(self, row: int) -> None:
        """The row stays in the postings, where the index skips it, but no longer counts."""
        np.subtract.at(self.frequency, self.row(row)[0], _ONE)

    def row(self, row: int) -> tuple[Array, Array]:
        """A row's term ids and counts, view after view."""
        starts = self._snapshot["row_starts"]
        if row >= len(starts) - 1:
            return self._tail_rows[row - len(starts) + 1]
        span = slice(starts[row], starts[row + 1])
        return self._snapshot["row_ids"][span], self._snapshot["row_counts"][span]

    def rows(self, rows: Array) -> tuple[Array, Array]:
        """Several rows laid end to end."""
        return _joined(map(self.row, rows.tolist()))

    def words(self, rows: Array) -> tuple[Array, Array]:
        """The same for the words view alone, which comes first."""
        sized = zip(map(self.row, rows.tolist()), self.sizes[rows, View.WORDS].tolist(), strict=True)
        return _joined((ids[:size], counts[:size]) for (ids, counts), size in sized)

    def places_among(self, wanted: Array, ids: Array) -> Array:
        """Each id's place in `wanted`, from 1, or 0. A table that is wiped after use beats a search."""
        self._places.grow_to(len(self.frequency))
        table = self._places.values
        table[wanted] = np.arange(1, len(wanted) + 1)
        places: Array = table.take(ids)
        table[wanted] = 0
        return places

    def postings(self, ids: Iterable[int]) -> tuple[Array, list[int]]:
        """The rows of each term laid end to end, and how many each term has."""
        starts, stored, tail = self._snapshot["posting_starts"], self._snapshot["posting_rows"], self._tail_postings
        parts = []
        for term in ids:
            part = stored[starts[term] : starts[term + 1]].tobytes() if term < len(starts) - 1 else b""
            parts.append(part + tail[term].tobytes() if term in tail else part)
        return np.frombuffer(b"".join(parts), np.int32), [len(part) // 4 for part in parts]

    def compact(self) -> Arrays:
        """Fold the tail into the snapshot, and return it. Ids and rows keep their numbers."""
        self._append_to_snapshot(self._take_tail())
        return {**self._snapshot, "frequency": self.frequency, "sizes": self.sizes}

    def _take_tail(self) -> list[tuple[Array, Array]]:
        """Move the tail's keys into the snapshot, and hand over its rows."""
        rows, tail = self._tail_rows, self._tail_ids
        if tail:
            self._learn_keys(np.fromiter(tail, np.uint32), np.fromiter(tail.values(), np.int32))
        self._clear_tail()
        return rows

    def _learn_keys(self, keys: Array, ids: Array) -> None:
        snapshot, order = self._snapshot, np.argsort(keys)
        places = np.searchsorted(snapshot["keys"], keys[order])
        snapshot["keys"] = np.insert(snapshot["keys"], places, keys[order])
        snapshot["key_ids"] = np.insert(snapshot["key_ids"], places, ids[order])

    def _append_to_snapshot(self, rows: list[tuple[Array, Array]]) -> None:
        """Empties the list and drops the old postings as early as it can: at a city's scale each is a gigabyte."""
        if not rows:
            return
        snapshot = self._snapshot
        del snapshot["posting_rows"]
        snapshot["row_ids"], snapshot["row_counts"] = _joined([(snapshot["row_ids"], snapshot["row_counts"]), *rows])
        rows.clear()
        snapshot["row_starts"] = np.append(0, np.cumsum(self.sizes.sum(axis=1)))
        by_row = (snapshot["row_counts"], snapshot["row_ids"], snapshot["row_starts"].astype(np.int32))
        by_term = csr_array(by_row, shape=(len(self.sizes), len(self.frequency))).tocsc()
        snapshot["posting_starts"], snapshot["posting_rows"] = by_term.indptr, by_term.indices


def _joined(rows: Iterable[tuple[Array, Array]]) -> tuple[Array, Array]:
    ids, counts = zip((_EMPTY["row_ids"], _EMPTY["row_counts"]), *rows, strict=True)
    return np.concatenate(ids), np.concatenate(counts)
