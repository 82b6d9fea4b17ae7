"""Where in a case's life a document's wording places it: a notice opens a case, a result tends to end it."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from mtc.engine.arrays import Array, Arrays, ratio
from mtc.engine.comparison import Comparison
from mtc.engine.features import Features
from mtc.engine.index import DAY, Index
from mtc.engine.projection import Projection, common_terms
from mtc.engine.query import TERM_WEIGHT, inverse_frequency
from mtc.engine.terms import View

_TRAITS = ("opens", "position", "pause_before", "is_followed", "pause_after")
_THEMES, _TURNS = 64, 24
_WIDTH = len(_TRAITS) + 2 * _TURNS
_EARLIER, _LATER = slice(-2 * _TURNS, -_TURNS), slice(-_TURNS, None)
_SAMPLE = 12_000
_TERMS = 6_000
_FEWEST_DOCUMENTS = 20


class Stages:
    def __init__(self, learned: Mapping[str, Array]) -> None:
        self.learned = learned
        self._projection = Projection(learned) if learned else None

    def features(self, comparison: Comparison) -> Features:
        if self._projection is None:
            letter, (first, last) = np.zeros(_WIDTH), np.zeros((2, len(comparison.cases), _WIDTH))
        else:
            base = self.learned["intercepts"]
            letter = base + self._projection.of_query(comparison.query)
            ends = comparison.rows[np.append(comparison.first, comparison.last)]
            first, last = np.split(base + self._projection.of_rows(comparison.index, ends), 2)
        idle = _pause(comparison.query.seconds - comparison.index.seconds(comparison.rows[comparison.last]))
        position, before, after = map(_TRAITS.index, ("position", "pause_before", "pause_after"))
        return {
            **{f"letter.{trait}": letter[column] for column, trait in enumerate(_TRAITS)},
            **{f"stage.last_{trait}": last[:, column] for column, trait in enumerate(_TRAITS)},
            "stage.position_miss": np.abs(np.log1p(comparison.case_sizes) - letter[position]),
            "stage.first_opens": first[:, 0],
            "stage.follows_last": _cosines(last[:, _EARLIER], letter[_LATER]),
            "stage.follows_first": _cosines(first[:, _EARLIER], letter[_LATER]),
            "stage.repeats_last": _cosines(last[:, _LATER], letter[_LATER]),
            "stage.advance": letter[position] - last[:, position],
            "stage.pause_before_miss": np.abs(idle - letter[before]),
            "stage.pause_after_miss": np.abs(idle - last[:, after]),
        }


def learn_stages(index: Index) -> Arrays:
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import normalize

    rows = np.array([row for row in index.newest(_SAMPLE) if index.placements[row].cases], np.int64)
    terms, counts = common_terms(index, rows, (View.WORDS, View.TITLE, View.LEAD, View.SENDER), _TERMS)
    if len(rows) < _FEWEST_DOCUMENTS or not len(terms):
        return {}
    scale = np.sqrt(inverse_frequency(index, terms))
    counts.data = TERM_WEIGHT[counts.data] * scale[counts.indices]
    vectors, traits = normalize(counts), _traits(index, rows)

    weights, intercepts = np.zeros((len(terms), len(_TRAITS))), np.zeros(len(_TRAITS))
    for column, values in enumerate(traits.T):
        if (known := np.isfinite(values)).sum() > 1:
            model = Ridge(alpha=1.5, solver="lsqr", tol=1e-3).fit(vectors[known], values[known])
            weights[:, column], intercepts[column] = model.coef_, model.intercept_
    turns, turn_intercepts = _learn_turns(index, rows, vectors)
    arrays = Projection.arrays(terms, scale, np.hstack([weights, turns]))
    return {**arrays, "intercepts": np.append(intercepts, turn_intercepts)}


def _learn_turns(index: Index, rows: Array, vectors: csr_array) -> tuple[Array, Array]:
    """Canonical correlation between consecutive documents: axes for the earlier one, then axes for the later."""
    from sklearn.utils.extmath import randomized_svd

    place_of = {row: place for place, row in enumerate(rows.tolist())}
    pairs = [
        (place_of[before], place) for row, place in place_of.items() if (before := index.row_before(row)) in place_of
    ]
    if min(len(pairs), *vectors.shape) < 2 * _THEMES:
        return np.zeros((vectors.shape[1], 2 * _TURNS)), np.zeros(2 * _TURNS)
    themes = randomized_svd(vectors, _THEMES, n_iter=2, random_state=0)[2].T
    sides = [(vectors @ themes)[places] for places in np.array(pairs).T]
    centred = [side - side.mean(axis=0) for side in sides]
    whiteners = []
    for side in centred:
        variances, directions = np.linalg.eigh(side.T @ side / len(side))
        whiteners.append(directions / np.sqrt(variances + 0.1 * variances.mean() + 1e-9))
    left, strengths, right = np.linalg.svd((centred[0] @ whiteners[0]).T @ (centred[1] @ whiteners[1]) / len(pairs))
    axes = [
        whitener @ (found * np.sqrt(strengths))[:, :_TURNS]
        for whitener, found in zip(whiteners, (left, right.T), strict=True)
    ]
    return themes @ np.hstack(axes), -np.concatenate(
        [side.mean(axis=0) @ own for side, own in zip(sides, axes, strict=True)]
    )


def _cosines(vectors: Array, other: Array) -> Array:
    return ratio(vectors @ other, np.linalg.norm(vectors, axis=1) * np.linalg.norm(other))


def _pause(seconds: Array) -> Array:
    days: Array = np.log(np.abs(seconds) / DAY + 0.02)
    return days


def _traits(index: Index, rows: Array) -> Array:
    """What happened around each document; NaN where that is not known."""
    around = []
    for row in rows.tolist():
        members = index.members[index.placements[row].cases[0]]
        place = members.index(row)
        around.append((place, members[max(place - 1, 0)], members[min(place + 1, len(members) - 1)]))
    places, before, after = np.array(around).T
    seconds, is_followed = index.seconds(rows), after != rows
    waits = index.seconds(after) - seconds
    # Whether a recent document will be followed is not known yet.
    has_waited = index.newest_seconds() - seconds >= (np.quantile(waits[is_followed], 0.7) if is_followed.any() else 0)
    return np.column_stack(
        [
            places == 0,
            np.log1p(places),
            np.where(places > 0, _pause(seconds - index.seconds(before)), np.nan),
            np.where(has_waited, is_followed, np.nan),
            np.where(is_followed, _pause(waits), np.nan),
        ]
    )
