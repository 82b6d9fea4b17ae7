"""The two ways of testing methods on a history. Several methods can share one run."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from mtc.engine.assessor import Assessor
from mtc.engine.engine import Engine
from mtc.engine.examples import Example
from mtc.engine.options import EngineOptions, matchers_of
from mtc.engine.study import study
from mtc.engine.training import learn_method
from mtc.engine.types import Decision, History
from mtc.errors import InputError
from mtc.evaluation.corpus import plan_of
from mtc.evaluation.replay import Trial
from mtc.progress import track

HISTORY_SHARE = 0.7
_ONGOING_SHARE = 0.3


@dataclass(frozen=True)
class Run:
    engine: Engine
    trials: list[Trial]


Contenders = Callable[[Assessor, Sequence[Example]], Mapping[str, Engine]]
"""Makes the engines to test, all on the one assessor, from what the history taught."""


def options_for(language: str, methods: Sequence[str]) -> EngineOptions:
    matchers = tuple(name for method in methods for name in matchers_of(method))
    return EngineOptions(language, methods[0], matchers)


def engines_for(methods: Sequence[str]) -> Contenders:
    return lambda assessor, examples: {name: Engine(assessor, learn_method(name, examples), name) for name in methods}


def chronological(
    history: History, options: EngineOptions, contenders: Contenders, *, explain: bool = False
) -> dict[str, Run]:
    """Train on the first 70%; then suggest for each later document in order, and file it as the clerk did."""
    if not history.size:
        raise InputError("There are no filed documents to evaluate on.")
    decisions, cut = iter(history.decisions), int(HISTORY_SHARE * history.size)
    return train_then_score(history, islice(decisions, cut), cut, decisions, options, contenders, explain=explain)


def train_then_score(
    history: History,
    past: Iterable[Decision],
    past_size: int,
    scored: Iterable[Decision],
    options: EngineOptions,
    contenders: Contenders,
    *,
    explain: bool = False,
) -> dict[str, Run]:
    if not history.plan:
        past = list(past)
        history = replace(history, plan=plan_of(past))
    cases = [case.as_open() for case in history.cases]
    assessor, examples = study(History(history.plan, cases, past, past_size), options)
    runs = {name: Run(engine, []) for name, engine in contenders(assessor, examples).items()}
    for decision in track(scored, "Suggesting", history.size - past_size):
        terms = assessor.terms(decision.letter)
        assessment = assessor.assess(terms)
        for run in runs.values():
            run.trials.append(Trial.of(run.engine, decision, run.engine.conclude(assessment, explain=explain)))
        assessor.index.put(decision, terms)
    return runs


def random_cuts(history: History, options: EngineOptions, contenders: Contenders, runs: int) -> dict[str, list[Trial]]:
    """The multiaspect papers' protocol: some cases are cut at random, and the next document of each is classified.

    The other cases are complete and closed, and "no existing case" is no answer.
    """
    decisions = list(history.decisions)
    by_case: defaultdict[int, list[Decision]] = defaultdict(list)
    for decision in decisions:
        for case in decision.cases[:1]:
            by_case[case].append(decision)
    long_enough = [case for case, documents in by_case.items() if len(documents) > 1]
    if not long_enough:
        raise InputError("No case has two documents, so none can be cut.")

    trials: defaultdict[str, list[Trial]] = defaultdict(list)
    for seed in range(runs):
        chance = random.Random(seed)
        ongoing = chance.sample(long_enough, max(1, round(_ONGOING_SHARE * len(long_enough))))
        tails = {case: by_case[case][chance.randrange(1, len(by_case[case])) :] for case in ongoing}
        hidden = {decision.document for tail in tails.values() for decision in tail}
        past = [decision for decision in decisions if decision.document not in hidden]
        cases = [replace(case, is_open=case.id in tails) for case in history.cases]
        assessor, examples = study(History(history.plan or plan_of(past), cases, past, len(past)), options)
        engines = contenders(assessor, examples)
        for following, *_ in tails.values():
            assessment = assessor.assess(assessor.terms(following.letter))
            for name, engine in engines.items():
                found = engine.conclude(assessment, explain=False)
                cases_first = sorted(found, key=lambda suggestion: suggestion.case is None)
                trials[name].append(Trial.of(engine, following, cases_first))
    return trials
