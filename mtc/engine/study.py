"""Reads a history once, oldest first: builds the index, fits the parts, and replays the latest decisions."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, starmap

from mtc.engine.arrays import Arrays, nest
from mtc.engine.assessor import Assessor
from mtc.engine.category.fitting import fit_classes
from mtc.engine.examples import Example
from mtc.engine.index import Index
from mtc.engine.options import EngineOptions
from mtc.engine.stages import learn_stages
from mtc.engine.terms import Terms, extract_terms
from mtc.engine.types import Decision, History
from mtc.progress import track
from mtc.text.analysis import Words, analyzer_for

_REPLAYED = 8_000
# The replay's first part runs with nothing fitted, and only teaches the matchers.
_WARM_UP = 0.07
_GROWTH_BEFORE_REFITTING = 2.4
_CLASS_EXAMPLES = 30_000

WithTerms = Callable[[Iterable[Decision], str], Iterator[tuple[Decision, Terms]]]
"""Pairs each decision with its terms in a language. For a long history, other processes can work ahead."""


def with_terms(decisions: Iterable[Decision], language: str) -> Iterator[tuple[Decision, Terms]]:
    return ((decision, extract_terms(decision.letter, analyzer_for(language))) for decision in decisions)


def study(history: History, options: EngineOptions, read: WithTerms = with_terms) -> tuple[Assessor, list[Example]]:
    """Every example is scored by parts that were fitted on earlier documents alone, as a new letter will be."""
    index = Index()
    for case in history.cases:
        # Which cases are closed today is hindsight.
        index.put_case(case.as_open())
    assessor = Assessor(options, index, history.plan, {})
    replayed = min(history.size, _REPLAYED) if history.cases else 0
    warm_up = int(replayed * _WARM_UP)
    next_fit = history.size - replayed + warm_up
    sample, examples = _ClassSample(), list[Example]()

    filed = read(track(history.decisions, "Studying the history", history.size), options.language)
    index.put_all(starmap(sample.add, islice(filed, history.size - replayed)))
    for decision, terms in filed:
        if len(index) == next_fit:
            assessor = _refitted(assessor, sample, examples)
            next_fit = int(len(index) * _GROWTH_BEFORE_REFITTING) + 10
        examples.append(assessor.assess(terms).example(decision))
        index.put(*sample.add(decision, terms))

    index.terms.compact()
    for case in history.cases:
        index.put_case(case)
    return _refitted(assessor, sample, examples), examples[warm_up:]


def _refitted(assessor: Assessor, sample: "_ClassSample", examples: list[Example]) -> Assessor:
    index = assessor.index
    classes = fit_classes(sample.oldest_first(), assessor.plan, assessor.analyzer)
    learned: Arrays = nest("classes", classes.to_arrays() if classes else {}) | nest("stages", learn_stages(index))
    for name, matcher in assessor.matchers.items():
        learned |= nest(name, matcher.learn(index, examples))
    return Assessor(assessor.options, index, assessor.plan, learned)


class _ClassSample:
    """The latest documents of each class; when there are too many, the largest class gives up its oldest."""

    def __init__(self) -> None:
        self._by_class: defaultdict[str, deque[tuple[int, Words]]] = defaultdict(deque)
        self._seen = 0

    def add(self, decision: Decision, terms: Terms) -> tuple[Decision, Terms]:
        self._by_class[decision.category].append((self._seen, terms.words))
        self._seen += 1
        if self._seen > _CLASS_EXAMPLES:
            max(self._by_class.values(), key=len).popleft()
        return decision, terms

    def oldest_first(self) -> list[tuple[Words, str]]:
        kept = {seen: (words, name) for name, found in self._by_class.items() for seen, words in found}
        return [kept[seen] for seen in sorted(kept)]
