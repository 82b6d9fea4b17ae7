import numpy as np
from pytest import approx
from sklearn.ensemble import HistGradientBoostingClassifier

from mtc.engine.forest import fit_forest, joined, log_odds


def test_the_arrays_answer_as_the_models_that_they_were_copied_from(monkeypatch):
    models, fit = [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *given: models.append(given[0]) or fit(*given))
    features, unseen = np.random.default_rng(1).normal(size=(2, 600, 8)).astype(np.float32)
    forests = [fit_forest(features, features[:, 0] * features[:, 1] > 0.2, seed) for seed in range(2)]

    expected = [model.decision_function(unseen) for model in models]
    assert log_odds(forests[0], unseen) == approx(expected[0])
    assert log_odds(joined(forests), unseen) == approx(np.mean(expected, axis=0))
