import pytest

from mtc.engine.bundle import load_bundle, save_bundle
from mtc.engine.engine import EngineOptions
from mtc.engine.training import train
from tests.engine.histories import filed, history


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    save_bundle(train(history(60), EngineOptions()), folder, last_event=7)
    return folder


@pytest.fixture
def trained(bundle):
    """An engine trained on 60 cases whose letters never quote a sign, a thread or a sender."""
    return load_bundle(bundle, EngineOptions())[0]


@pytest.fixture(params=["trained", "untrained"])
def engine(request):
    return request.getfixturevalue("trained") if request.param == "trained" else filed(history(60))
