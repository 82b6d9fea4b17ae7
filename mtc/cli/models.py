"""Commands that train the model and manage its versions."""

from dataclasses import asdict
from typing import Annotated

import typer

from mtc.cli.common import AsJson, current_office, print_json

app = typer.Typer()
model = typer.Typer(no_args_is_help=True, help="List the trained models, or go back to an earlier one.")
app.add_typer(model, name="model")


@app.command()
def train(force: Annotated[bool, typer.Option("--force", help="Train even if nothing has changed.")] = False) -> None:
    """Train now, as the night does. A running mtc serve takes the new model up by itself."""
    from mtc.errors import SetupError
    from mtc.service.adviser import Adviser
    from mtc.service.training import Outcome, train_now

    office = current_office()
    run = train_now(office, force=force)
    if run.outcome == Outcome.FAILED:
        raise SetupError("{why} The live model is unchanged.", why=str(run.explanation))
    print(run.explanation)
    if run.model and run.figures:
        print("Model {0} is live: {decisions} decisions, {seconds} s.".format(run.model, **run.figures))
    if office.settings.auto_file_error:
        adviser = Adviser(office)
        adviser.catch_up()
        print(adviser.automatic_filing())


@model.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show the kept models, newest first."""
    from mtc.service.models import ModelStore

    settings = current_office().settings
    models = ModelStore(settings.models)
    bundles, live = models.bundles(), models.live()
    for bundle in bundles:
        if as_json:
            print_json({**asdict(bundle), "live": bundle.name == live})
        else:
            trained = f"{bundle.created_at.astimezone(settings.timezone):%Y-%m-%d %H:%M}"
            print(f"{bundle.name}  {trained}  {bundle.decisions:>7} decisions{'  live' * (bundle.name == live)}")
    if not bundles and not as_json:
        print("There is no model yet: mtc train makes one.")


@model.command()
def rollback(
    name: Annotated[str | None, typer.Argument(help="By default, the one before the live one.")] = None,
) -> None:
    """Make an earlier model live. It still learns of every later filing."""
    from mtc.service.training import roll_back

    print(f"Model {roll_back(current_office(), name)} is live.")
