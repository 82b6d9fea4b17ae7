"""Gathers the evidence on a letter: its classes, its shortlist of cases, and every feature of each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mtc.engine.arrays import Array, unnest
from mtc.engine.category import ClassRanking, ClassStage, FittedClasses
from mtc.engine.comparison import Comparison
from mtc.engine.examples import Example, Table
from mtc.engine.features import lead_over_rivals, plain_features
from mtc.engine.index import Index
from mtc.engine.matchers import make_matcher
from mtc.engine.options import EngineOptions
from mtc.engine.query import Query
from mtc.engine.shortlist import shortlist
from mtc.engine.stages import Stages
from mtc.engine.terms import Terms, extract_terms
from mtc.engine.types import Decision, Letter, PlanClass
from mtc.text.analysis import analyzer_for


@dataclass(frozen=True)
class Assessment:
    comparison: Comparison
    classes: ClassRanking
    table: Table

    def example(self, decision: Decision) -> Example:
        """Call it before the decision joins the index."""
        comparison = self.comparison
        is_right = np.array([case in decision.cases for case in comparison.cases], bool)
        is_new = not any(case in comparison.index.members for case in decision.cases)
        return Example(self.table, comparison.categories, is_right, is_new)


class Assessor:
    def __init__(
        self, options: EngineOptions, index: Index, plan: Sequence[PlanClass], learned: Mapping[str, Array]
    ) -> None:
        self.options, self.index, self.plan, self.learned = options, index, plan, learned
        self.analyzer = analyzer_for(options.language)
        classes = unnest("classes", learned)
        self._classes = ClassStage(plan, self.analyzer, FittedClasses.from_arrays(classes) if classes else None)
        self._stages = Stages(unnest("stages", learned))
        self.matchers = {name: make_matcher(name, unnest(name, learned)) for name in options.matchers}
        self._last_table: Table | None = None

    def terms(self, letter: Letter) -> Terms:
        return extract_terms(letter, self.analyzer)

    def assess(self, terms: Terms, units: Collection[str] | None = None) -> Assessment:
        query = Query(self.index, terms)
        comparison = Comparison(self.index, query, shortlist(self.index, query, units))
        classes = self._classes.rank(terms.words, comparison.neighbours)
        features = plain_features(comparison, classes) | self._stages.features(comparison)
        for name, matcher in self.matchers.items():
            scores = matcher.score(comparison, features)
            features |= {f"matcher.{name}.score": scores, f"matcher.{name}.lead": lead_over_rivals(scores)}
        self._last_table = Table.of(features, len(comparison.cases), self._last_table)
        return Assessment(comparison, classes, self._last_table)
