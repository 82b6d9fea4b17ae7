"""Made-up histories for the engine, which needs no database."""

import random
from datetime import UTC, datetime, timedelta

from mtc.engine.engine import Engine, EngineOptions
from mtc.engine.types import CaseFacts, Decision, History, Letter, PlanClass
from tests.service.running import TOPICS, class_of, letter, sign_of

START = datetime(2025, 1, 1, tzinfo=UTC)
LATER = START + timedelta(days=60)
PLAN = [PlanClass(symbol, None, title) for symbol, title in TOPICS.items()]
_STEPS = ("wszczynające", "uzupełniające", "kończące")


def facts_of(case, **changes):
    return CaseFacts(**{"id": case + 1, "sign": sign_of(case), "category": class_of(case), "unit": "GN", **changes})


def history(cases):
    """Three letters a case, interleaved as mail is."""
    hours = random.Random(cases)
    dated = sorted((10 * case + 23 * step + hours.random(), case, step) for case in range(cases) for step in range(3))
    decisions = [
        Decision(number, Letter(letter(case, _STEPS[step]), START + timedelta(hours=hour)), class_of(case), (case + 1,))
        for number, (hour, case, step) in enumerate(dated)
    ]
    return History(PLAN, [facts_of(case) for case in range(cases)], decisions, len(decisions))


def asking(text, **fields):
    return Letter(text, LATER, **fields)


def filed(history, options=None):
    """An engine that knows the documents, and has not been trained."""
    engine = Engine.empty(options or EngineOptions(), history.plan)
    for case in history.cases:
        engine.put_case(case)
    for decision in history.decisions:
        engine.put(decision)
    return engine


def answers(suggestions):
    return [(each.case, each.category, round(each.probability, 5)) for each in suggestions]


def reasons(suggestion):
    return [reason.render("en") for reason in suggestion.reasons]
