"""When the daemon trains: every night, when a young office's history has grown, and when the model cannot be used."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, tzinfo

from mtc.errors import ConflictError
from mtc.messages import Message
from mtc.records import learning
from mtc.service.adviser import Adviser
from mtc.service.models import ModelStore
from mtc.service.quality import training_runs
from mtc.service.training import JUDGED, Outcome, run_training, sole_trainer, training_child
from mtc.service.verdict import reach_verdict
from mtc.store.tables import TrainingRun

_FIRST_DECISIONS = 60
_GROWTH = 1.25
_FEWEST_NEW = 20
_FAILURES_A_DAY = 3
_RUNS_CONSIDERED = 100
_STEP_SECONDS = 5


def last_due(now: datetime, at: time, zone: tzinfo) -> datetime:
    """The latest passing of a local time: one a day, also when the clocks skip that time or show it twice."""
    today = now.astimezone(zone).date()
    moments = (datetime.combine(today - timedelta(days), at, zone).astimezone(UTC) for days in range(3))
    return next(moment for moment in moments if moment <= now)


class Trainer:
    def __init__(self, adviser: Adviser) -> None:
        self._adviser = adviser
        self._office = office = adviser.office
        self._child = training_child(office.settings, office.settings.scratch, in_background=True)
        self._started_at = office.now()
        self._last_event: int | None = None
        self._made: str | None = None
        self.requested = False
        self.problem: Message | None = None

    def step(self) -> float:
        runs = training_runs(self._office, _RUNS_CONSIDERED)
        if self.requested or any(run.outcome == Outcome.RUNNING for run in runs) or self._is_due(runs):
            with suppress(ConflictError), sole_trainer(self._office, wait=False):
                # Holding the lock, we know that no run is still going on.
                if self.requested or self._is_due(training_runs(self._office, _RUNS_CONSIDERED)):
                    self._train()
            runs = training_runs(self._office, _RUNS_CONSIDERED)
        ended = next((run.outcome for run in runs if run.outcome in (*JUDGED, Outcome.FAILED)), None)
        failure = Message("The last training failed; the quality page says why.")
        self.problem = failure if ended == Outcome.FAILED else None
        self._last_event = learning.last_event(self._office)
        return _STEP_SECONDS

    def close(self) -> None:
        self._child.close()

    def _train(self) -> None:
        force, self.requested = self.requested, False
        run = run_training(self._office, lambda: self._child.call(reach_verdict, self._office.settings), force=force)
        self._child.retire_idle(0)
        self._made = run.model

    def _is_due(self, runs: list[TrainingRun]) -> bool:
        settings = self._office.settings
        night = last_due(self._office.now(), settings.train_at, settings.timezone)
        outcomes = [run.outcome for run in runs if run.started_at >= night]
        if outcomes.count(Outcome.FAILED) >= _FAILURES_A_DAY:
            return False
        # A new office has missed no night.
        if (runs or self._started_at < night) and all(outcome == Outcome.FAILED for outcome in outcomes):
            return True
        live = ModelStore(settings.models).live()
        # If we cannot use what we have just made, the program was upgraded under us, and only a restart helps.
        if self._adviser.unusable_model and self._adviser.unusable_model == live != self._made:
            return True
        return self._has_grown(next((run for run in runs if run.outcome in JUDGED), None) if live else None)

    def _has_grown(self, last_run: TrainingRun | None) -> bool:
        last_event = learning.last_event(self._office)
        if self._last_event not in (None, last_event):
            return False  # perhaps an import is under way
        known, known_event = ((last_run.figures or {})["decisions"], last_run.last_event) if last_run else (0, 0)
        wanted = max(_FIRST_DECISIONS, known + _FEWEST_NEW, known * _GROWTH)
        # Each decision is an event, and events are cheaper to count.
        return known + last_event - known_event >= wanted and learning.count_decisions(self._office) >= wanted
