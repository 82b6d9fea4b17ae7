"""Commands that list, search and file."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mtc.cli.common import AsJson, current_office, print_json

if TYPE_CHECKING:
    from mtc.records.filing import Filed
    from mtc.store.office import Office
    from mtc.store.tables import Document

app = typer.Typer()

InClass = Annotated[str | None, typer.Option("--class", help="Only this class and those under it.")]
InUnit = Annotated[str | None, typer.Option(help="Only this unit.")]

_AT_ONCE = 1000
_DOCUMENT_FIELDS = ("id", "name", "sha256", "state", "direction", "rpw", "title", "sender", "letter_date")
_CASE_FIELDS = ("sign", "title", "unit", "opened_on", "last_activity_on", "closed_on", "deadline")


class RegisterKind(StrEnum):
    RPW = "rpw"
    CASES = "spis-spraw"
    RECORD = "metryka"


@app.command()
def documents(
    state: Annotated[str | None, typer.Option(help="Only those in this state, such as waiting.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the deliveries, with their states and suggestions."""
    from mtc.records.documents import list_documents
    from mtc.store.tables import State

    if state and state.lower() not in list(State):
        raise typer.BadParameter(f"choose from {', '.join(State)}", param_hint="--state")
    office, after_id = current_office(), 0
    language, wanted = office.settings.interface_language, State(state.lower()) if state else None
    while batch := list_documents(office, None, state=wanted, after_id=after_id, limit=_AT_ONCE):
        for document, suggestions in batch:
            if as_json:
                problem = document.problem and document.problem.render(language)
                shown = [suggestion.public(language) for suggestion in suggestions]
                print_json({**_facts(office, document), "problem": problem, "suggestions": shown})
            else:
                advised = suggestions and document.state == State.WAITING
                first = f"  → {suggestions[0].case or f'no case yet, {suggestions[0].category}'}" if advised else ""
                print(f"{_line(office, document, f'{document.state:<10}')}{first}")
        after_id = batch[-1][0].id


@app.command()
def history(sign: str, as_json: AsJson = False) -> None:
    """Show a case's documents, oldest first."""
    from mtc.records.browsing import case_documents, find_case, get_case

    office = current_office()
    case = find_case(office, None, sign)
    while case.successor_id:
        case = get_case(office, None, case.successor_id)
        typer.echo(f"The case continues as {case.sign}.", err=True)
    if not as_json:
        print(f"{case.sign}  {case.title}" + (f"  (closed on {case.closed_on})" if case.closed_on else ""))
    for document in case_documents(office, None, case.id):
        if as_json:
            print_json({**_facts(office, document), "case": case.sign})
        else:
            print(_line(office, document, f"{document.direction:<8}"))


@app.command()
def cases(
    class_symbol: InClass = None,
    unit: InUnit = None,
    year: int | None = None,
    is_open: Annotated[bool | None, typer.Option("--open/--closed")] = None,
    due: Annotated[bool, typer.Option("--due", help="Only open cases whose deadline is today or past.")] = False,
    as_json: AsJson = False,
) -> None:
    """List cases, the latest activity first."""
    from mtc.records.browsing import CaseFilter, all_cases

    office = current_office()
    wanted = CaseFilter(*_known(office, class_symbol, unit), year, is_open, due_by=office.today() if due else None)
    for case in all_cases(office, None, wanted):
        if as_json:
            print_json({**{name: getattr(case, name) for name in _CASE_FIELDS}, "category": case.class_symbol})
        else:
            print(f"{case.sign:<24}  {case.last_activity_on}  {'open' if case.is_open else 'closed':<6}  {case.title}")


@app.command()
def search(
    words: list[str],
    class_symbol: InClass = None,
    unit: InUnit = None,
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 20,
    as_json: AsJson = False,
) -> None:
    """Find documents. Words may be in any form, and a sign spaced in any way."""
    from mtc.records.search import SearchFilter, search_documents

    office = current_office()
    within = SearchFilter(*_known(office, class_symbol, unit))
    hits = search_documents(office, None, " ".join(words), within, size=limit)
    for hit in hits.items:
        signs, snippet = [case.sign for case in hit.cases], "".join(text for text, _ in hit.snippet)
        if as_json:
            print_json({**_facts(office, hit.document), "cases": signs, "snippet": snippet})
        else:
            print(f"{_line(office, hit.document, ', '.join(signs) or hit.document.state)}\n{'':9}{snippet}")
    if hits.next_before or not hits.items:
        typer.echo("There are more: add words, or raise --limit." if hits.items else "Nothing was found.", err=True)


