"""What the commands share."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mtc.store.office import Office

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def current_office() -> "Office":
    from mtc.settings import load_settings
    from mtc.store.office import open_office

    return open_office(load_settings())


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row, ensure_ascii=False, default=lambda moment: moment.isoformat()))
