import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from mtc.errors import InputError
from mtc.evaluation.categories import evaluate_categories, split_corpus
from mtc.evaluation.categories.classifiers import CLASSIFIERS
from mtc.evaluation.categories.pipeline import Pipeline
from mtc.evaluation.categories.vectors import cohesion, read_terms, vectorise
from mtc.text.analysis import analyzer_for
from mtc.text.corpus import CorpusLine

TOPICS = {
    "zieleń/drzewa": "topola świerk pień obwód konar",
    "zieleń/<łąki>": "trawa siano koszenie pastwisko rów",
    "podatki": "rata ulga deklaracja stawka odsetki",
}


def corpus(topics=TOPICS):
    chance = random.Random(0)
    return [
        CorpusLine(
            number=place,
            id=f"{symbol}{place}",
            text="Piszę w tej sprawie. " + " ".join(chance.sample(topic.split(), 4)).capitalize(),
            category=symbol,
            title=topic.split()[place % 5],
            split="train" if place < 20 else "test",
        )
        for place in range(24)
        for symbol, topic in topics.items()
    ]


SETTINGS = ["terms=forms,stoplist", "weights=ltu,ngrams=2", "weights=okapi,top=20", "chi2=15,k1=1,k2=2"]


@pytest.mark.parametrize("classifier", [None, *CLASSIFIERS, *(f"svm,{setting}" for setting in SETTINGS)])
def test_every_classifier_learns_plain_topics(classifier):
    assert set(evaluate_categories(corpus(), "pl", classifier).figures.values()) == {1}


def test_two_classes_and_fewer_documents_than_neighbours():
    lines = corpus(dict(list(TOPICS.items())[:2]))
    for classifier in "svm", "knn":
        assert evaluate_categories(lines, "pl", classifier, per_class=2).figures["category_accuracy"] == 1


def test_a_mistake_shows_in_the_figures_the_matrix_and_the_plot():
    *lines, last = corpus()
    run = evaluate_categories([*lines, replace(last, category="zieleń/drzewa")], "pl")
    assert run.figures["category_accuracy"] == run.figures["micro_f1"] == pytest.approx(11 / 12)
    assert run.figures["macro_f1"] == pytest.approx((1 + 8 / 9 + 6 / 7) / 3)
    assert run.confusion()[1].tolist() == [[3, 0, 0], [0, 4, 0], [1, 0, 4]]
    assert "zieleń/drzewa → podatki: 1" in run.plot("default")
    assert "<łąki>" not in run.plot("default")
    row = run.predictions("en")[-1]
    assert (row["id"], row["suggestions"][0]["category"]) == (last.id, "podatki")


def test_splitting():
    learned, scored = split_corpus(corpus(), per_class=2)
    assert (learned, len(scored)) == (corpus()[:6], 12)
    assert list(map(len, split_corpus([replace(line, split=None) for line in corpus()[:10]]))) == [7, 3]


@pytest.mark.parametrize(
    ("change", "classifier", "cause"),
    [
        ({"split": "dev"}, None, "train or test"),
        ({"split": "train"}, None, "lines to test on"),
        ({"category": None}, None, "no category"),
        ({"text": "", "title": None}, "svm", "no words"),
        ({}, "magic", "choose from knn"),
        ({}, "svm,colour=red", "no setting colour"),
        ({}, "svm,top=0", "top is wrong"),
        ({}, "svm,terms=nouns", "only for Polish"),
    ],
)
def test_bad_input_is_named(change, classifier, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_categories([replace(line, **change) for line in corpus()], "en", classifier)


def test_parts_of_speech_filter_the_terms():
    pytest.importorskip("morfeusz2")
    lines = [CorpusLine(1, "a", "Wycinamy suche drzewa")]
    assert read_terms(lines, analyzer_for("pl"), "nouns", False) == [[[], ["drzewo"]]]
    assert read_terms(lines, analyzer_for("pl"), "nouns-verbs", False) == [[[], ["wycinac", "drzewo"]]]


def test_words_of_a_sentence_like_the_title_count_for_more():
    documents = [[["a"], ["a", "b"], ["c"]], [[], ["d"]]]
    train, _ = vectorise(Pipeline(weights="tf", k1=2), documents, np.array([0, 1]), documents)
    assert train.toarray()[0].tolist() == [6, 3, 1, 0]


def test_cohesion_of_two_pure_classes():
    assert cohesion(sparse.csr_array([[2.0, 0], [1, 0], [0, 1], [0, 3]]), np.array([0, 0, 1, 1])) == (1, 0.5)
