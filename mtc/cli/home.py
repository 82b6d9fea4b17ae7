"""Commands that look after the office's home."""

import typer

app = typer.Typer()


@app.command()
def init() -> None:
    """Create the office's home, or upgrade it."""
    from mtc.settings import load_settings
    from mtc.store.office import create_office

    print(f"The office's home is ready: {create_office(load_settings()).settings.home}")
