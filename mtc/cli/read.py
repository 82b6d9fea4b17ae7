"""`mtc read`: what the readers make of a file, with nothing stored."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mtc.cli.common import AsJson, print_json
from mtc.errors import InputError

if TYPE_CHECKING:
    from mtc.intake.readers import Reading

app = typer.Typer()


@app.command()
def read(files: Annotated[list[Path], typer.Argument(readable=False)], as_json: AsJson = False) -> None:
    """Show the title, sender, date, references and text of files. Stores nothing."""
    from mtc.service.loose_files import read_loose_files
    from mtc.settings import load_settings

    show = print_json if as_json else _print_plain
    for path, reading in zip(files, read_loose_files(load_settings(), files), strict=True):
        show(_describe(path, reading))
    if missing := next((path for path in files if not path.is_file()), None):
        raise InputError("{path} is not a file.", path=str(missing))


def _describe(path: Path, reading: "Reading") -> dict[str, Any]:
    from mtc.text.references import find_references

    in_text = [reference.value for reference in find_references(reading.text)]
    beside_text = [reference.partition(":")[2] for reference in reading.references]
    return {
        "file": str(path).encode(errors="surrogateescape").decode(errors="replace"),
        "title": reading.title,
        "sender": reading.sender,
        "date": reading.date,
        "sign": reading.sender_sign,
        "references": list(dict.fromkeys(in_text + beside_text)),
        "attachments": [part["name"] for part in reading.parts[1:]],
        "remarks": [str(remark) for remark in reading.remarks],
        "problem": str(reading.problem) if reading.problem else None,
        "text": reading.text,
    }


def _print_plain(row: dict[str, Any]) -> None:
    for name, value in row.items():
        if value and name != "text":
            print(f"{name.capitalize() + ':':13}{'; '.join(value) if isinstance(value, list) else value}")
    print(f"\n{row['text']}\n" if row["text"] else "")
