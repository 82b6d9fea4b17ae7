"""Dates statutes by decade, with digits removed and no case on both sides: period.py pl-statutes.jsonl.xz"""

import re
import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from mtc.engine.period import VIEW_WEIGHTS, Dated, PeriodModel, style_features
from mtc.text.analysis import analyzer_for
from mtc.text.corpus import read_corpus

PAPER = {"lengths": 0.1, "stop_words": 1.0, "endings": 1.0, "obsolete": 0.1}


def main(corpus: Path) -> None:
    lines = read_corpus(corpus)
    dated = [Dated(re.sub(r"\d", "", line.text), max(1990, line.date.year), line.case) for line in lines]
    parts = next(GroupKFold(4).split(dated, groups=[each.case for each in dated]))
    train, test = ([dated[place] for place in part] for part in parts)
    learned, scored = ([each.text for each in part] for part in (train, test))
    decades, truth = (np.array([each.year // 10 for each in part]) for part in (train, test))
    analyzer = analyzer_for("pl")
    print(f"{len(train)} documents to learn from, {len(test)} to date")
    print(f"commonest decade: {np.mean(truth == np.bincount(decades).argmax()):.3f}")

    for name, features in {
        "plain tf-idf": TfidfVectorizer(),
        "the paper's features": style_features(analyzer, PAPER),
        "the same with phrases": style_features(analyzer, VIEW_WEIGHTS),
    }.items():
        known, unknown = features.fit_transform(learned), features.transform(scored)
        svm = LinearSVC(random_state=0).fit(known, decades).score(unknown, truth)
        forest = RandomForestClassifier(random_state=0).fit(known, decades).score(unknown, truth)
        print(f"{name}: linear SVM {svm:.3f}, random forest {forest:.3f}")

    estimates = PeriodModel(train, analyzer).estimate(scored)
    print("mtc period, over", ", ".join(f"{first}-{last}" for first, last, _ in estimates[0].periods))
    by_decade = [
        np.bincount([p.first_year // 10 for p in e.periods], [p.probability for p in e.periods]) for e in estimates
    ]
    print(f"  decade: right {np.mean(np.argmax(by_decade, axis=1) == truth):.3f}")
    years = np.array([each.year for each in test])
    for name in "likeliest", "range":
        first, last, promised = np.transpose([getattr(estimate, name) for estimate in estimates])
        right = np.mean((first <= years) & (years <= last))
        print(f"  {name}: right {right:.3f}, promised {promised.mean():.3f}, {np.mean(last - first + 1):.1f} years")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
