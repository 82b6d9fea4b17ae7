"""Finds the few dozen cases and documents that are worth comparing with a letter, without a scan of all."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from mtc.engine.arrays import Array
from mtc.engine.index import DAY, Index
from mtc.engine.query import Query
from mtc.engine.terms import EXACT_VIEWS, REFERENCE_VIEWS, View, view_of
from mtc.text.signs import parse_sign

_SEARCH_TERMS = 160
_POSTINGS_BUDGET = 40_000
_NEIGHBOUR_ROWS = 45
_SIMILAR_ROWS = 200
_RECENT_ROWS = 500
# A reference in more documents than this is a letterhead, such as the office's own address.
_REFERENCE_ROWS = 60
_QUOTED_CASES = 20
_CITED_DAYS = 3
_BY_REFERENCE, _BY_CITED_DAY, _BY_TEXT, _BY_RECENT_TEXT, _BY_SENDER, _BY_ACTIVITY = 8, 3, 14, 14, 12, 14
# A long case is compared by its opening, its latest documents and those most like the letter.
_OPENING_ROWS, _LATEST_ROWS, _MATCHING_ROWS = 2, 6, 4

_VIEW_WEIGHT = np.full(len(View), 0.3, np.float32)
_VIEW_WEIGHT[[View.WORDS, View.TITLE, View.LEAD, View.NUMBERS, View.NAMES, View.SENDER]] = 1.5, 0.7, 0.5, 0.5, 0.5, 0


@dataclass(frozen=True)
class Shortlist:
    cases: list[int]
    # For each case, the rows to compare, oldest first.
    members: list[list[int]]
    # The cases whose own sign the letter quotes.
    quoted: dict[int, str]
    similar_rows: list[int]
    # The sender's latest documents, newest first.
    sender_rows: list[int]


def shortlist(index: Index, query: Query, units: Collection[str] | None) -> Shortlist:
    chosen: dict[int, None] = {}

    def choose(cases: Iterable[int], limit: int, *, closed_too: bool = False) -> None:
        found: set[int] = set()
        for case in cases:
            facts = index.cases[case]
            if (facts.is_open or closed_too) and (units is None or facts.unit in units):
                found.add(case)
                chosen[case] = None
                if len(found) == limit:
                    return

    def cases_of(rows: list[int]) -> Iterable[int]:
        return (case for row in rows for case in index.placements[row].cases)

    scores = _text_scores(index, query)
    similar = _best_rows(index, scores, _SIMILAR_ROWS)
    recent = index.newest(_RECENT_ROWS, query.seconds + DAY)
    active = np.array(recent, np.int64)
    nearness = scores[active] / (np.arange(len(active)) + 10) ** 0.25
    recent_similar = active[np.argsort(-nearness, kind="stable")]
    sender_rows = _rows_with(index, query, (View.SENDER,), None, index.rows["order"])[:60]
    quoted = _quoted_cases(index, query)

    choose(quoted, _QUOTED_CASES, closed_too=True)
    choose(cases_of(_rows_with(index, query, EXACT_VIEWS, _REFERENCE_ROWS, scores)), _BY_REFERENCE, closed_too=True)
    choose(cases_of(_rows_with(index, query, REFERENCE_VIEWS, _REFERENCE_ROWS, scores)), _BY_REFERENCE)
    choose(cases_of(_rows_of_cited_days(index, query, scores)), _BY_CITED_DAY)
    choose(cases_of(similar.tolist()), _BY_TEXT)
    choose(cases_of(recent_similar.tolist()), _BY_RECENT_TEXT)
    choose(cases_of(sender_rows), _BY_SENDER)
    choose(cases_of(recent), _BY_ACTIVITY)
    return Shortlist(
        cases=list(chosen),
        members=[_rows_to_compare(index.members[case], scores) for case in chosen],
        quoted={case: sign for case, sign in quoted.items() if case in chosen},
        similar_rows=similar[:_NEIGHBOUR_ROWS].tolist(),
        sender_rows=sender_rows,
    )


def _text_scores(index: Index, query: Query) -> Array:
    """A rough similarity to every row, from the postings of the letter's most telling terms."""
    worth = query.weights**2 * _VIEW_WEIGHT[query.views] * (query.frequency > 0)
    terms = np.argsort(-worth, kind="stable")[: min(_SEARCH_TERMS, np.count_nonzero(worth))]
    cheapest_first = terms[np.argsort(query.frequency[terms], kind="stable")]
    terms = cheapest_first[np.cumsum(query.frequency[cheapest_first]) <= _POSTINGS_BUDGET]
    rows, sizes = index.terms.postings(query.ids[terms].tolist())
    return np.bincount(rows, np.repeat(worth[terms], sizes) * index.rows["reach"][rows], len(index.rows))


def _best_rows(index: Index, scores: Array, count: int) -> Array:
    rows = np.flatnonzero(scores > 0)
    if len(rows) > count:
        found = scores[rows]
        rows = rows[found >= np.partition(found, -count)[-count]]
    best: Array = rows[np.lexsort((-index.rows["order"][rows], -scores[rows]))[:count]]
    return best


def _rows_with(index: Index, query: Query, views: Iterable[View], most: int | None, merit: Array) -> list[int]:
    """The rows that share a term of these views with the letter, best first."""
    wanted = np.zeros(len(View), bool)
    wanted[list(views)] = True
    usable = wanted[query.views] & (query.frequency > 0) & (query.frequency <= (most or len(index)))
    if not usable.any():
        return []
    rows, _ = index.terms.postings(query.ids[usable][:100].tolist())
    rows = rows[index.rows["reach"][rows] > 0]
    best: list[int] = rows[np.lexsort((-index.rows["order"][rows], -merit[rows]))[:200]].tolist()
    return best


def _rows_of_cited_days(index: Index, query: Query, scores: Array) -> list[int]:
    cited = [row for day in query.cited_days[:_CITED_DAYS] for row in index.rows_of_day(day)]
    rows = np.array(cited, np.int64)
    best: list[int] = rows[np.argsort(-scores[rows], kind="stable")].tolist()
    return best


def _quoted_cases(index: Index, query: Query) -> dict[int, str]:
    quoted: dict[int, str] = {}
    for reference in query.terms.references:
        if view_of(reference) is View.SIGN:
            case = index.case_signed(reference.value)
            # A fifth part may be a letter's number within the case.
            if case is None and (sign := parse_sign(reference.value)) and sign.parent:
                case = index.case_signed(str(sign.parent))
            if case is not None:
                quoted.setdefault(case, reference.value)
    return quoted


def _rows_to_compare(members: list[int], scores: Array) -> list[int]:
    if len(members) <= _OPENING_ROWS + _MATCHING_ROWS + _LATEST_ROWS:
        return members
    middle = np.array(members[_OPENING_ROWS:-_LATEST_ROWS])
    matching = middle[np.sort(np.argsort(scores[middle], kind="stable")[-_MATCHING_ROWS:])]
    return [*members[:_OPENING_ROWS], *matching.tolist(), *members[-_LATEST_ROWS:]]
