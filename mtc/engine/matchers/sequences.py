"""Frequent keyword sequences of a class: a letter fits the case whose sequences it extends."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from mtc.engine.arrays import Array, Arrays
from mtc.engine.comparison import Comparison
from mtc.engine.examples import Example
from mtc.engine.features import Features
from mtc.engine.index import Index
from mtc.engine.matchers.base import Matcher, class_slots
from mtc.engine.matchers.keywords import keywords_of_query, keywords_of_rows

Pattern = tuple[int, ...]

_SAMPLE = 10_000
_LONGEST_CASE = 30
_LONGEST_PATTERN = 3
_LEAST_SUPPORT = 2


def mine_rules(cases: Sequence[Sequence[Iterable[int]]]) -> dict[Pattern, float]:
    """The confidence that a pattern's last keyword follows the rest. Each case is a sequence of keyword sets."""
    rules: dict[Pattern, float] = {}
    frequent: dict[Pattern, int] = {(): len(cases)}
    for length in range(1, _LONGEST_PATTERN + 1):
        support = Counter(found for case in cases for found in _patterns(case, frequent) if len(found) == length)
        for pattern, count in sorted(support.items()):
            if count >= _LEAST_SUPPORT:
                frequent[pattern] = count
                if length > 1:
                    rules[pattern] = count / frequent[pattern[:-1]]
    return rules


def _patterns(case: Sequence[Iterable[int]], extendable: "dict[Pattern, int] | set[Pattern]") -> set[Pattern]:
    """The patterns in a case that add one keyword to an extendable one."""
    found: set[Pattern] = set()
    stems: set[Pattern] = {()}
    for keywords in case:
        grown = {(*stem, keyword) for stem in stems for keyword in keywords if keyword}
        found |= grown
        stems |= {pattern for pattern in grown if pattern in extendable}
    return found


class Sequences(Matcher):
    is_two_stage = True

    def learn(self, index: Index, examples: Sequence[Example]) -> Arrays:
        by_class = defaultdict(list)
        for case in dict.fromkeys(case for row in index.newest(_SAMPLE) for case in index.placements[row].cases):
            keywords, _ = keywords_of_rows(index, np.array(index.members[case][:_LONGEST_CASE]))
            by_class[index.cases[case].category].append(keywords.tolist())
        rules = [
            ((slot, *pattern, *[0] * (_LONGEST_PATTERN - len(pattern))), confidence)
            for slot, cases in enumerate(by_class.values(), 1)
            for pattern, confidence in mine_rules(cases).items()
        ]
        return {
            "classes": np.array(list(by_class), str),
            "patterns": np.array([pattern for pattern, _ in rules], np.int32),
            "confidences": np.array([confidence for _, confidence in rules]),
        }

    @cached_property
    def _rules(self) -> dict[str, tuple[dict[Pattern, float], set[Pattern]]]:
        """Each class's rules, and their left sides."""
        by_slot: defaultdict[int, dict[Pattern, float]] = defaultdict(dict)
        if self.learned:
            for (slot, *pattern), confidence in zip(
                self.learned["patterns"].tolist(), self.learned["confidences"].tolist(), strict=True
            ):
                by_slot[slot][tuple(filter(None, pattern))] = confidence
        return {
            name: (by_slot[slot], {pattern[:-1] for pattern in by_slot[slot]})
            for name, slot in class_slots(self.learned).items()
        }

    def score(self, comparison: Comparison, features: Features) -> Array:
        letter = keywords_of_query(comparison.query)[1].tolist()
        documents = keywords_of_rows(comparison.index, comparison.rows)[0].tolist()
        bounds = pairwise([*comparison.first.tolist(), len(documents)])
        scores = []
        for category, (start, end) in zip(comparison.categories, bounds, strict=True):
            rules, left_sides = self._rules.get(category, ({}, set()))
            stems = sorted(_patterns(documents[start:end], left_sides) & left_sides)
            scores.append(sum(rules.get((*stem, keyword), 0) for stem in stems for keyword in letter))
        return np.array(scores, float)
