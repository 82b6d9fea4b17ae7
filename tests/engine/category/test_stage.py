import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.engine.category import ClassStage, FittedClasses, fitting
from mtc.engine.category.fitting import fit_classes
from mtc.engine.types import PlanClass
from mtc.text.analysis import Words, analyzer_for
from mtc.text.spellings import Spellings

PLAN = [
    PlanClass("3", None, "Finanse", is_final=False),
    PlanClass("31", "3", "Podatki", is_final=False),
    PlanClass("310", "31", "Podatek rolny"),
    PlanClass("311", "31", "Podatek leśny"),
    PlanClass("6", None, "Środowisko", is_final=False),
    PlanClass("60", "6", "Usuwanie drzew i krzewów"),
    PlanClass("61", "6", "Ochrona zwierząt", "w tym schroniska i bezdomne psy"),
    PlanClass("7", None, "Karty parkingowe"),
    PlanClass("8", None, "Ekshumacje"),
    PlanClass("9", None, "Spotkania burmistrza miasta"),
]
TOPICS = {
    "310": "hektar gospodarstwo susza plon rata ulga",
    "60": "topola świerk pień obwód wycinka konar",
    "7": "orzeczenie wózek kierowca postój fotografia inwalida",
}


def words(text, title=None):
    return analyzer_for("pl").words(title, text)


def examples(count=8):
    chance = random.Random(0)
    return [
        (words("Uprzejmie proszę o rozpatrzenie: " + " ".join(chance.sample(topic.split(), 3))), symbol)
        for _ in range(count)
        for symbol, topic in TOPICS.items()
    ]


def stage(history=(), plan=PLAN):
    return ClassStage(plan, analyzer_for("pl"), fit_classes(history, plan, analyzer_for("pl")))


def first(ranking):
    return ranking.top(1)[0][0]


def spellings(text):
    return Spellings(text, analyzer_for("pl"))


def reasons(ranking, text):
    return " | ".join(map(str, ranking.reasons(spellings(text))))


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("Chcę usunąć dwa drzewa", "60"),
        ("Po wsi biega bezdomny pies", "61"),
        ("prosze o umorzenie podatku lesnego", "311"),
        ("Burmistrz Miasta. Proszę o ekshumację", "8"),
        ("Proszę o kartę parkingową. Z poważaniem. Załącznik: decyzja o podatku rolnym", "7"),
    ],
)
def test_with_no_history_the_plans_wording_finds_the_class(text, symbol):
    ranking = stage().rank(words(text), [])
    assert first(ranking) == symbol
    assert f"description of class {symbol}" in reasons(ranking, text)


def test_history_teaches_words_that_no_title_has():
    text = "Wycinka topoli o obwodzie pnia 90 cm"
    ranking = stage(examples()).rank(words(text), [("60", 0.4), ("60", 0.3)])
    assert ranking.probability("60") > 0.9
    assert "topoli" in reasons(ranking, text)
    assert "2 are in class 60" in reasons(ranking, text)


def test_a_class_with_no_documents_can_still_win():
    assert first(stage(examples()).rank(words("Proszę o zgodę", "Ekshumacja"), [("7", 0.05)])) == "8"


def test_a_small_history_is_not_sure_of_a_letter_unlike_all_of_it():
    history = examples(3) + [example for example in examples(20) if example[1] == "60"]
    ranking = stage(history).rank(words("Uprzejmie proszę o naprawę latarni"), [("60", 0.08)] * 20 + [("7", 0.08)] * 3)
    assert ranking.top(1)[0][1] < 0.5


def test_a_few_examples_teach_a_root_under_another_prefix():
    history = [(words("wymeldowanie"), "x"), (words("ekshumacja"), "y"), (words("dzierżawa"), "z")]
    assert first(stage(history, []).rank(words("zameldowanie"), [])) == "x"
    assert first(stage(history, []).rank(words("poddzierżawić"), [])) == "z"


