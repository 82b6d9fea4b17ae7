"""Table 2 of Walkowiak and Malak (2018), and the paper's classifiers: polish_topics.py pl-wiki34.jsonl.xz"""

import sys
import time
from functools import cache
from pathlib import Path

import numpy as np

from mtc.evaluation.categories import split_corpus
from mtc.evaluation.categories.classifiers import classify
from mtc.evaluation.categories.pipeline import parse_classifier
from mtc.evaluation.categories.vectors import read_terms, vectorise
from mtc.text.analysis import analyzer_for
from mtc.text.corpus import read_corpus

TABLE_2 = [
    "sgd,terms=forms,weights=tf",
    "svm,terms=forms,weights=tf",
    "sgd,weights=tfidf-max",
    "sgd,terms=nouns-verbs",
    "sgd,terms=nouns-verbs,weights=ltu",
    "sgd,terms=nouns-verbs,weights=okapi",
    "sgd,terms=nouns-verbs,weights=tfidf-max,top=100",
    "sgd,terms=nouns-verbs,weights=tfidf-max,top=1000",
    "sgd,terms=forms,stoplist,weights=ltu",
    "sgd,terms=nouns,weights=ltu",
    "sgd,terms=forms,stoplist,weights=ltu,top=100",
]
CHANGES = ["", "terms=forms", "terms=nouns", "stoplist", "top=1000", "ngrams=2", "weights=ltu", "weights=okapi"]
ONE_CHANGE = [f"svm,{change}" for change in CHANGES]
CLASSIFIERS = [f"{name},chi2=5000" for name in ("svm", "sgd", "logistic", "mlp", "rbf-svm", "forest", "knn", "tree")]


def main(corpus: Path) -> None:
    learned, scored = split_corpus(list(read_corpus(corpus)))
    symbols, labels = np.unique([line.category for line in learned], return_inverse=True)
    truth = [line.category for line in scored]
    terms_of = cache(lambda kind, stoplist: read_terms([*learned, *scored], analyzer_for("pl"), kind, stoplist))
    for written in TABLE_2 + ONE_CHANGE + CLASSIFIERS:
        name, pipeline = parse_classifier(written)
        terms = terms_of(pipeline.terms, pipeline.stoplist)
        train, test = vectorise(pipeline, terms[: len(learned)], labels, terms[len(learned) :])
        started = time.process_time()
        accuracy = np.mean(symbols[classify(name, train, labels, test).argmax(axis=1)] == truth)
        print(f"{written:52}{accuracy:.3f}{train.shape[1]:9} terms{time.process_time() - started:6.1f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
