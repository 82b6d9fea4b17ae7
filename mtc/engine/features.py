"""Plain measures of how a letter fits each shortlisted case. A name's first part is the kind of evidence."""

import numpy as np

from mtc.engine.arrays import Array, ratio
from mtc.engine.category import ClassRanking
from mtc.engine.comparison import Comparison
from mtc.engine.index import DAY, sender_of
from mtc.engine.query import TERM_WEIGHT
from mtc.engine.terms import EXACT_VIEWS, REFERENCE_VIEWS, TEXT_VIEWS, View

Features = dict[str, Array | float]
"""One value for each case, or one for the letter as a whole."""

_NEVER = 12.0  # on the log scales below, longer than any real pause
_RARE = 3
_PRIOR_DOCUMENTS = 10
_YOUNG_OFFICE = 30


def plain_features(comparison: Comparison, classes: ClassRanking) -> Features:
    return {
        **_wording(comparison),
        **_references(comparison),
        **_timing(comparison),
        **_sender(comparison),
        **_neighbourhood(comparison, classes),
    }


def lead_over_rivals(values: Array) -> Array:
    """Each case's value less the best of the other cases'."""
    if len(values) < 2:
        return values
    runner_up, best = np.partition(values, -2, axis=0)[-2:]
    lead: Array = values - np.where(values == best, runner_up, best)
    return lead


def _by_view(group: str, measures: dict[str, Array], views: tuple[View, ...]) -> Features:
    return {
        f"{group}.{view.name.lower()}.{name}": values[..., view] for name, values in measures.items() for view in views
    }


def _wording(comparison: Comparison) -> Features:
    query, similarities, holders = comparison.query, comparison.similarities, comparison.holders
    by_view, mass, held = query.by_view, query.weights**2, (holders > 0).astype(np.float32)
    known = (mass * (query.frequency > 0)) @ by_view
    # The share of a term's documents that are in this case: high for a name, low for a phrase from a template.
    ownership = holders / (query.frequency + 1).astype(np.float32)
    rivals = np.maximum(held.sum(axis=0), 1)
    lengths = comparison.lengths[:, None].astype(np.float32)
    early = mass * query.earliness
    usual = (query.frequency + 0.5).astype(np.float32) / (len(comparison.index) + 1)
    # The log-likelihood of the letter's known terms under the case, against the office at large.
    surprise = np.log1p(holders / (_PRIOR_DOCUMENTS * usual)) - np.log1p(lengths / np.float32(_PRIOR_DOCUMENTS))
    repeats = TERM_WEIGHT[query.terms.counts] * (query.frequency > 0)
    ranked = {
        "nearest": comparison.case_max(similarities),
        "mean": comparison.case_mean(similarities),
        "covered": ratio((held * mass) @ by_view, known),
        "owned": np.sqrt((ownership * mass) @ by_view),
        "distinct": np.sqrt((held * (mass / rivals)) @ by_view),
        "contained": comparison.case_max(comparison.weights**2 @ by_view),
        "early": ratio((held * early) @ by_view, early @ by_view),
        "likely": (surprise * repeats) @ by_view / (10 * np.sqrt(query.terms.sizes) + 10),
        "bursty": np.sqrt(((comparison.membership @ comparison.weights**2) * ownership * mass) @ by_view),
        "steady": ((holders / (lengths + 1)) ** 2 * (mass / rivals)) @ by_view,
    }
    plain = {
        "first": similarities[comparison.first],
        "last": similarities[comparison.last],
        # What other cases have and this one lacks.
        "lacking": np.sqrt(((1 - held) * (mass * held.any(axis=0) / rivals)) @ by_view),
        "rare": np.log1p((ownership * (query.frequency - holders < _RARE)) @ by_view),
    }
    leads = {f"{name}_lead": lead_over_rivals(values) for name, values in ranked.items()}
    words = similarities[:, View.WORDS]
    return {
        **_by_view("wording", ranked | plain | leads, TEXT_VIEWS),
        "wording.words.farthest": -comparison.case_max(-words),
        "wording.words.second_last": words[np.maximum(comparison.last - 1, comparison.first)],
        **_by_view("letter", {"known": known, "length": np.log1p(query.terms.sizes)}, TEXT_VIEWS),
    }


