"""Full-text search, and the lists that pickers show as the user types."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import Response

from mtc.records import search, units
from mtc.service import desk
from mtc.store.tables import Direction
from mtc.web.pages.choices import Period
from mtc.web.visit import Blankable, CurrentVisit

router = APIRouter()
_ABOVE_DOCUMENTS = 5
_IN_PICKER = 8


@router.get("/search")
def search_page(
    visit: CurrentVisit,
    period: Period,
    q: str = "",
    symbol: str = "",
    unit: str = "",
    direction: Blankable[Direction] = None,
    before: int | None = None,
) -> Response:
    office, user, text = visit.office, visit.user, q.strip()
    narrowed = search.SearchFilter(
        class_symbol=symbol.strip() or None, unit=unit or None, direction=direction, **period
    )
    is_broad = bool(text) and before is None and narrowed == search.SearchFilter()
    return visit.show(
        "search.html",
        query={"q": text, "symbol": symbol, "unit": unit, "direction": direction, **period},
        hits=search.search_documents(office, user, text, narrowed, before) if text else None,
        cases=search.search_cases(office, user, text, _ABOVE_DOCUMENTS) if is_broad else [],
        classes=search.search_classes(office, text, _ABOVE_DOCUMENTS) if is_broad else [],
        is_continued=before is not None,
        units=units.list_units(office),
    )


@router.get("/pick/{kinds}")
def options(visit: CurrentVisit, kinds: Literal["cases", "classes", "both"], q: str = "") -> Response:
    office, user, text = visit.office, visit.user, q.strip()
    classes = search.search_classes(office, text, _IN_PICKER) if text and kinds != "cases" else []
    return visit.fragment(
        "options.html",
        text=text,
        cases=search.search_cases(office, user, text, _IN_PICKER) if text and kinds != "classes" else [],
        classes=classes,
        usual_units=desk.usual_units(office, user, [each.symbol for each in classes]),
    )
