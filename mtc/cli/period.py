"""`mtc period`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mtc.cli.common import AsJson, current_office, print_json
from mtc.errors import InputError

if TYPE_CHECKING:
    from mtc.engine.period import Estimate, Period

app = typer.Typer()


@app.command()
def period(files: Annotated[list[Path], typer.Argument(readable=False)], as_json: AsJson = False) -> None:
    """Estimate when undated documents were written. It learns from the office's dated ones and stores nothing."""
    from mtc.engine.period import Dated, PeriodModel, can_be_dated
    from mtc.records.dated import dated_documents
    from mtc.service.loose_files import read_loose_files
    from mtc.text.analysis import analyzer_for

    office = current_office()
    texts = []
    for path, reading in zip(files, read_loose_files(office.settings, files), strict=True):
        if not can_be_dated(reading.text):
            why = str(reading.problem or "It has too few words.")
            raise InputError("{name} cannot be dated. {why}", name=path.name, why=why)
        texts.append(reading.text)
    history = [Dated(*document) for document in dated_documents(office)]
    model = PeriodModel(history, analyzer_for(office.settings.language))
    for path, estimate in zip(files, model.estimate(texts), strict=True):
        name = typer.format_filename(path)
        if as_json:
            periods = [each._asdict() for each in estimate.periods]
            print_json({"file": name, **estimate.range._asdict(), "periods": periods})
        else:
            print(f"{name}: {_describe(estimate)}")


def _describe(estimate: "Estimate") -> str:
    described = f"estimated {_years(estimate.range)}"
    if estimate.range != estimate.likeliest:
        described += f", likeliest {_years(estimate.likeliest)}"
    return f"{described}, if it is from {estimate.periods[0].first_year}-{estimate.periods[-1].last_year} at all"


def _years(span: "Period") -> str:
    years = str(span.first_year) if span.first_year == span.last_year else f"{span.first_year}-{span.last_year}"
    return f"{years} ({span.probability:.0%})"
