"""Commands that look after the office's home."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mtc.cli.common import AsJson, current_office, print_json

app = typer.Typer()


@app.command()
def init() -> None:
    """Create the office's home, or upgrade it."""
    from mtc.settings import SETTINGS_FILE, load_settings
    from mtc.store.office import create_office

    office = create_office(load_settings())
    office.database.close()
    print(f"The office's home is ready: {office.settings.home}")
    print(f"Settings: {office.settings.home / SETTINGS_FILE}")
    print(f"Inbox: {office.settings.inbox}")


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the set-up and say how to fix it."""
    from mtc.service.doctor import examine

    failed = []
    for result in examine():
        if as_json:
            print_json(result._asdict())
        else:
            print(f"{result.status:8}{result.subject:16}{result.text}")
        if result.status == "failed":
            failed.append(result.subject)
    if failed:
        sys.exit(f"The set-up needs fixing: {', '.join(failed)}.")


@app.command()
def check(as_json: AsJson = False) -> None:
    """Verify the originals and the database.

    Names each missing, damaged or orphaned file, and changes nothing. It may run beside mtc serve.
    """
    from mtc.store.check import check

    faults = 0
    for finding in check(current_office()):
        faults += finding.is_fault
        path = bytes(finding.path).decode(errors="backslashreplace") if finding.path else None
        if as_json:
            print_json({"kind": finding.kind, "path": path, "detail": finding.detail})
        else:
            print(": ".join(filter(None, (finding.kind, path, finding.detail))))
    if faults:
        sys.exit(f"The check found {faults} {'fault' if faults == 1 else 'faults'}.")
    if not as_json:
        print("The database is sound, and every document's original is intact.")


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The TAR file to write, or a folder for it.")]) -> None:
    """Save the records, originals and settings.

    It may run beside mtc serve.
    """
    from mtc.progress import track
    from mtc.store.backup import back_up

    office = current_office()
    if file.is_dir():
        file /= f"mtc-{office.now().astimezone(office.settings.timezone):%Y-%m-%d-%H%M%S}.tar"
    made = back_up(office, file, track)
    made.require_sound()
    print(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB, originals: {made.originals}).")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A file from mtc backup.")]) -> None:
    """Fill an empty home from a backup.

    The backup may come from either database.
    """
    from mtc.settings import load_settings
    from mtc.store.restore import restore

    settings = load_settings()
    restore(settings, file)
    print(f"Restored into {settings.home}. The model is trained anew by mtc serve or mtc train.")


@app.command()
def export(
    target: Annotated[Path, typer.Argument(help="A new folder, or a file that ends in .zip or .tar.")],
    signs: Annotated[list[str] | None, typer.Argument(help="The cases' signs.")] = None,
    class_symbol: Annotated[str | None, typer.Option("--class", help="Cases of this class or branch.")] = None,
    year: Annotated[int | None, typer.Option(min=1, max=9999, help="Cases of this year.")] = None,
    unit: Annotated[str | None, typer.Option(help="Cases of this unit.")] = None,
    closed: Annotated[bool, typer.Option("--closed", help="Closed cases.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Every case.")] = False,
) -> None:
    """Write cases as an archival package."""
    from mtc.records.archive_export import export_cases
    from mtc.records.browsing import CaseFilter

    if not (signs or class_symbol or year or unit or closed or everything):
        sys.exit("Choose the cases: give their signs, or --class, --year, --unit, --closed or --all.")
    chosen = CaseFilter(class_symbol=class_symbol, year=year, unit=unit, is_open=False if closed else None)
    exported = export_cases(current_office(), target, signs or [], chosen)
    print(f"Wrote {target} (cases: {exported.cases}, documents: {exported.documents}).")
