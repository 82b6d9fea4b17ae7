"""What every matcher promises, in every variant."""

import numpy as np
import pytest

from mtc.engine.engine import Engine, EngineOptions
from mtc.engine.matchers import MATCHERS
from mtc.engine.options import expand_methods
from mtc.engine.study import study
from mtc.engine.training import learn_method
from mtc.errors import InputError
from tests.engine.histories import asking, filed, history
from tests.service.running import letter, sign_of

METHODS = [f"{name}:{variant}".rstrip(":") for name, matcher in MATCHERS.items() for variant in matcher.variants]
OPTIONS = EngineOptions(extra_matchers=tuple(METHODS))
# These see only a case's stage, or what several cases have in common.
BLIND_TO_IDENTITY = ("hmm", "hmm-lda", "sequences", "quantified:most")


@pytest.fixture(scope="module")
def studied():
    return study(history(60), OPTIONS)


@pytest.fixture(scope="module")
def unlearned():
    return filed(history(5), OPTIONS).assessor


def scores(assessor, method, text):
    assessment = assessor.assess(assessor.terms(asking(text)))
    signs = [assessor.index.cases[case].sign for case in assessment.comparison.cases]
    return dict(zip(signs, assessment.table[f"matcher.{method}.score"], strict=True))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", [letter(3), "", "zupełnie obce słowa", "działka " * 5000], ids=len)
def test_every_shortlisted_case_gets_a_finite_score(studied, unlearned, method, text):
    for assessor in (studied[0], unlearned):
        found = scores(assessor, method, text)
        assert found
        assert np.isfinite(list(found.values())).all()


@pytest.mark.parametrize("method", [method for method in METHODS if method not in BLIND_TO_IDENTITY])
def test_a_letter_scores_highest_in_its_own_case(studied, method):
    found = scores(studied[0], method, letter(57))
    assert max(found, key=found.get) == sign_of(57)


@pytest.mark.parametrize("method", METHODS)
def test_a_matcher_alone_answers_with_cases_and_one_new_case(studied, method):
    assessor, examples = studied
    suggestions = Engine(assessor, learn_method(method, examples), method).suggest(asking(letter(57)))
    assert [each.case for each in suggestions].count(None) == 1
    assert 0 < sum(each.probability for each in suggestions) <= 1.000001
    assert not any(each.calibrated for each in suggestions)


def test_what_matchers_learn_is_plain_data_and_the_same_each_time(studied):
    learned, again = studied[0].learned, study(history(60), OPTIONS)[0].learned
    assert {name.partition(".")[0] for name in learned} >= {"fuzzy:kosko", "svm-pair", "hmm", "hmm-lda", "sequences"}
    for name, values in learned.items():
        assert values.dtype != object
        np.testing.assert_array_equal(values, again[name])


def test_a_tuned_threshold_tells_a_follow_up_from_a_new_case(studied):
    assessor, examples = studied
    engine = Engine(assessor, learn_method("knn-avg:avg2", examples), "knn-avg:avg2")
    assert engine.suggest(asking(letter(57)))[0].case == sign_of(57)
    assert engine.suggest(asking(letter(500)))[0].case is None


def test_a_mistyped_method_is_answered_with_the_choices():
    assert expand_methods(["fuzzy", "all"])[:2] == ["fuzzy", "combined"]
    with pytest.raises(InputError, match="fuzzy:kosko"):
        EngineOptions(method="fuzzy:kosco")
    with pytest.raises(InputError, match="knn-last"):
        EngineOptions(method="knn")
