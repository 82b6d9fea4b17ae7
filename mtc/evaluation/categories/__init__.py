"""How well classes alone are suggested: by the engine, or by one of the papers' classifiers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, f1_score

from mtc.engine.options import EngineOptions
from mtc.engine.training import train
from mtc.engine.types import History, Suggestion
from mtc.errors import InputError
from mtc.evaluation.categories.classifiers import classify
from mtc.evaluation.categories.confusion import plot_confusion
from mtc.evaluation.categories.pipeline import parse_classifier
from mtc.evaluation.categories.vectors import read_terms, vectorise
from mtc.evaluation.corpus import history_of, plan_of
from mtc.evaluation.metrics import Figures
from mtc.evaluation.protocols import HISTORY_SHARE
from mtc.progress import track
from mtc.text.analysis import analyzer_for
from mtc.text.corpus import CorpusLine

_CLASSES_SHOWN = 5


@dataclass(frozen=True)
class CategoryRun:
    lines: Sequence[CorpusLine]  # those that were scored
    suggestions: Sequence[Suggestion]  # for each, the answer "no existing case"

    @property
    def figures(self) -> Figures:
        truth, said = self._answers()
        ranked = ([symbol for symbol, _ in suggestion.classes[:3]] for suggestion in self.suggestions)
        return {
            "category_accuracy": float(np.mean(truth == said)),
            "micro_f1": float(f1_score(truth, said, average="micro")),
            "macro_f1": float(f1_score(truth, said, average="macro")),
            "top3": float(np.mean([symbol in first for symbol, first in zip(truth, ranked, strict=True)])),
        }

    def confusion(self) -> tuple[list[str], np.ndarray]:
        """The classes, and counts with a row for the right class and a column for the suggested one."""
        truth, said = self._answers()
        symbols = np.union1d(truth, said)
        return symbols.tolist(), confusion_matrix(truth, said, labels=symbols)

    def plot(self, name: str) -> str:
        """A section of the HTML report."""
        return plot_confusion(name, *self.confusion())

    def predictions(self, language: str) -> list[dict[str, Any]]:
        pairs = zip(self.lines, self.suggestions, strict=True)
        return [{"id": line.id, "suggestions": [suggestion.public(language)]} for line, suggestion in pairs]

    def _answers(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array([line.category for line in self.lines]), np.array([each.category for each in self.suggestions])


def evaluate_categories(
    lines: Sequence[CorpusLine], language: str, classifier: str | None = None, per_class: int | None = None
) -> CategoryRun:
    """`classifier` is a name with settings, such as `svm,weights=ltu`; with none, or `default`, the engine answers."""
    learned, scored = split_corpus(lines, per_class)
    if classifier in (None, "default"):
        return CategoryRun(scored, _ask_engine(learned, scored, language))
    return CategoryRun(scored, _ask_classifier(learned, scored, language, str(classifier)))


def split_corpus(
    lines: Sequence[CorpusLine], per_class: int | None = None
) -> tuple[Sequence[CorpusLine], Sequence[CorpusLine]]:
    """The corpus's own split, or its history and the rest. `per_class` keeps each class's first training lines."""
    has_split = any(line.split for line in lines)
    for line in lines:
        if line.category is None:
            raise InputError("Line {line} has no category.", line=line.number)
        if has_split and line.split not in ("train", "test"):
            raise InputError("In line {line}, split must be train or test.", line=line.number)
    cut = int(len(lines) * HISTORY_SHARE)
    learned = [line for line in lines if line.split == "train"] if has_split else lines[:cut]
    scored = [line for line in lines if line.split == "test"] if has_split else lines[cut:]
    if per_class is not None:
        learned = _first_of_each_class(learned, per_class)
    if len({line.category for line in learned}) < 2 or not scored:
        raise InputError("The corpus needs training lines in at least two categories, and lines to test on.")
    return learned, scored


def _first_of_each_class(lines: Sequence[CorpusLine], count: int) -> list[CorpusLine]:
    seen: Counter[str | None] = Counter()
    kept = []
    for line in lines:
        seen[line.category] += 1
        if seen[line.category] <= count:
            kept.append(line)
    return kept


def _ask_engine(learned: Sequence[CorpusLine], scored: Sequence[CorpusLine], language: str) -> list[Suggestion]:
    decisions = list(history_of([replace(line, case=None) for line in [*learned, *scored]]).decisions)
    past, later = decisions[: len(learned)], decisions[len(learned) :]
    engine = train(History(plan_of(past), [], past, len(past)), EngineOptions(language))
    return [engine.suggest(decision.letter)[0] for decision in track(later, "Suggesting classes")]


def _ask_classifier(
    learned: Sequence[CorpusLine], scored: Sequence[CorpusLine], language: str, classifier: str
) -> list[Suggestion]:
    name, pipeline = parse_classifier(classifier)
    terms = read_terms([*learned, *scored], analyzer_for(language), pipeline.terms, pipeline.stoplist)
    symbols, labels = np.unique([str(line.category) for line in learned], return_inverse=True)
    train_vectors, test_vectors = vectorise(pipeline, terms[: len(learned)], labels, terms[len(learned) :])
    suggestions = []
    for shares in classify(name, train_vectors, labels, test_vectors):
        best = np.argsort(-shares, kind="stable")[:_CLASSES_SHOWN]
        classes = list(zip(symbols[best].tolist(), shares[best].tolist(), strict=True))
        suggestions.append(Suggestion(None, classes[0][0], 1.0, False, [], classes=classes, outcome="class_only"))
    return suggestions
