import numpy as np

from mtc.engine.risk import safe_threshold


def test_too_few_decisions_support_no_threshold():
    # 0.98 ** 148 is still above 0.05.
    assert safe_threshold(np.full(148, 0.999), np.ones(148, bool), 0.02) is None
    assert safe_threshold(np.full(149, 0.999), np.ones(149, bool), 0.02) == 0.999
    assert safe_threshold(np.zeros(0), np.zeros(0, bool), 0.02) is None


def test_probabilities_that_promise_too_much_support_none():
    is_right = np.arange(2000) % 20 > 0
    assert safe_threshold(np.linspace(0.99, 1, 2000), is_right, 0.02) is None


def test_the_true_error_exceeds_the_rate_in_at_most_one_office_of_twenty():
    chance, exceeded, found = np.random.default_rng(1), 0, 0
    population = np.sort(chance.beta(6, 0.3, 100_000))
    for _ in range(200):
        probabilities = chance.choice(population, 1500)
        threshold = safe_threshold(probabilities, chance.random(1500) < probabilities, 0.02)
        if threshold is not None:
            found += 1
            exceeded += 1 - population[population >= threshold].mean() > 0.02
    assert found > 180
    assert exceeded <= 10
