"""Commands that load what the office already has."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mtc.cli.common import current_office

app = typer.Typer()
_imports = typer.Typer(no_args_is_help=True, help="Load the filing plan, or past cases.")
app.add_typer(_imports, name="import")


@_imports.command()
def jrwa(file: Annotated[Path, typer.Argument(help="A CSV, XLSX or ODS file.")]) -> None:
    """Load the filing plan. Classes that are gone from it keep their cases and take no new ones."""
    from mtc.records.jrwa_file import read_plan
    from mtc.records.plan import import_plan

    office, rows = current_office(), read_plan(file)
    changes = import_plan(office, None, rows)
    print(f"{len(rows)} classes: {changes.added} added, {changes.changed} changed, {changes.retired} retired.")


@_imports.command()
def history(
    path: Annotated[
        Path, typer.Argument(help="A corpus file, a folder tree (class/case/files) or an archival package.")
    ],
) -> None:
    """Load filed cases. Bad input changes nothing, and neither does loading the same again."""
    from mtc.service.importing import import_path

    done = import_path(current_office(), path)
    for where in done.unreadable:
        print(f"{where} is kept, but no text could be read from it.", file=sys.stderr)
    counts = {
        "Documents imported": done.documents,
        "already here": done.known,
        "new cases": done.cases,
        "closed": done.closed,
    }
    print(", ".join(f"{label}: {count}" for label, count in counts.items()) + ".")
