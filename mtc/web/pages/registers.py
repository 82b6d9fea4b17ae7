"""The three registers: on screen a page at a time, and whole for the printer or a spreadsheet."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import Response

from mtc.records import registers, spreadsheets, units
from mtc.web.dependencies import Id, language_of
from mtc.web.downloads import download
from mtc.web.pages.choices import Period
from mtc.web.visit import Blankable, CurrentVisit, PageNumber, Visit, Year

router = APIRouter()
Form = Literal["screen", "print", "xlsx", "csv"]
_SPREADSHEETS = {
    "xlsx": (spreadsheets.write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": (spreadsheets.write_csv, "text/csv; charset=utf-8"),
}


@router.get("/registers/incoming")
def incoming(
    visit: CurrentVisit,
    period: Period,
    year: Blankable[Year] = None,
    sort: str = "number",
    form: Form = "screen",
    page: PageNumber = 1,
) -> Response:
    year, since, until = year or visit.office.today().year, period["since"], period["until"]
    # In January the form still holds the new year when a clerk asks for last December.
    if since and until and not since.year <= year <= until.year:
        year = until.year
    chosen: dict[str, Any] = {"year": year, **period, "sort": sort}
    make = partial(registers.incoming_register, visit.office, visit.user, **chosen)
    return _present(visit, "registers/incoming.html", make, form, page, query=chosen)


@router.get("/registers/cases")
def case_list(
    visit: CurrentVisit,
    period: Period,
    year: Blankable[Year] = None,
    symbol: str = "",
    unit: str = "",
    form: Form = "screen",
    page: PageNumber = 1,
) -> Response:
    office = visit.office
    when: dict[str, Any] = {"year": year or office.today().year, **period}
    make = partial(
        registers.case_list, office, visit.user, class_symbol=symbol.strip() or None, unit=unit or None, **when
    )
    query = {**when, "symbol": symbol, "unit": unit}
    return _present(visit, "registers/cases.html", make, form, page, query=query, units=units.list_units(office))


@router.get("/cases/{case_id}/record")
def case_record(visit: CurrentVisit, case_id: Id, form: Form = "screen", page: PageNumber = 1) -> Response:
    make = partial(registers.case_record, visit.office, visit.user, case_id)
    return _present(visit, "registers/record.html", make, form, page, query={}, case_id=case_id)


def _present(
    visit: Visit, template: str, make: Callable[..., registers.Register], form: Form, page: int, **values: Any
) -> Response:
    register, language = make(page=page if form == "screen" else None), language_of(visit.request)
    if form in _SPREADSHEETS:
        (write, media_type), written = _SPREADSHEETS[form], BytesIO()
        write(register, written, language)
        return download(written.getvalue(), f"{register.name}.{form}", media_type)
    return visit.show(
        template if form == "screen" else "registers/print.html",
        register=register,
        page=page,
        path=visit.request.url.path,
        **values,
    )
