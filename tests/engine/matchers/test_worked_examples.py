"""Each method on an example small enough to work out on paper. The working stands beside the figure."""

from itertools import product
from math import log, prod

import numpy as np
import pytest
from pytest import approx

from mtc.engine.engine import EngineOptions
from mtc.engine.examples import Example, Table
from mtc.engine.matchers.fuzzy import subsethood
from mtc.engine.matchers.hmm import next_symbol_probability
from mtc.engine.matchers.knn import neighbour_score
from mtc.engine.matchers.ngram import log_likelihood_ratio
from mtc.engine.matchers.quantified import matching_index
from mtc.engine.matchers.sequences import mine_rules
from mtc.engine.matchers.svm_pair import MEASURES, SvmPair
from mtc.engine.types import CaseFacts, Decision, History, Letter
from tests.engine.histories import START, asking, filed


def test_knn_last_is_the_cosine_to_the_last_document():
    texts = ["oak pine", "oak birch"]
    decisions = [Decision(number, Letter(text, START), "1", (1,)) for number, text in enumerate(texts)]
    engine = filed(History([], [CaseFacts(1, "A", "1")], decisions, 2), EngineOptions("en", "knn-last"))
    # idf = ln((documents + 10) / (frequency + 1)): "oak" is in both documents, "birch" and "pine" in one.
    oak, rare = log(12 / 3), log(12 / 2)
    scores = engine.assess(asking("oak pine")).table["matcher.knn-last.score"]
    assert scores == approx([oak**2 / (oak**2 + rare**2)])


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        # The two nearest members, against the three nearest others.
        ("avg2", (0.9 + 0.5) / 2 - (0.8 + 0.6 + 0.4) / 3),
        # The five nearest of all are .9 .8 .6 .5 .4.
        ("avg1", (0.9 + 0.5) / 2 - (0.8 + 0.6 + 0.4) / 3),
        # .9 .9 .9 .8 .6
        ("oversample-all", 3 * 0.9 - 0.8 - 0.6),
        # The second member twice and the third three times: .9 .8 .6 .5 .5
        ("oversample-later", 0.9 + 2 * 0.5 - 0.8 - 0.6),
        # Copies of .2 do not reach the five nearest.
        ("oversample-last", 0.9 + 0.5 - 0.8 - 0.6 - 0.4),
    ],
)
def test_knn_average(variant, expected):
    assert neighbour_score(np.array([0.9, 0.5, 0.2]), np.array([0.8, 0.6, 0.4, 0.1]), variant) == approx(expected)


def test_avg1_ignores_a_case_with_no_member_among_the_neighbours_and_avg2_does_not():
    members, others = np.array([0.1]), np.array([0.6, 0.6, 0.6, 0.3, 0.3])
    assert neighbour_score(members, others, "avg1") == approx(0 - 2.4 / 5)
    assert neighbour_score(members, others, "avg2") == approx(0.1 - 0.6)


def test_the_matching_index_weighs_later_documents_more():
    # Importances are 1/2 and 1. Rising: (min(.5, .2) + .9) / 1.5. Falling: (min(.5, .9) + .2) / 1.5.
    similarities, lengths = np.array([0.2, 0.9, 0.9, 0.2]), np.array([2, 2])
    assert matching_index(similarities, lengths, "linear") == approx([1.1 / 1.5, 0.7 / 1.5])
    # "Most" rises from 0 at 0.3 to 1 at 0.8.
    assert matching_index(similarities, lengths, "most") == approx([(1.1 / 1.5 - 0.3) / 0.5, (0.7 / 1.5 - 0.3) / 0.5])


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("kosko", (0.6 + 0.5 + 0) / 1.7),
        ("lukasiewicz", (0.6 + 1 + 0.8) / 3),
        ("kleene-dienes", (0.6 + 0.9 + 0.8) / 3),
        ("reichenbach", (0.6 + 0.95 + 0.8) / 3),
        ("goguen", (0.6 + 1 + 0) / 3),
        ("goedel", (0.6 + 1 + 0) / 3),
    ],
)
def test_subsethood(measure, expected):
    assert subsethood(np.array([1, 0.5, 0.2]), np.array([[0.6, 0.9, 0]]), measure) == approx([expected])


def test_the_hmm_agrees_with_a_sum_over_every_path():
    start, moves = np.array([0.6, 0.4]), np.array([[0.7, 0.3], [0.2, 0.8]])
    emits = np.array([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]])

    def likelihood(symbols):
        return sum(
            start[path[0]] * prod(moves[path[:-1], path[1:]]) * prod(emits[path, symbols])
            for path in map(list, product(range(2), repeat=len(symbols)))
        )

    models = (np.array([part, part]) for part in (start, moves, emits))
    found = next_symbol_probability(*models, seen=np.array([[0, 1, 2], [-1, -1, 0]]), symbol=2)
    assert found == approx([likelihood([0, 1, 2, 2]) / likelihood([0, 1, 2]), likelihood([0, 2]) / likelihood([0])])


def test_sequence_rules_keep_order_and_need_two_cases():
    notice, bid, result, appeal = 1, 2, 3, 4
    cases = [[{notice}, {bid}, {result}], [{notice}, {bid, appeal}, {result}], [{notice}, {result}], [{bid}, {notice}]]
    assert mine_rules(cases) == approx(
        {(notice, bid): 2 / 4, (notice, result): 3 / 4, (bid, result): 2 / 3, (notice, bid, result): 2 / 2}
    )


def test_the_bigram_model_backs_off_to_the_case_and_then_to_the_office():
    # The letter is "a b". The case has 1,000 words: 5 of "a", 10 of "b", and "a b" 4 times. The office: 1% "b".
    unigram = (10 + 1000 * 0.01) / (1000 + 1000)
    bigram = (4 + 20 * unigram) / (5 + 20)
    arguments = [[0, 1]], [1], [[5, 10]], [[4]], [1000], [0.02, 0.01]
    assert log_likelihood_ratio(*map(np.array, arguments)) == approx([log(bigram / 0.01)])


def test_the_pair_svm_puts_its_boundary_midway_and_a_thin_class_uses_the_pooled_model():
    def example(similarities, category):
        features = dict.fromkeys(MEASURES, 0.0) | {MEASURES[0]: np.array(similarities)}
        return Example(Table.of(features, 2), [category] * 2, np.array([True, False]), is_new=False)

    # Mirror images about zero, so the boundary is zero. In the thin class, likeness means the opposite.
    examples = [example([1, -1], "usual")] * 50 + [example([-1, 1], "thin")] * 3
    learned = SvmPair("", {}).learn(None, examples)
    pooled, usual = learned["models"]
    assert learned["classes"].tolist() == ["usual"]
    assert (pooled[-1], usual[-1]) == approx((0, 0), abs=1e-3)
    # Of the pooled pairs at +1, 50 in 53 follow.
    assert 1 / (1 + np.exp(-pooled[0])) == approx(50 / 53, abs=0.005)
    assert usual[0] > pooled[0]
