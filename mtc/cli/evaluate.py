"""`mtc evaluate`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mtc.cli.common import AsJson, current_office, print_json
from mtc.errors import InputError

if TYPE_CHECKING:
    from mtc.engine.types import History
    from mtc.evaluation.metrics import Figures
    from mtc.text.corpus import CorpusLine

app = typer.Typer()


class Protocol(StrEnum):
    CHRONOLOGICAL = "chronological"
    PAPERS = "papers"


@app.command()
def evaluate(
    corpus: Annotated[Path | None, typer.Argument(help="A corpus file; without one, the office's history.")] = None,
    method: Annotated[list[str] | None, typer.Option(help="A method, or 'all'. Repeat it to compare.")] = None,
    protocol: Annotated[Protocol, typer.Option(help="'papers' cuts cases at random.")] = Protocol.CHRONOLOGICAL,
    runs: Annotated[int, typer.Option(min=1, help="How often the papers' protocol is repeated.")] = 3,
    auto_file: Annotated[float | None, typer.Option(help="Also try automatic filing at this error rate.")] = None,
    classifier: Annotated[
        list[str] | None, typer.Option(help="Test classes alone: 'default', or such as 'svm,weights=ltu'. Repeatable.")
    ] = None,
    per_class: Annotated[int | None, typer.Option(min=1, help="Test classes alone, from this many examples.")] = None,
    predictions: Annotated[Path | None, typer.Option(help="Write the first method's suggestions here.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report with charts here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure the suggestions on a corpus or the office's history."""
    from mtc.engine.options import COMBINED, expand_methods
    from mtc.evaluation.report import write_report
    from mtc.evaluation.results import classify_only, cut_cases, replay_cases
    from mtc.settings import load_settings
    from mtc.text.corpus import read_corpus

    settings = load_settings()
    language, reasons_in = settings.language, settings.interface_language
    methods = expand_methods(method or [settings.method])
    if auto_file is not None and not 0 < auto_file < 0.5:
        raise InputError("The error rate for --auto-file is a share under 0.5, such as 0.02.")
    if protocol is Protocol.PAPERS and (predictions or auto_file):
        raise InputError("--predictions and --auto-file need the chronological protocol.")
    lines = list(read_corpus(corpus, settings.timezone)) if corpus else None
    for path in filter(None, (predictions, report)):
        if corpus and path.exists() and path.samefile(corpus):
            raise InputError("{name} is the corpus; write the results to another file.", name=path.name)
        path.touch()  # fail now, not after minutes of work

    if classifier or per_class or (lines and not any(line.case for line in lines)):
        if lines is None:
            raise InputError("--classifier and --per-class need a corpus file.")
        if (method and methods != [COMBINED]) or auto_file or protocol is Protocol.PAPERS:
            raise InputError("--method, --protocol and --auto-file are for cases, and this tests classes alone.")
        results = classify_only(lines, language, classifier or ["default"], per_class, reasons_in)
    elif protocol is Protocol.PAPERS:
        with _history(lines) as history:
            results = cut_cases(history, language, methods, runs)
    else:
        with _history(lines) as history:
            results = replay_cases(
                history,
                language,
                methods,
                auto_file_error=auto_file,
                reasons_in=reasons_in if predictions else None,
                ids=[line.id for line in lines or ()],
            )

    if predictions:
        with predictions.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in results.predictions)
    if report:
        write_report(report, corpus.name if corpus else settings.office_name, results)
    _print(results.figures, as_json)


@contextmanager
def _history(lines: Sequence["CorpusLine"] | None) -> Iterator["History"]:
    from mtc.evaluation.corpus import history_of

    if lines is not None:
        yield history_of(lines)
        return
    from mtc.records import learning

    with learning.history(current_office()) as (history, _):
        yield history


def _print(figures: Mapping[str, "Figures"], as_json: bool) -> None:
    if as_json:
        for name, row in figures.items():
            print_json({"method": name, **row})
        return
    widths = {name: max(len(name), 6) + 2 for name in figures}
    print(" " * 22 + "".join(name.rjust(width) for name, width in widths.items()))
    for figure in next(iter(figures.values())):
        cells = {name: "none" if row[figure] is None else f"{row[figure]:.3f}" for name, row in figures.items()}
        print(figure.ljust(22) + "".join(cells[name].rjust(width) for name, width in widths.items()))
