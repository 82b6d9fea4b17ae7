"""The default class stage: classes.py CORPORA_FOLDER JRWA_FILE

The letters in classes_letters.tsv are invented and model-labelled, for the uniform plan of a gmina.
"""

import csv
import sys
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from mtc.engine.engine import Engine, EngineOptions
from mtc.engine.types import Letter, PlanClass, Suggestion
from mtc.evaluation.categories import evaluate_categories
from mtc.evaluation.corpus import history_of
from mtc.evaluation.protocols import HISTORY_SHARE
from mtc.records.jrwa_file import read_plan
from mtc.text.corpus import read_corpus

SALES = ("6840", "7125")


def report(name: str, suggestions: Sequence[Suggestion], right: Sequence[Collection[str]]) -> None:
    pairs = zip(suggestions, right, strict=True)
    hits = np.array([[symbol in wanted for symbol, _ in found.classes[:3]] for found, wanted in pairs])
    promised = np.mean([found.classes[0][1] for found in suggestions])
    print(f"{name:44}first {hits[:, 0].mean():.4f} (promised {promised:.3f})  in three {hits.any(axis=1).mean():.4f}")


def with_history(corpora: Path) -> None:
    for name in "pl-wiki34", "en-20news":
        lines = list(read_corpus(corpora / f"{name}.jsonl.xz"))
        for per_class in None, 5:
            run = evaluate_categories(lines, name[:2], per_class=per_class)
            label = f"{name}, {per_class or 'all'} a class, macro F1 {run.figures['macro_f1']:.3f}"
            report(label, run.suggestions, [[line.category] for line in run.lines])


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
    with_history(Path(sys.argv[1]))