def _references(comparison: Comparison) -> Features:
    query, holders = comparison.query, comparison.holders
    by_view, sizes = query.by_view, query.terms.sizes
    shared = (holders > 0).astype(np.float32) @ by_view
    owned = (holders / (query.frequency + 0.5).astype(np.float32)) @ by_view
    case_has = comparison.case_max(comparison.index.terms.sizes[comparison.rows]) > 0
    # A letter names its own property or matter first, and the neighbours' later.
    opening = np.zeros(len(query.ids), np.float32)
    opening[[query.span(view).start for view in REFERENCE_VIEWS if sizes[view]]] = 1
    opening_held = (holders > 0) * opening @ by_view
    measures = {
        "match": comparison.case_max(comparison.similarities),
        "owned": np.log1p(owned),
        "conflict": case_has * (sizes > 0) * (shared == 0),
        "opening": opening_held - case_has * (sizes > 0) * (1 - opening_held),
    }
    unseen = ratio((query.frequency == 0) @ by_view, sizes)
    exact, every = list(EXACT_VIEWS), list(REFERENCE_VIEWS)
    agreement = (measures["match"] - measures["conflict"])[:, every].sum(axis=1)
    return {
        **_by_view("reference", measures, REFERENCE_VIEWS),
        **_by_view("letter", {"unseen": unseen, "present": sizes > 0}, REFERENCE_VIEWS),
        "reference.exact": np.minimum(owned[:, exact].sum(axis=1), 1),
        "reference.conflicts": measures["conflict"][:, every].sum(axis=1),
        "reference.agreement": agreement,
        "reference.agreement_lead": lead_over_rivals(agreement),
        "reference.quoted": np.array([case in comparison.shortlist.quoted for case in comparison.cases]),
        "reference.linked": _linked(comparison),
        "reference.cited_day": comparison.case_max(comparison.cited),
        "reference.cited_opening_day": comparison.cited[comparison.first],
        "letter.cites_a_day": min(len(query.cited_days), 3),
    }


def _linked(comparison: Comparison) -> Array:
    """Whether the case alone has the letter's mail thread, or a sign that this sender has written there before."""
    query, sender = comparison.query, sender_of(comparison.query.terms)
    by_sender = (comparison.index.rows["sender"][comparison.rows] == sender)[:, None]
    exclusive = (comparison.holders > 0).sum(axis=0) == 1
    threads, signs = query.span(View.THREAD), query.span(View.SIGN)
    in_thread = (comparison.counts[:, threads] * exclusive[threads]).any(axis=1)
    return comparison.case_max(in_thread | (comparison.counts[:, signs] * exclusive[signs] * by_sender).any(axis=1))


def _log_days(seconds: Array) -> Array:
    """A scale on which minutes and years both count."""
    scaled: Array = np.log(np.abs(seconds) / DAY + 0.002)
    return scaled


def _timing(comparison: Comparison) -> Features:
    index, now, first, last = comparison.index, comparison.query.seconds, comparison.first, comparison.last
    seconds = index.seconds(comparison.rows)
    idle, pause = _log_days(now - seconds[last]), _log_days(seconds[last] - seconds[np.maximum(last - 1, first)])
    since = np.log1p(index.documents_between(comparison.rows[last], now))
    return {
        "time.idle": idle,
        "time.idle_days": np.log1p(np.abs(now - seconds[last]) / DAY),
        "time.same_day": np.abs(now - seconds[last]) < DAY / 2,
        "time.age": _log_days(now - seconds[first]),
        "time.last_pause": np.where(last > first, pause, 0),
        "time.overdue": np.where(last > first, idle - pause, 0),
        "time.documents_since": since,
        "time.idle_rank": np.log1p((seconds[last][:, None] < seconds[last]).sum(axis=1)),
        "time.burst": np.log1p(comparison.membership @ np.exp(-np.abs(now - seconds) / DAY)),
        "time.activity": np.log1p(comparison.membership @ np.exp(-np.abs(now - seconds) / (30 * DAY))),
        "stage.size": np.log(comparison.case_sizes),
        "stage.single": comparison.case_sizes == 1,
    }


