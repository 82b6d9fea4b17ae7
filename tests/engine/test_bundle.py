import shutil

import numpy as np
import pytest

from mtc.engine.bundle import UnusableBundleError, load_bundle, save_bundle
from mtc.engine.engine import EngineOptions
from mtc.engine.training import train
from tests.engine.histories import asking, history
from tests.service.running import letter


def test_the_same_history_gives_the_same_bytes_and_a_saved_model_the_same_answers(bundle, tmp_path):
    again = train(history(60), EngineOptions())
    save_bundle(again, tmp_path, last_event=7)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in bundle.iterdir()
    }
    loaded, last_event = load_bundle(bundle, EngineOptions())
    assert last_event == 7
    assert loaded.suggest(asking(letter(58))) == again.suggest(asking(letter(58)))


def _flip_a_bit(path):
    path.write_bytes((content := path.read_bytes())[:-1] + bytes([content[-1] ^ 1]))


@pytest.mark.parametrize("name", ["manifest.json", "index.terms.row_ids.npy", "top.combiner.network.inputs.npy"])
@pytest.mark.parametrize(
    "damage",
    [
        _flip_a_bit,
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:200]),
    ],
    ids=["flipped", "missing", "empty", "cut"],
)
def test_a_damaged_bundle_is_refused(bundle, tmp_path, name, damage):
    damage(shutil.copytree(bundle, tmp_path / "copy") / name)
    with pytest.raises(UnusableBundleError, match="damaged"):
        load_bundle(tmp_path / "copy", EngineOptions())


def test_a_pickle_in_a_bundle_is_not_loaded(bundle, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.save(shutil.copytree(bundle, tmp_path / "copy") / "index.rows.npy", np.array([Trap()]), allow_pickle=True)
    with pytest.raises(UnusableBundleError):
        load_bundle(tmp_path / "copy", EngineOptions())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("options", [EngineOptions("en"), EngineOptions(method="fuzzy")])
def test_a_bundle_for_another_language_or_method_is_refused(bundle, options):
    with pytest.raises(UnusableBundleError, match="another version or method"):
        load_bundle(bundle, options)
