"""The default class stage: classes.py CORPORA_FOLDER JRWA_FILE

The letters in classes_letters.tsv are invented and model-labelled, for the uniform plan of a gmina.
"""

import csv
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from mtc.engine.engine import Engine, EngineOptions
from mtc.engine.training import train
from mtc.engine.types import History, Letter, PlanClass, Suggestion
from mtc.evaluation.categories import evaluate_categories, split_corpus
from mtc.evaluation.corpus import history_of, plan_of
from mtc.evaluation.protocols import HISTORY_SHARE
from mtc.records.jrwa_file import read_plan
from mtc.text.corpus import read_corpus

SALES = ("6840", "7125")
SCORED_AFTER_SHORT_HISTORY = 500


def report(name: str, suggestions: Sequence[Suggestion], right: Sequence[Collection[str]]) -> None:
    pairs = zip(suggestions, right, strict=True)
    hits = np.array([[symbol in wanted for symbol, _ in found.classes[:3]] for found, wanted in pairs])
    promised = np.mean([found.classes[0][1] for found in suggestions])
    print(f"{name:44}first {hits[:, 0].mean():.4f} (promised {promised:.3f})  in three {hits.any(axis=1).mean():.4f}")


def with_history(corpora: Path) -> None:
    for name in "pl-wiki34", "en-20news":
        lines = list(read_corpus(corpora / f"{name}.jsonl.xz"))
        # Categories' names serve as the classes' titles. Numbers in their place show what the examples alone teach.
        numbers = {category: str(place) for place, category in enumerate(dict.fromkeys(x.category for x in lines))}
        untitled = [replace(line, category=numbers[line.category]) for line in lines]
        for label, corpus, per_class in ("all", lines, None), ("5 a class", lines, 5), ("5, untitled", untitled, 5):
            run = evaluate_categories(corpus, name[:2], per_class=per_class)
            heading = f"{name}, {label}, macro F1 {run.figures['macro_f1']:.3f}"
            report(heading, run.suggestions, [[line.category] for line in run.lines])


def with_short_history(corpora: Path) -> None:
    """A young office: the plan is whole, but most of its classes have had no document yet."""
    for name in "pl-statutes", "en-rulemaking":
        lines = [replace(line, case=None) for line in read_corpus(corpora / f"{name}.jsonl.xz")]
        decisions, cut = list(history_of(lines).decisions), len(split_corpus(lines)[0])
        later = decisions[cut : cut + SCORED_AFTER_SHORT_HISTORY]
        for size in 15, 60, 240:
            engine = train(History(plan_of(decisions), [], decisions[cut - size : cut], size), EngineOptions(name[:2]))
            found = [engine.suggest(decision.letter)[0] for decision in later]
            report(f"{name}, {size} in all", found, [[decision.category] for decision in later])


def with_plan_alone(corpora: Path, plan_file: Path) -> None:
    rows = {row.symbol: row for row in read_plan(plan_file)}
    parents = {s: next((s[:end] for end in range(len(s) - 1, 0, -1) if s[:end] in rows), None) for s in rows}
    plan = [PlanClass(s, parents[s], row.title, row.notes, s not in parents.values()) for s, row in rows.items()]
    engine = Engine.empty(EngineOptions("pl"), plan)

    notices = history_of(list(read_corpus(corpora / "pl-auctions.jsonl.xz"))).decisions
    found = [engine.suggest(notice.letter)[0] for notice in notices]
    later = found[int(HISTORY_SHARE * len(found)) :]
    report("pl-auctions, no history", found, [SALES] * len(found))
    report("  its last 30%, not tuned on", later, [SALES] * len(later))

    with Path(__file__).with_name("classes_letters.tsv").open(encoding="utf-8") as file:
        letters = list(csv.DictReader(file, delimiter="\t"))
    found = [engine.suggest(Letter(letter["text"], datetime.now(UTC)))[0] for letter in letters]
    report("invented letters, no history", found, [[letter["class"]] for letter in letters])


if __name__ == "__main__":
    with_plan_alone(Path(sys.argv[1]), Path(sys.argv[2]))
    with_short_history(Path(sys.argv[1]))
    with_history(Path(sys.argv[1]))
