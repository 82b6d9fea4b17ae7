"""Reads a history once, oldest first: builds the index, fits the parts, and replays the latest decisions."""

from collections import defaultdict, deque

from mtc.engine.arrays import Arrays, nest
from mtc.engine.assessor import Assessor
from mtc.engine.category.fitting import fit_classes
from mtc.engine.examples import Example
from mtc.engine.index import Index
from mtc.engine.options import EngineOptions
from mtc.engine.stages import learn_stages
from mtc.engine.types import History
from mtc.progress import track
from mtc.text.analysis import Words

_REPLAYED = 8_000
# The replay's first part runs with nothing fitted, and only teaches the matchers.
_WARM_UP = 0.07
_GROWTH_BEFORE_REFITTING = 2.4
_CLASS_EXAMPLES = 30_000


def study(history: History, options: EngineOptions) -> tuple[Assessor, list[Example]]:
    """Every example is scored by parts that were fitted on earlier documents alone, as a new letter will be."""
    index = Index()
    for case in history.cases:
        # Which cases are closed today is hindsight.
        index.put_case(case.as_open())
    assessor = Assessor(options, index, history.plan, {})
    replayed = min(history.size, _REPLAYED) if history.cases else 0
    warm_up = int(replayed * _WARM_UP)
    next_fit = history.size - replayed + warm_up if replayed else None
    sample, examples = _ClassSample(), list[Example]()

    for count, decision in enumerate(track(history.decisions, "Studying the history", history.size)):
        if count == next_fit:
            assessor = _refitted(assessor, sample, examples)
            next_fit = int(count * _GROWTH_BEFORE_REFITTING) + 10
        terms = assessor.terms(decision.letter)
        if replayed and count >= history.size - replayed:
            examples.append(assessor.assess(terms).example(decision))
        index.put(decision, terms)
        sample.add(terms.words, decision.category)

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

    def add(self, words: Words, category: str) -> None:
        self._by_class[category].append((self._seen, words))
        self._seen += 1
        if self._seen > _CLASS_EXAMPLES:
            max(self._by_class.values(), key=len).popleft()

    def oldest_first(self) -> list[tuple[Words, str]]:
        kept = {seen: (words, name) for name, found in self._by_class.items() for seen, words in found}
        return [kept[seen] for seen in sorted(kept)]