def _sender(comparison: Comparison) -> Features:
    index, first, last = comparison.index, comparison.first, comparison.last
    sender, senders = sender_of(comparison.query.terms), index.rows["sender"][comparison.rows]
    wrote = (senders == sender) & (sender != 0)
    waited = _log_days(comparison.query.seconds - index.seconds(comparison.rows))
    rows = comparison.shortlist.sender_rows
    placements = [index.placements[row] for row in rows]
    cases = list(dict.fromkeys(case for placement in placements for case in placement.cases))
    recency = {case: 1 / place for place, case in enumerate(cases, 1)}
    categories = [placement.category for placement in placements]
    # Whom the sender usually writes after, and in whose cases.
    answered = np.array([index.row_before(row) for row in rows], np.int64)
    answered_senders = index.rows["sender"][answered[answered >= 0]]
    answers = (senders[:, None] == answered_senders).sum(axis=1) * (senders != 0) / (len(rows) + 1)
    return {
        "sender.first": wrote[first],
        "sender.last": wrote[last],
        "sender.second_last": wrote[np.maximum(last - 1, first)],
        "sender.any": comparison.case_max(wrote),
        "sender.share": comparison.case_mean(wrote),
        "sender.idle": -comparison.case_max(np.where(wrote, -waited, -_NEVER)),
        "sender.recency": np.array([recency.get(case, 0) for case in comparison.cases]),
        "sender.class_share": np.array([categories.count(name) for name in comparison.categories]) / (len(rows) + 1),
        "sender.answers_last": answers[last],
        "sender.answers_first": answers[first],
        "sender.opener_wrote_last": senders[first] == senders[last],
        "letter.has_sender": sender != 0,
        "letter.sender_documents": np.log1p(len(rows)),
        "letter.sender_opens": (np.count_nonzero(answered < 0) + 0.5) / (len(rows) + 1),
        "letter.sender_idle": _log_days(comparison.query.seconds - index.seconds(rows[0])) if rows else _NEVER,
    }


def _neighbourhood(comparison: Comparison, classes: ClassRanking) -> Features:
    index, rows, weights = comparison.index, comparison.neighbour_rows.tolist(), comparison.neighbour_similarities
    votes = ratio(weights**2, float((weights**2).sum()))
    class_votes: dict[str, float] = {}
    case_votes: dict[int, float] = {}
    for row, vote in zip(rows, votes.tolist(), strict=True):
        category, cases = index.placements[row]
        class_votes[category] = class_votes.get(category, 0) + vote
        for case in cases:
            case_votes[case] = case_votes.get(case, 0) + vote
    opened = np.array([index.row_before(row) < 0 for row in rows], bool)
    nearest_class = max(class_votes, key=class_votes.__getitem__, default=None)
    probability = np.array([classes.probability(name) for name in comparison.categories])
    return {
        "class.probability": probability,
        "class.log_probability": np.log(probability + 1e-3),
        "class.votes": np.array([class_votes.get(name, 0) for name in comparison.categories]),
        "class.is_nearest": np.array([name == nearest_class for name in comparison.categories]),
        "wording.votes": np.array([case_votes.get(case, 0) for case in comparison.cases]),
        # In a young office nearly every document opened a case, which says nothing about this one.
        "letter.neighbours_open": 0.4 + (float(votes @ opened) - 0.4) * len(index) / (len(index) + _YOUNG_OFFICE),
        "letter.nearest_open": float(ratio(votes[:5] @ opened[:5], votes[:5].sum())),
        "letter.nearest": float(weights[:1].sum()),
        "letter.fifth_nearest": float(weights[4:5].sum()),
    }
