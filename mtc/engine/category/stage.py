from collections.abc import Sequence

from mtc.engine.category.model import FittedClasses
from mtc.engine.category.ranking import ClassRanking
from mtc.engine.types import PlanClass
from mtc.text.analysis import Analyzer, Words


class ClassStage:
    def __init__(self, plan: Sequence[PlanClass], analyzer: Analyzer, fitted: FittedClasses | None = None) -> None:
        self._titles = {c.symbol: set(analyzer.lemmas(c.title)) - analyzer.stop_words for c in plan if c.is_final}

    def rank(self, words: Words, neighbours: Sequence[tuple[str, float]]) -> ClassRanking:
        seen = {*words.title, *words.body}
        votes = {symbol: 0.001 * (0.1 + len(title & seen)) for symbol, title in self._titles.items()}
        for symbol, cosine in neighbours:
            votes[symbol] = votes.get(symbol, 0.0) + cosine**2
        total = sum(votes.values()) or 1.0
        return ClassRanking({symbol: vote / total for symbol, vote in votes.items()})
