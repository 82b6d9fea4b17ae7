"""The class stage's answer for one document."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from mtc.engine.category.plan import Tree
from mtc.messages import Message
from mtc.text.spellings import Spellings

_SURE = 0.8
_NEIGHBOURS_SHOWN = 10


class Grounds(NamedTuple):
    """What spoke for a class."""

    lemmas: list[str]
    is_learned: bool
    neighbours: list[str]  # their classes, nearest first


class ClassRanking:
    def __init__(
        self, columns: Mapping[str, int], shares: np.ndarray, tree: Tree, grounds: Callable[[str], Grounds]
    ) -> None:
        self._columns = columns
        self._shares = shares
        self._tree = tree
        self._grounds = grounds

    def probability(self, symbol: str) -> float:
        column = self._columns.get(symbol)
        return 0.0 if column is None else float(self._shares[column])

    def top(self, count: int) -> list[tuple[str, float]]:
        """The likeliest classes, without those that have been retired or divided since documents went into them."""
        symbols = list(self._columns)
        ranked = ((symbols[column], float(self._shares[column])) for column in np.argsort(-self._shares, kind="stable"))
        return list(islice((pair for pair in ranked if self._tree.takes_documents(pair[0])), count))

    def reasons(self, spellings: Spellings) -> list[Message]:
        """Why the first class is first and, if it is in doubt, which branch is not."""
        if not (first := self.top(1)):
            return []
        [(symbol, share)] = first
        reasons = _explain(symbol, self._grounds(symbol), spellings)
        if reasons and share < _SURE:
            reasons += self._sure_branch(symbol)
        return reasons

    def _sure_branch(self, symbol: str) -> list[Message]:
        totals: dict[str, float] = defaultdict(float)
        for member, share in zip(self._columns, self._shares.tolist(), strict=True):
            for branch in self._tree.ancestors(member):
                totals[branch.symbol] += share
        sure = next((branch for branch in self._tree.ancestors(symbol) if totals[branch.symbol] >= _SURE), None)
        if sure is None:
            return []
        return [
            Message(
                "The class is in doubt, but the branch is very likely {branch} ({title})",
                branch=sure.symbol,
                title=sure.title,
            )
        ]


def _explain(symbol: str, grounds: Grounds, spellings: Spellings) -> list[Message]:
    reasons = []
    words = ", ".join(spellings.of(grounds.lemmas))
    if words and grounds.is_learned:
        reasons.append(Message("Words typical of class {symbol}: {words}", symbol=symbol, words=words))
    elif words:
        reasons.append(Message("Words from the description of class {symbol}: {words}", symbol=symbol, words=words))
    nearest = grounds.neighbours[:_NEIGHBOURS_SHOWN]
    if (count := nearest.count(symbol)) > 1:
        reasons.append(
            Message(
                "Of the {total} most similar documents, {count} are in class {symbol}",
                total=len(nearest),
                count=count,
                symbol=symbol,
            )
        )
    elif nearest[:1] == [symbol]:
        reasons.append(Message("The most similar document is in class {symbol}", symbol=symbol))
    return reasons
