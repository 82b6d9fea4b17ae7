"""The daemon's part of the quality page: training runs, and filings that the model strongly doubts."""

from dataclasses import dataclass
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from mtc.records.access import visible_cases, visible_documents
from mtc.service.verdict import DOUBT_FROM
from mtc.store.office import Office
from mtc.store.tables import Advice, Case, Document, Filing, State, TrainingRun, User

_RECENT_FILINGS = 2000


@dataclass(frozen=True)
class Doubt:
    document: Document
    filed_in: Case
    suggested: Case
    probability: float


def training_runs(office: Office, limit: int = 20) -> list[TrainingRun]:
    """Newest first."""
    with office.database.read() as session:
        return list(session.scalars(select(TrainingRun).order_by(TrainingRun.id.desc()).limit(limit)))


def doubted_filings(office: Office, actor: User | None, limit: int = 50) -> list[Doubt]:
    """Recent filings that the model was sure belonged in another case, and that were not moved there; surest first."""
    with office.database.read() as session:
        suspects = sorted(_suspects(session).items(), key=lambda entry: -entry[1][1])
        doubts = (_confirm(session, actor, document_id, *suggested) for document_id, suggested in suspects)
        return list(islice(filter(None, doubts), limit))


def _suspects(session: Session) -> dict[int, tuple[int, float]]:
    """By document, the case that the model wanted and how surely: at the last training, or when the clerk filed it."""
    promoted = select(TrainingRun).where(TrainingRun.model.is_not(None)).order_by(TrainingRun.id.desc())
    run = session.scalar(promoted.limit(1))
    replayed = run.figures["doubts"] if run and run.figures else []

    filed = select(Document.id, Document.confidence).where(Document.state == State.FILED)
    recent = filed.order_by(Document.received_at.desc()).limit(_RECENT_FILINGS).subquery()
    overruled = (
        select(recent.c.id, Advice.suggestions[(0, "case_id")].as_integer(), recent.c.confidence)
        .join(Advice, Advice.document_id == recent.c.id)
        .join(Document, Document.id == recent.c.id)
        .where(recent.c.confidence >= DOUBT_FROM, Document.took_first.is_(False))
    )
    rows = [*session.execute(overruled), *replayed]
    return {document_id: (case_id, probability) for document_id, case_id, probability in rows if case_id}


def _confirm(session: Session, actor: User | None, document_id: int, case_id: int, probability: float) -> Doubt | None:
    document = session.scalar(select(Document).where(Document.id == document_id, visible_documents(actor)))
    suggested = session.scalar(select(Case).where(Case.id == case_id, visible_cases(actor)))
    cases = session.scalars(
        select(Case).join(Filing).where(Filing.document_id == document_id, visible_cases(actor))
    ).all()
    if not (document and suggested and cases) or suggested.voided:
        return None
    is_there_now = any(case.id in (suggested.id, suggested.successor_id) for case in cases)
    return None if is_there_now else Doubt(document, cases[0], suggested, probability)
