"""A corpus file's lines as the engine's history."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from mtc.engine.types import CaseFacts, Decision, History, Letter, PlanClass
from mtc.errors import InputError
from mtc.text.corpus import CorpusLine, plan_from_categories

_UNDATED_START = datetime(2000, 1, 1, tzinfo=UTC)


def history_of(lines: Sequence[CorpusLine]) -> History:
    """A decision's document is its line's place, from 0. An undated line comes an hour after the one before it."""
    cases: dict[str, CaseFacts] = {}
    decisions = []
    moment = next((line.date for line in lines if line.date), _UNDATED_START)
    for place, line in enumerate(lines):
        if line.category is None:
            raise InputError("Line {line} has no category.", line=line.number)
        if line.case is not None:
            cases.setdefault(line.case, CaseFacts(len(cases) + 1, line.case, line.category, line.unit))
        moment = line.date or moment + timedelta(hours=1)
        letter = Letter(line.text, moment, line.title, line.sender)
        decisions.append(Decision(place, letter, line.category, (cases[line.case].id,) if line.case else ()))
    return History((), list(cases.values()), decisions, len(decisions))


def plan_of(decisions: Sequence[Decision]) -> list[PlanClass]:
    rows = plan_from_categories(decision.category for decision in decisions)
    return [PlanClass(row.symbol, row.parent, row.title, is_final=row.is_final) for row in rows]
