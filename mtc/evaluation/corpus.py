"""A corpus file's lines as the engine's history."""

from collections.abc import Sequence

from mtc.engine.types import CaseFacts, Decision, History, Letter, PlanClass
from mtc.text.corpus import CorpusLine, plan_from_categories


def history_of(lines: Sequence[CorpusLine]) -> History:
    cases: dict[str, CaseFacts] = {}
    decisions = []
    for number, line in enumerate(lines, 1):
        if line.case is not None:
            cases.setdefault(line.case, CaseFacts(len(cases) + 1, line.case, line.category))
        letter = Letter(line.text, line.date, line.title, line.sender)
        decisions.append(Decision(number, letter, line.category, (cases[line.case].id,) if line.case else ()))
    plan = [PlanClass(s, p, t, is_final=f) for s, p, t, f in plan_from_categories(line.category for line in lines)]
    return History(plan, list(cases.values()), decisions, len(decisions))
