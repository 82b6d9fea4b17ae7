"""Trains a candidate model and judges it against the live one. This runs in the training child, and only reads."""

import math
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from mtc.batches import batched, worked_ahead
from mtc.engine.bundle import load_bundle, save_bundle
from mtc.engine.engine import Engine
from mtc.engine.terms import Terms, extract_all
from mtc.engine.training import train
from mtc.engine.types import CaseFacts, Decision, History
from mtc.errors import SetupError
from mtc.evaluation.replay import Trial, replay
from mtc.messages import Message
from mtc.records import learning
from mtc.service.engines import Follower, engine_options, open_live_model
from mtc.service.models import ModelStore
from mtc.service.reading import start_readers
from mtc.service.verdict import DOUBT_FROM, Verdict
from mtc.settings import Settings
from mtc.store.office import Office

_FEWEST_HELD_OUT = 30
_MOST_HELD_OUT = 500
# After an import this large, the live model describes another office, and catching it up would cost a training.
_TOO_FAR_BEHIND = 20_000
_MOST_REPLAYED = 300
# From this many decisions, other processes read the letters. More of them than this would only wait for the index.
_WORTH_SHARING, _MOST_CHILDREN, _BATCH = 3_000, 4, 200
# Standard deviations of a sign test. On decisions that the models have seen, only a gross loss means anything.
_WORSE_UNSEEN, _WORSE_SEEN = 1.645, 3.0


@dataclass(frozen=True)
class _Comparison:
    live: list[Trial]
    candidate: list[Trial]

    def is_worse(self, deviations: float) -> bool:
        pairs = [(old.is_right, new.is_right) for old, new in zip(self.live, self.candidate, strict=True)]
        lost, won = pairs.count((True, False)), pairs.count((False, True))
        return lost - won > deviations * math.sqrt(lost + won)

    @property
    def figures(self) -> dict[str, int]:
        live, candidate = (sum(not trial.is_right for trial in trials) for trials in (self.live, self.candidate))
        return {"compared": len(self.live), "live_errors": live, "candidate_errors": candidate}


def make_candidate(office: Office) -> Verdict:
    """A candidate that passes is left in the model store's draft folder."""
    live = open_live_model(office)
    last_event, decisions = learning.last_event(office), learning.count_decisions(office)
    if live and decisions - live.engine.size > _TOO_FAR_BEHIND:
        live = None
    # The live model must go if it holds an erased document, even for a slightly worse one.
    must_go = live is not None and learning.erased_since(office, live.last_event)
    unseen = _catch_up(office, live) if live else []
    comparison = _compare_on_unseen(office, live.engine, unseen) if live and unseen and not must_go else None
    if comparison and comparison.is_worse(_WORSE_UNSEEN):
        return _rejection(comparison, last_event, decisions)

    last_event, decisions, cases, latest = _train_on_everything(office)
    trials = _replay(load_bundle(ModelStore(office.settings.models).draft, engine_options(office))[0], cases, latest)
    _require_sane(trials)
    if live:
        _catch_up(office, live)
        if (check := _Comparison(_replay(live.engine, cases, latest), trials)).is_worse(_WORSE_SEEN):
            return _rejection(check, last_event, decisions)
    figures: dict[str, Any] = {"doubts": _doubts(trials), **(comparison.figures if comparison else {})}
    return Verdict(True, _approval(comparison), last_event, decisions, figures)


def _catch_up(office: Office, live: Follower) -> list[Decision]:
    """The later half of the decisions that the live model was not trained on; the candidate learns from the rest."""
    fresh = list(deque(live.follow(office), maxlen=2 * _MOST_HELD_OUT))
    held_out = fresh[len(fresh) // 2 :]
    held_out.sort(key=lambda decision: (decision.letter.received_at, decision.document))
    return held_out if len(held_out) >= _FEWEST_HELD_OUT else []


def _compare_on_unseen(office: Office, live: Engine, unseen: list[Decision]) -> _Comparison:
    held_out = {decision.document for decision in unseen}
    with learning.history(office) as (history, _):
        earlier = (decision for decision in history.decisions if decision.document not in held_out)
        candidate = _train(office, replace(history, decisions=earlier, size=history.size - len(unseen)))
    trials = _replay(candidate, history.cases, unseen)
    _require_sane(trials)
    return _Comparison(_replay(live, history.cases, unseen), trials)


def _train_on_everything(office: Office) -> tuple[int, int, Sequence[CaseFacts], list[Decision]]:
    """Saves the draft. Returns its last event and size, with the cases and the latest decisions to try it on."""
    with learning.history(office) as (history, last_event):
        latest: deque[Decision] = deque(maxlen=min(_MOST_REPLAYED, 1 + history.size // 3))
        engine = _train(office, replace(history, decisions=_noting(history.decisions, latest)))
    save_bundle(engine, ModelStore(office.settings.models).draft, last_event)
    return last_event, history.size, history.cases, list(latest)


def _train(office: Office, history: History) -> Engine:
    if history.size < _WORTH_SHARING:
        return train(history, engine_options(office))
    return train(history, engine_options(office), partial(_with_terms_from_children, office.settings))


def _with_terms_from_children(
    settings: Settings, decisions: Iterable[Decision], language: str
) -> Iterator[tuple[Decision, Terms]]:
    with tempfile.TemporaryDirectory() as scratch, closing(start_readers(settings, Path(scratch))) as children:

        def extract(batch: list[Decision]) -> list[Terms]:
            return children.call(extract_all, language, [decision.letter for decision in batch])

        for batch, terms in worked_ahead(extract, batched(decisions, _BATCH), min(children.size, _MOST_CHILDREN)):
            yield from zip(batch, terms, strict=True)


def _noting(decisions: Iterable[Decision], noted: deque[Decision]) -> Iterator[Decision]:
    for decision in decisions:
        noted.append(decision)
        yield decision


def _replay(engine: Engine, cases: Sequence[CaseFacts], decisions: Sequence[Decision]) -> list[Trial]:
    for decision in decisions:
        engine.remove(decision.document)
    concerned = {case for decision in decisions for case in decision.cases}
    return replay(engine, (case for case in cases if case.id in concerned), decisions)


def _require_sane(trials: Sequence[Trial]) -> None:
    if not all(0 <= suggestion.probability <= 1.000001 for trial in trials for suggestion in trial.suggestions):
        raise SetupError("The new model gave a probability that is not a number between 0 and 1.")


def _doubts(trials: Sequence[Trial]) -> list[tuple[int, int, float]]:
    """Filings that the new model would surely have put in another case: the document, that case, how surely."""
    return [
        (trial.document, first.case_id, first.probability)
        for trial in trials
        if (first := trial.suggestions[0]).case_id and first.calibrated
        if first.probability >= DOUBT_FROM and not trial.is_right
    ]


def _rejection(comparison: _Comparison, last_event: int, decisions: int) -> Verdict:
    explanation = Message(
        "The live model stays. Errors on {compared} recent decisions: live {live_errors}, new {candidate_errors}.",
        **comparison.figures,
    )
    return Verdict(False, explanation, last_event, decisions, comparison.figures)


def _approval(comparison: _Comparison | None) -> Message:
    if comparison is None:
        return Message("The new model passed the sanity checks; there was too little to compare it on.")
    return Message(
        "The new model is no worse. Errors on {compared} recent decisions: live {live_errors}, new {candidate_errors}.",
        **comparison.figures,
    )
