"""Sentence weighting (Ko, Park and Seo 2002) against plain counts: sentence_importance.py en-20news.jsonl.xz"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from mtc.evaluation.categories import split_corpus
from mtc.evaluation.categories.classifiers import classify
from mtc.evaluation.categories.pipeline import Pipeline
from mtc.evaluation.categories.vectors import cohesion, read_terms, vectorise
from mtc.text.analysis import analyzer_for
from mtc.text.corpus import read_corpus

# The paper's own number of terms, k1 and k2 for each classifier. Nothing is tuned here.
SETTINGS = {"svm": (7000, 1.5, 0.4), "bayes": (7000, 1.9, 3.0), "knn": (9000, 0.8, 2.8), "rocchio": (10000, 2.0, 0.0)}


def main(corpus: Path) -> None:
    learned, scored = split_corpus(list(read_corpus(corpus)))
    symbols, labels = np.unique([line.category for line in learned], return_inverse=True)
    truth = [line.category for line in scored]
    parts = [read_terms(part, analyzer_for("en"), "forms", stoplist=True) for part in (learned, scored)]

    for name, (terms, k1, k2) in SETTINGS.items():
        plain = Pipeline(chi2=terms, weights="tf" if name == "bayes" else "tfidf")
        for label, pipeline in ("plain", plain), ("weighted", plain.model_copy(update={"k1": k1, "k2": k2})):
            train, test = vectorise(pipeline, parts[0], labels, parts[1])
            said = symbols[classify(name, train, labels, test).argmax(axis=1)]
            micro, macro = (f1_score(truth, said, average=average) for average in ("micro", "macro"))
            print(f"{name:8}{label:9}micro F1 {micro:.3f}  macro F1 {macro:.3f}", flush=True)

    for k1, k2 in (0, 0), (2, 0), (0, 2), (2, 2):
        train, _ = vectorise(Pipeline(chi2=7000, k1=k1, k2=k2), parts[0], labels, parts[1][:1])
        within, between = cohesion(train, labels)
        print(f"k1={k1} k2={k2}  cohesion within classes {within:.4f}, between {between:.4f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
