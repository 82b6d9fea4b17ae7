from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes any free port.")] = None) -> None:
    """Build a fictional office, train on it and serve it."""
    import os

    from mtc.service.demo import LOGIN, build_office, claim_home
    from mtc.web.server import listen, serve

    settings = claim_home(os.environ if port is None else {**os.environ, "MTC_PORT": str(port)})
    # A busy port is reported before the wait, not after it.
    listen(settings).close()
    typer.echo(f"Preparing the fictional office in {settings.home}")
    office, password = build_office(settings)

    def announce(address: str) -> None:
        typer.echo(
            f"\nAddress:  {address}\nLogin:    {LOGIN}\nPassword: {password}\nInbox:    {settings.inbox}\n\n"
            "Copy a letter into the inbox and it joins the queue. Ctrl+C stops the demo."
        )

    serve(office, announce)
