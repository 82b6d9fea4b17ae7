"""The `mtc` command."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from mtc.errors import MtcError

_COMMAND_MODULES = ("demo", "home", "imports", "daemon", "read", "records", "users", "models", "evaluate", "period")

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for _name in _COMMAND_MODULES:
    app.add_typer(import_module(f"mtc.cli.{_name}").app)


@app.callback()
def _describe(
    home: Annotated[Path | None, typer.Option(help="The office's folder; or set MTC_HOME.")] = None,
) -> None:
    """Suggests a JRWA class and a case for each letter that an office receives, and keeps the case files."""


def main() -> None:
    # --home may stand anywhere on the line, and child processes inherit it.
    parser = argparse.ArgumentParser(prog="mtc", add_help=False, allow_abbrev=False)
    parser.add_argument("--home")
    options, arguments = parser.parse_known_args()
    if options.home:
        os.environ["MTC_HOME"] = options.home
    # The engine's matrices are small: more threads only cost memory and change the rounding.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    try:
        app(arguments, prog_name="mtc")
    except MtcError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    except Exception as error:
        from sqlalchemy.exc import DBAPIError

        from mtc.store.connecting import cause_of

        if not isinstance(error, DBAPIError):
            raise
        sys.exit(f"The database failed: {cause_of(error)}.")
