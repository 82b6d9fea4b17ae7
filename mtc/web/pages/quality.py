"""How well the suggestions serve the office."""

from fastapi import APIRouter
from fastapi.responses import Response

from mtc.messages import Message
from mtc.records import plan
from mtc.records.access import require_administrator
from mtc.records.quality import quality_figures
from mtc.service.models import ModelStore
from mtc.service.quality import doubted_filings, training_runs
from mtc.web.visit import CurrentVisit

router = APIRouter(prefix="/quality")


@router.get("")
def quality(visit: CurrentVisit) -> Response:
    office, adviser = visit.office, visit.daemon.adviser
    figures = quality_figures(office, visit.user)
    bundles = ModelStore(office.settings.models).bundles()
    return visit.show(
        "quality.html",
        figures=figures,
        classes=plan.get_classes(office, [agreement.key for agreement in figures.by_class]),
        model=next((bundle for bundle in bundles if bundle.name == adviser.model), None),
        is_calibrated=adviser.is_calibrated,
        automatic_filing=adviser.automatic_filing(),
        runs=training_runs(office),
        doubts=doubted_filings(office, visit.user),
    )


@router.post("/train")
def train(visit: CurrentVisit) -> Response:
    require_administrator(visit.user)
    visit.daemon.train_soon()
    return visit.go("/quality", Message("Training starts in a moment. Work can go on meanwhile."))