@app.command()
def file(
    document: Annotated[int, typer.Argument(help="Its id, from mtc documents.")],
    case: Annotated[str | None, typer.Option(metavar="SIGN", help="In an existing case.")] = None,
    new: Annotated[str | None, typer.Option(metavar="CLASS", help="In a new case of this class.")] = None,
    class_only: Annotated[str | None, typer.Option(metavar="CLASS", help="In a class, with no case.")] = None,
    reject: Annotated[bool, typer.Option("--reject", help="Not for registration.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Back to the queue.")] = False,
    title: Annotated[str | None, typer.Option(help="Of the new case.")] = None,
    unit: Annotated[str | None, typer.Option(help="Of the new case.")] = None,
    sign: Annotated[str | None, typer.Option(help="Of the new case, if another system issues it.")] = None,
    login: Annotated[str | None, typer.Option("--as", help="The user that the case record will name.")] = None,
) -> None:
    """File a document, or undo its filing."""
    from mtc.records import filing
    from mtc.records.browsing import find_case
    from mtc.records.numbering import NewCase
    from mtc.records.users import find_user

    if sum(map(bool, (case, new, class_only, reject, undo))) != 1:
        raise typer.BadParameter("give one of --case, --new, --class-only, --reject and --undo")
    if (title or unit or sign) and not new:
        raise typer.BadParameter("--title, --unit and --sign go with --new")
    office = current_office()
    actor = find_user(office, login) if login else None
    if case:
        _report(filing.file_in_case(office, actor, document, find_case(office, actor, case).id))
    elif new:
        _report(filing.open_case(office, actor, document, NewCase(new, title, unit, sign)))
    elif class_only:
        _report(filing.file_in_class(office, actor, document, class_only))
    elif reject:
        _report(filing.reject(office, actor, document))
    else:
        print(f"Document {filing.undo(office, actor, document).id} is back in the queue.")


@app.command()
def register(
    kind: RegisterKind,
    output: Annotated[Path, typer.Argument(help="A new .xlsx or .csv file.")],
    year: Annotated[int | None, typer.Option(help="This year, unless given.")] = None,
    class_symbol: InClass = None,
    unit: InUnit = None,
    case: Annotated[str | None, typer.Option(metavar="SIGN", help="The case of a metryka.")] = None,
) -> None:
    """Write a register to a file. It lists incoming mail, cases, or what was done in one case."""
    from mtc.records import registers, spreadsheets
    from mtc.records.browsing import find_case

    write = {".xlsx": spreadsheets.write_xlsx, ".csv": spreadsheets.write_csv}.get(output.suffix.lower())
    if write is None:
        raise typer.BadParameter("the file's name must end in .xlsx or .csv")
    if bool(case) != (kind == RegisterKind.RECORD) or ((class_symbol or unit) and kind != RegisterKind.CASES):
        raise typer.BadParameter("metryka needs --case, and --class and --unit go with spis-spraw")
    office = current_office()
    year = year or office.today().year
    if case:
        chosen = registers.case_record(office, None, find_case(office, None, case).id)
    elif kind == RegisterKind.CASES:
        chosen = registers.case_list(office, None, year=year, class_symbol=class_symbol, unit=unit)
    else:
        chosen = registers.incoming_register(office, None, year=year)
    with output.open("xb") as target:
        try:
            write(chosen, target, office.settings.interface_language)
        except BaseException:
            output.unlink()
            raise
    print(f"Wrote {output}.")


def _known(office: "Office", class_symbol: str | None, unit: str | None) -> tuple[str | None, str | None]:
    """A mistyped filter must not pass for an empty list."""
    from mtc.records.plan import get_class
    from mtc.records.units import unit_symbol

    return class_symbol and get_class(office, class_symbol).symbol, unit and unit_symbol(office, unit)


def _facts(office: "Office", document: "Document") -> dict[str, Any]:
    received_at = document.received_at.astimezone(office.settings.timezone)
    facts = {name: getattr(document, name) for name in _DOCUMENT_FIELDS}
    return {**facts, "date": received_at.date(), "received_at": received_at, "category": document.class_symbol}


def _line(office: "Office", document: "Document", detail: str) -> str:
    return f"{document.id:>7}  {office.day_of(document.received_at)}  {detail}  {document.label}"


def _report(filed: "Filed") -> None:
    symbol = filed.document.class_symbol
    place = f"in case {filed.case.sign}" if filed.case else f"in class {symbol}" if symbol else "set aside"
    print(f"Document {filed.document.id} is {place}.")