@pytest.mark.parametrize("symbol", ["8", "unplanned"])
def test_a_class_first_used_after_training_is_reached_through_neighbours(symbol):
    ranking = stage(examples(100)).rank(words("Uprzejmie proszę przenieść grób"), [(symbol, 0.6)] + [("7", 0.1)] * 29)
    assert first(ranking) == symbol


def test_a_faint_neighbour_does_not_outvote_a_fitting_title():
    assert first(stage().rank(words("Podatek leśny za ten rok"), [("7", 0.03)])) == "311"


def test_when_the_class_is_in_doubt_the_sure_branch_is_named():
    doubtful = stage().rank(words("Pytanie o podatek", "Podatek"), [("310", 0.5), ("311", 0.5)])
    assert "branch is very likely 31 (Podatki)" in reasons(doubtful, "Pytanie o podatek")
    assert "branch" not in reasons(stage().rank(words("Ekshumacja"), []), "Ekshumacja")


def test_evidence_is_shared_with_siblings():
    ranking = stage().rank(words("xyz"), [("310", 0.5)])
    assert ranking.probability("311") > 2 * ranking.probability("8")


def test_a_retired_class_is_evidence_for_its_cases_but_is_not_offered():
    plan = [entry if entry.symbol != "60" else PlanClass("60", "6", entry.title, is_final=False) for entry in PLAN]
    ranking = stage(examples(), plan).rank(words("wycinka topoli"), [("60", 0.5)])
    assert "60" not in dict(ranking.top(99))
    assert ranking.probability("60") > 0.5


def test_no_evidence_gives_no_reasons():
    assert reasons(stage().rank(words(""), []), "") == ""
    nothing = stage(plan=[]).rank(words("cokolwiek"), [])
    assert (nothing.top(3), reasons(nothing, ""), nothing.probability("1")) == ([], "", 0)


@pytest.mark.parametrize("history", [[], [(Words([], ["a1"]), "x")], [(Words([], []), "x"), (Words([], []), "y")]])
def test_too_little_to_learn_from_gives_no_model(history):
    assert fit_classes(history, [], analyzer_for("pl")) is None


def test_a_model_is_repeatable_and_works_from_mapped_arrays(tmp_path):
    fitted, again = (fit_classes(examples(), PLAN, analyzer_for("pl")) for _ in range(2))
    for name, array in again.to_arrays().items():
        np.save(tmp_path / name, array, allow_pickle=False)
    mapped = FittedClasses.from_arrays({path.stem: np.load(path, mmap_mode="r") for path in tmp_path.iterdir()})
    before, after = (ClassStage(PLAN, analyzer_for("pl"), each).rank(words("susza"), []) for each in (fitted, mapped))
    assert before.top(5) == after.top(5)
    assert reasons(before, "susza") == reasons(after, "susza")


def test_a_model_keeps_within_its_size_limits(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_FEATURES", 50)
    monkeypatch.setattr(fitting, "_MOST_WEIGHTS", 60)
    fitted = fit_classes(examples(30), PLAN, analyzer_for("pl"))
    assert len(fitted.table.keys) <= 50
    assert len(fitted.table.weights) <= 60
    assert first(ClassStage(PLAN, analyzer_for("pl"), fitted).rank(words("susza plon hektar"), [])) == "310"


@pytest.fixture(scope="module")
def stages():
    circular = [PlanClass("a", "b", ""), PlanClass("b", "a", "i")]
    return [stage(), stage(examples()), stage(examples(), []), stage(plan=circular)]


@given(
    text=st.lists(st.sampled_from(["podatek", "topola", "poważaniem", "i"]) | st.text()).map(" ".join),
    neighbours=st.lists(st.tuples(st.sampled_from(["310", "8", "other"]), st.floats(0, 1)), max_size=30),
)
def test_the_probabilities_always_add_up(stages, text, neighbours):
    for each in stages:
        ranking = each.rank(words(text, text[:9]), neighbours)
        shares = [share for _, share in ranking.top(99)]
        assert sum(shares) == pytest.approx(1)
        assert shares == sorted(shares, reverse=True)
        assert all(reason.render("pl") != reason.render("en") for reason in ranking.reasons(spellings(text)))
