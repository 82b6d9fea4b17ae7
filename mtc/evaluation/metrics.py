"""Figures from trials."""

from collections.abc import Iterable, Sequence

import numpy as np

from mtc.engine.arrays import Array
from mtc.evaluation.replay import Trial

Figures = dict[str, float | None]

_BINS = 10


def _share(flags: Iterable[bool]) -> float:
    counted = list(flags)
    return sum(counted) / len(counted) if counted else 0.0


def _category_accuracy(trials: Sequence[Trial]) -> float:
    return _share(trial.suggestions[0].category == trial.category for trial in trials)


def case_figures(trials: Sequence[Trial]) -> Figures:
    said_new = [trial.suggestions[0].case is None for trial in trials]
    is_new = [trial.is_new for trial in trials]
    covered, error = error_by_coverage(trials)
    counts, promised, delivered = calibration(trials)
    return {
        "case_error": 1 - _share(trial.is_right for trial in trials),
        "top3": _share(trial.rank in (1, 2, 3) for trial in trials),
        "follow_up_top1": _share(trial.first_case in trial.expected for trial in trials if not trial.is_new),
        "new_f1": 2 * sum(map(min, said_new, is_new)) / max(1, sum(said_new) + sum(is_new)),
        "category_accuracy": _category_accuracy(trials),
        "coverage_at_2pct": float(covered[error <= 0.02].max(initial=0)),
        "calibration_error": float(counts @ np.abs(promised - delivered) / counts.sum()),
    }


def choice_figures(trials: Sequence[Trial]) -> Figures:
    """What the multiaspect papers report."""
    ranks = enumerate(("first_choice", "second_choice", "third_choice"), 1)
    choices: Figures = {name: _share(trial.rank == rank for trial in trials) for rank, name in ranks}
    return choices | {"category_accuracy": _category_accuracy(trials)}


def automatic_figures(trials: Sequence[Trial], threshold: float | None) -> Figures:
    """What would have joined an existing case without a clerk."""
    joining = [trial for trial in trials if trial.suggestions[0].case is not None]
    filed = [trial for trial in joining if threshold is not None and trial.probability >= threshold]
    follow_ups = sum(not trial.is_new for trial in trials)
    return {
        "auto_threshold": threshold,
        "auto_filed": len(filed) / len(trials),
        "auto_filed_follow_ups": sum(not trial.is_new for trial in filed) / max(1, follow_ups),
        "auto_error": _share(not trial.is_right for trial in filed),
    }


def _first_suggestions(trials: Sequence[Trial]) -> tuple[Array, Array]:
    return np.array([trial.probability for trial in trials]), np.array([trial.is_right for trial in trials])


def error_by_coverage(trials: Sequence[Trial]) -> tuple[Array, Array]:
    """For each threshold, surest first: the share of documents above it, and the error among them."""
    probabilities, is_right = _first_suggestions(trials)
    order = np.argsort(-probabilities, kind="stable")
    cuts = np.flatnonzero(np.diff(probabilities[order], append=-1))
    return (cuts + 1) / len(trials), np.cumsum(~is_right[order])[cuts] / (cuts + 1)


def calibration(trials: Sequence[Trial]) -> tuple[Array, Array, Array]:
    """For each tenth of the scale that is used: its documents, their mean probability, and the share that was right."""
    probabilities, is_right = _first_suggestions(trials)
    bins = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    counts = np.bincount(bins)
    used = counts > 0
    return (
        counts[used],
        np.bincount(bins, probabilities)[used] / counts[used],
        np.bincount(bins, is_right)[used] / counts[used],
    )
