import random
from dataclasses import replace

import pytest
from pytest import approx

from mtc.engine.types import Suggestion
from mtc.evaluation import metrics
from mtc.evaluation.replay import Trial
from mtc.evaluation.results import cut_cases, replay_cases
from tests.engine.histories import history
from tests.service.running import class_of, letter


def _predictions(past):
    return replay_cases(past, "pl", ["combined"], reasons_in="en").predictions


@pytest.fixture(scope="module")
def predictions():
    return _predictions(history(60))


def test_the_last_30_percent_are_scored_in_order(predictions):
    assert [row["id"] for row in predictions] == list(range(125, 180))


def test_later_documents_and_labels_leave_earlier_predictions_alone(predictions):
    past, chance, changed_from = history(60), random.Random(1), 150
    decisions = list(past.decisions)
    for place in range(changed_from, past.size):
        case = chance.randrange(60)
        decisions[place] = replace(decisions[place], category=class_of(case), cases=(case + 1,))
        # The first one keeps its text: its own label must not reach its prediction either.
        if place > changed_from:
            decisions[place] = replace(decisions[place], letter=replace(decisions[place].letter, text=letter(case)))
    changed, same = _predictions(replace(past, decisions=decisions)), changed_from - 125 + 1
    assert changed[:same] == predictions[:same]
    assert changed[same:] != predictions[same:]


def test_the_papers_protocol_asks_only_among_the_cut_cases():
    figures = cut_cases(history(30), "pl", ["knn-avg"], repeats=2).figures["knn-avg"]
    assert figures == {"first_choice": 1, "second_choice": 0, "third_choice": 0, "category_accuracy": 1}


def _trial(expected, *ranked):
    suggestions = [Suggestion(case and str(case), "A", share, True, [], case_id=case) for case, share in ranked]
    return Trial(0, "A", suggestions, frozenset([expected]))


TRIALS = [
    _trial(1, (1, 0.95), (None, 0.05)),
    _trial(None, (None, 0.91), (1, 0.09)),
    _trial(2, (None, 0.6), (2, 0.4)),
    _trial(3, (1, 0.5), (2, 0.2), (None, 0.2), (3, 0.1)),
]


def test_figures_of_four_trials():
    assert metrics.case_figures(TRIALS) == approx(
        {
            "case_error": 2 / 4,
            "top3": 3 / 4,
            "follow_up_top1": 2 / 3,
            "new_f1": 2 * 1 / (2 + 1),
            "category_accuracy": 1,
            "coverage_at_2pct": 2 / 4,
            "calibration_error": (2 * 0.07 + 0.6 + 0.5) / 4,
        }
    )


@pytest.mark.parametrize(("threshold", "filed", "error"), [(0.9, 1 / 4, 0), (0.5, 2 / 4, 1 / 2), (None, 0, 0)])
def test_automatic_filing_only_joins_existing_cases(threshold, filed, error):
    figures = metrics.automatic_figures(TRIALS, threshold)
    assert (figures["auto_filed"], figures["auto_error"]) == (filed, error)
