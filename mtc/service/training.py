"""One training run, from the lock to the pointer. A child does the work, so its failure cannot harm the live model."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path

from filelock import Timeout
from sqlalchemy import func, select, update

from mtc.errors import ConflictError, MtcError, NotFoundError
from mtc.intake.children import ChildLimits, Children
from mtc.messages import Message
from mtc.records import learning
from mtc.service.engines import open_live_model, open_model
from mtc.service.health import explain
from mtc.service.models import ModelStore
from mtc.service.verdict import Verdict, reach_verdict
from mtc.settings import Settings
from mtc.store.office import Office
from mtc.store.tables import TrainingRun

log = logging.getLogger(__name__)

_NICENESS = 15


class Outcome(StrEnum):
    RUNNING = "running"
    PROMOTED = "promoted"
    REJECTED = "rejected"
    SKIPPED = "skipped"
    FAILED = "failed"


JUDGED = (Outcome.PROMOTED, Outcome.REJECTED)


def training_child(settings: Settings, scratch: Path, *, in_background: bool) -> Children:
    limits = ChildLimits(60 * settings.train_minutes, settings.train_megabytes, _NICENESS if in_background else 0)
    return Children(1, limits, scratch, quiet=in_background)


def train_now(office: Office, *, force: bool = False) -> TrainingRun:
    """Train as the night does, after any training that is running."""
    with (
        tempfile.TemporaryDirectory(prefix="mtc-train-") as scratch,
        closing(training_child(office.settings, Path(scratch), in_background=False)) as child,
        sole_trainer(office, wait=True),
    ):
        return run_training(office, lambda: child.call(reach_verdict, office.settings), force=force)


@contextmanager
def sole_trainer(office: Office, *, wait: bool) -> Iterator[None]:
    """Holds the models' lock. Without `wait`, raises ConflictError if it is taken."""
    office.settings.models.mkdir(exist_ok=True)
    lock = ModelStore(office.settings.models).lock()
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if not wait:
            raise ConflictError("A training is running: try again when it has ended.") from None
        log.warning("Waiting for the training that is running.")
        lock.acquire()
    try:
        _close_interrupted_runs(office)
        yield
    finally:
        lock.release()


def run_training(office: Office, judge: Callable[[], Verdict], *, force: bool = False) -> TrainingRun:
    """Call it as the sole trainer. Every outcome is recorded."""
    started = time.monotonic()
    run = TrainingRun(started_at=office.now(), outcome=Outcome.RUNNING, last_event=learning.last_event(office))
    _save(office, run)
    try:
        if reason := _reason_to_skip(office, run.last_event, force):
            run.outcome, run.explanation = Outcome.SKIPPED, reason
        else:
            with ModelStore(office.settings.models).drafting():
                _carry_out(office, run, judge())
            run.figures = {**(run.figures or {}), "seconds": round(time.monotonic() - started, 1)}
    except MtcError as error:
        run.outcome, run.explanation = Outcome.FAILED, error.message
    except Exception as error:
        run.outcome, run.explanation = Outcome.FAILED, explain(error, complain)
    run.finished_at = office.now()
    _save(office, run)
    log.info("Training: %s", run.explanation, extra={"outcome": run.outcome, "model": run.model})
    return run


def roll_back(office: Office, name: str | None = None) -> str:
    """Make the named model live, or the one before the live one. Returns its name."""
    models = ModelStore(office.settings.models)
    with sole_trainer(office, wait=False):
        if name is None:
            name = next((older for older in models.live_and_older() if older != models.live()), None)
        if name is None:
            raise NotFoundError("There is no earlier model to go back to.")
        if name not in (bundle.name for bundle in models.bundles()):
            raise NotFoundError("There is no model {name}: mtc model list shows those there are.", name=name)
        open_model(office, name)
        models.point_to(name)
        return name


def complain(why: str) -> Message:
    return Message("Training failed: {why}.", why=why)


def _reason_to_skip(office: Office, last_event: int, force: bool) -> Message | None:
    if ModelStore(office.settings.models).live() is None:
        return None if learning.count_decisions(office) else Message("Nothing has been filed yet to learn from.")
    if force or (live := open_live_model(office)) is None:
        return None
    # A model that was rejected or rolled back would only be made again.
    with office.database.read() as session:
        judged = session.scalar(select(func.max(TrainingRun.last_event)).where(TrainingRun.outcome.in_(JUDGED)))
    is_same = last_event in (live.last_event, judged)
    return Message("Nothing has changed since the last training.") if is_same else None


def _carry_out(office: Office, run: TrainingRun, verdict: Verdict) -> None:
    run.outcome, run.explanation, run.last_event = Outcome.REJECTED, verdict.explanation, verdict.last_event
    run.figures = {"decisions": verdict.decisions, **verdict.figures}
    if verdict.passed:
        models = ModelStore(office.settings.models)
        run.model = models.publish(
            office.now().astimezone(office.settings.timezone), verdict.decisions, verdict.last_event
        )
        run.outcome = Outcome.PROMOTED
        newest = models.bundles()[: office.settings.models_kept]
        models.prune(keep=[bundle.name for bundle in newest if not learning.erased_since(office, bundle.last_event)])


def _close_interrupted_runs(office: Office) -> None:
    interrupted = update(TrainingRun).where(TrainingRun.outcome == Outcome.RUNNING)
    explanation = Message("Training was interrupted.")
    with office.database.write() as session:
        session.execute(interrupted.values(outcome=Outcome.FAILED, explanation=explanation, finished_at=office.now()))


def _save(office: Office, run: TrainingRun) -> None:
    with office.database.write() as session:
        session.add(run)
