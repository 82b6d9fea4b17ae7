"""Commands that run the service, and `mtc suggest`, which asks its engine without it."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from mtc.cli.common import AsJson, current_office, print_json

app = typer.Typer()


@app.command()
def serve(port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes any free port.")] = None) -> None:
    """Watch the inbox and serve the pages and the API. It also trains every night."""
    from mtc.service.logs import configure_logging
    from mtc.web import server

    if port is not None:
        os.environ["MTC_PORT"] = str(port)
    office = current_office()
    configure_logging(office.settings)
    server.serve(office)


@app.command()
def worker() -> None:
    """Take OCR and other slow reading off mtc serve. Needs PostgreSQL and the same home."""
    from mtc.errors import SetupError
    from mtc.service.logs import configure_logging

    office = current_office()
    if office.database.is_sqlite:
        raise SetupError("Workers need PostgreSQL: set database_url. On SQLite, mtc serve does all the reading.")
    from mtc.service.workers import work

    configure_logging(office.settings)
    work(office)


@app.command()
def suggest(files: Annotated[list[Path], typer.Argument(readable=False)], as_json: AsJson = False) -> None:
    """Suggest a case and a class for files. A corpus file gets an answer a line. Stores nothing."""
    from mtc.service.consulting import consult

    office = current_office()
    language = office.settings.interface_language
    for answer in consult(office, files):
        suggestions = [suggestion.public(language) for suggestion in answer.suggestions]
        problem = {"problem": answer.problem.render()} if answer.problem else {}
        if as_json:
            print_json({answer.kind: answer.name, "suggestions": suggestions, **problem})
        else:
            print(answer.name, *(f"  {why}" for why in problem.values()), *map(_describe, suggestions), sep="\n")


def _describe(suggestion: dict[str, Any]) -> str:
    answer = suggestion["case"] or ("class only" if suggestion["outcome"] == "class_only" else "new case")
    chance = f"{suggestion['probability']:4.0%}" if suggestion["calibrated"] else "   -"
    category = f", class {suggestion['category']}" if suggestion["category"] else ""
    return "\n        ".join([f"  {chance}  {answer}{category}", *suggestion["reasons"]])
