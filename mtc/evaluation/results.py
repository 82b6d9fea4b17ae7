"""Whole evaluations, of cases or of classes alone, with results in one shape for printing and reporting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mtc.engine.types import History
from mtc.evaluation import metrics, protocols
from mtc.evaluation.metrics import Figures
from mtc.evaluation.protocols import Run
from mtc.text.corpus import CorpusLine


@dataclass(frozen=True)
class Results:
    # By method or classifier.
    figures: dict[str, Figures]
    # The first method's, as `{"id", "suggestions"}`.
    predictions: list[dict[str, Any]] = field(default_factory=list)
    runs: dict[str, Run] = field(default_factory=dict)
    html_sections: list[str] = field(default_factory=list)


def replay_cases(
    history: History,
    language: str,
    methods: Sequence[str],
    *,
    auto_file_error: float | None = None,
    reasons_in: str | None = None,
    ids: Sequence[str] | None = None,
) -> Results:
    """Predictions are made only if a language for their reasons is given. `ids` name the documents in them."""
    options, contenders = protocols.options_for(language, methods), protocols.engines_for(methods)
    runs = protocols.chronological(history, options, contenders, explain=reasons_in is not None)
    figures = {name: metrics.case_figures(run.trials) for name, run in runs.items()}
    if auto_file_error is not None:
        for name, run in runs.items():
            figures[name] |= metrics.automatic_figures(run.trials, run.engine.automatic_threshold(auto_file_error))
    if reasons_in is None:
        return Results(figures, runs=runs)
    predictions = [
        {
            "id": ids[trial.document] if ids else trial.document,
            "suggestions": [suggestion.public(reasons_in) for suggestion in trial.suggestions],
        }
        for trial in runs[methods[0]].trials
    ]
    return Results(figures, predictions, runs)


def cut_cases(history: History, language: str, methods: Sequence[str], repeats: int) -> Results:
    options, contenders = protocols.options_for(language, methods), protocols.engines_for(methods)
    trials = protocols.random_cuts(history, options, contenders, repeats)
    return Results({name: metrics.choice_figures(found) for name, found in trials.items()})


def classify_only(
    lines: Sequence[CorpusLine], language: str, classifiers: Sequence[str], per_class: int | None, reasons_in: str
) -> Results:
    from mtc.evaluation.categories import evaluate_categories
    from mtc.evaluation.categories.pipeline import parse_classifier

    for name in set(classifiers) - {"default"}:
        parse_classifier(name)  # a mistyped one fails now, not after minutes of work on the others
    runs = {name: evaluate_categories(lines, language, name, per_class) for name in classifiers}
    return Results(
        {name: run.figures for name, run in runs.items()},
        runs[classifiers[0]].predictions(reasons_in),
        html_sections=[run.plot(name) for name, run in runs.items()],
    )
