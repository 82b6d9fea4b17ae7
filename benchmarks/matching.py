"""The tables of docs/matching.md: every method, the ablation, the new-case detectors, and short histories.

python -m benchmarks.matching CORPUS... [--history-only]

A corpus named en-* is read as English. Decisions are made with --history-only, which never sees the scored part.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mtc.engine.engine import Engine
from mtc.engine.matchers import MATCHERS
from mtc.engine.options import COMBINED, matchers_of
from mtc.engine.training import combiner_inputs, learn_method
from mtc.evaluation import protocols
from mtc.evaluation.corpus import history_of
from mtc.evaluation.metrics import automatic_figures, case_figures
from mtc.settings import load_settings
from mtc.text.corpus import read_corpus

METHODS = [*MATCHERS, "knn-avg:avg1", "knn-avg:oversample-later"]
SHORT_HISTORIES = (0, 50, 500)
SCORED_AFTER_SHORT_HISTORY = 300
AUTOMATIC_ERROR = 0.02


class WithDetector:
    """The combiner's order of cases, with another judge of whether the letter opens a new one."""

    def __init__(self, combined, examples, evidence):
        self.assessor, self._combined, self._evidence = combined.assessor, combined, evidence
        usable = [example for example in examples if len(example.table)]
        self._model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        self._model.fit([evidence(example.table) for example in usable], [example.is_new for example in usable])

    def conclude(self, assessment, explain):
        is_new = not len(assessment.table) or self._model.predict([self._evidence(assessment.table)])[0]
        suggestions = self._combined.conclude(assessment, explain=explain)
        return sorted(suggestions, key=lambda suggestion: (suggestion.case is None) != is_new)


def best_cosine(table):
    """A logistic regression on one number is a threshold."""
    return [table["wording.words.nearest"].max()]


def the_letter_alone(table):
    return table.values[0, [place for name, place in table.columns.items() if name.startswith("letter.")]]


def contenders(assessor, examples):
    engines = dict(protocols.engines_for([COMBINED, *METHODS])(assessor, examples))
    usual = combiner_inputs(examples[0], matchers_of(COMBINED))
    ablations = {
        "with every matcher": combiner_inputs(examples[0], list(MATCHERS)),
        "without the three matchers": combiner_inputs(examples[0], []),
        **{
            f"without {kind}": [name for name in usual if not name.startswith(f"{kind}.")]
            for kind in ("wording", "reference", "sender", "time", "class", "stage")
        },
    }
    engines |= {name: Engine(assessor, learn_method(COMBINED, examples, inputs)) for name, inputs in ablations.items()}
    return engines | {
        "detector: threshold": WithDetector(engines[COMBINED], examples, best_cosine),
        "detector: first-document classifier": WithDetector(engines[COMBINED], examples, the_letter_alone),
    }


def measure(history, language):
    """Yields a row's name and its figure."""
    runs = protocols.chronological(history, protocols.options_for(language, [COMBINED, *METHODS]), contenders)
    for name, run in runs.items():
        figures = case_figures(run.trials)
        if name == COMBINED:
            figures |= automatic_figures(run.trials, run.engine.automatic_threshold(AUTOMATIC_ERROR))
            yield from ((f"{name}: {figure}", value) for figure, value in figures.items())
        else:
            yield f"{name}: case_error", figures["case_error"]
        if name.startswith("detector"):
            yield f"{name}: new_f1", figures["new_f1"]

    cut = int(protocols.HISTORY_SHARE * history.size)
    scored = history.decisions[cut : cut + SCORED_AFTER_SHORT_HISTORY]
    options, combined = protocols.options_for(language, [COMBINED]), protocols.engines_for([COMBINED])
    for size in (*SHORT_HISTORIES, cut):
        past = history.decisions[max(cut - size, 0) : cut]
        trials = runs[COMBINED].trials[: len(scored)]
        if size != cut:
            trials = protocols.train_then_score(history, past, len(past), scored, options, combined)[COMBINED].trials
        yield f"history of {size if size != cut else 'all'}: case_error", case_figures(trials)["case_error"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--history-only", action="store_true")
    options, rows = parser.parse_args(), defaultdict(list)
    for path in options.corpora:
        history = history_of(list(read_corpus(path, load_settings({}).timezone)))
        if options.history_only:
            cut = int(protocols.HISTORY_SHARE * history.size)
            history = replace(history, decisions=history.decisions[:cut], size=cut)
        for name, figure in measure(history, "en" if path.name.startswith("en-") else "pl"):
            rows[name].append("none" if figure is None else f"{figure:.3f}")
    names = [path.name.partition(".")[0] for path in options.corpora]
    for cells in (["", *names], ["---"] * (len(names) + 1), *([name, *row] for name, row in rows.items())):
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
