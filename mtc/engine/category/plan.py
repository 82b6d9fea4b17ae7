"""What the filing plan itself says: its tree, and which titles and notes a document echoes."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mtc.engine.category.features import PAIR, VIEW_SHIFT, Features, content_words, features_of, word_keys
from mtc.engine.category.table import WeightTable, find_keys
from mtc.engine.types import PlanClass
from mtc.text.analysis import Analyzer, Words
from mtc.text.stop_words import FORMULA_WORDS

_NOTES_WEIGHT = 0.4
_ANCESTOR_WEIGHTS = (0.2, 0.1)
_VIEW_WEIGHTS = np.array([1.0, 0.8, 0.3])
_FORMULA_WEIGHT = 0.25


class Tree:
    def __init__(self, plan: Sequence[PlanClass]) -> None:
        self.classes = {entry.symbol: entry for entry in plan}
        self._ancestors = {symbol: self._climb(symbol) for symbol in self.classes}

    def takes_documents(self, symbol: str) -> bool:
        return symbol not in self.classes or self.classes[symbol].is_final

    def ancestors(self, symbol: str) -> list[PlanClass]:
        """The branches that a class is in, narrowest first."""
        return self._ancestors.get(symbol, [])

    def groups(self, symbols: Sequence[str], level: int) -> np.ndarray:
        """Numbers that are equal for classes with the same parent (level 0), grandparent (level 1) and so on."""
        numbers: dict[tuple[str, bool], int] = {}
        above = [self.ancestors(symbol)[level:] for symbol in symbols]
        names = [(up[0].symbol, True) if up else (symbol, False) for symbol, up in zip(symbols, above, strict=True)]
        return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)

    def _climb(self, symbol: str) -> list[PlanClass]:
        found: list[PlanClass] = []
        entry = self.classes.get(symbol)
        while entry and (entry := self.classes.get(entry.parent or "")) and entry not in found:
            found.append(entry)
        return found


class TitleMatcher:
    """Scores classes by their own descriptions, so that one with no documents can be suggested."""

    def __init__(self, symbols: Sequence[str], tree: Tree, analyzer: Analyzer) -> None:
        self._width = len(symbols)
        profiles = [_profile(symbol, tree, analyzer) for symbol in symbols]
        spread: Counter[int] = Counter()
        for profile in profiles:
            spread.update(profile)
        keys = np.array(sorted(spread), np.uint32)
        formulas = np.concatenate(word_keys(analyzer.lemmas(FORMULA_WORDS[analyzer.language])))
        self._rarity = np.log1p(len(symbols) / (1 + np.array([spread[key] for key in keys.tolist()])))
        self._rarity *= _VIEW_WEIGHTS[keys >> VIEW_SHIFT] * np.where(np.isin(keys, formulas), _FORMULA_WEIGHT, 1)

        rows = keys.searchsorted(np.array([key for profile in profiles for key in profile], np.uint32))
        columns = np.array([column for column, profile in enumerate(profiles) for _ in profile], np.int32)
        places = np.array([weight for profile in profiles for weight in profile.values()])
        weights = places * self._rarity[rows]
        in_title = weights * ((places == 1) & (keys[rows] >> VIEW_SHIFT < PAIR))
        lengths = np.sqrt(np.bincount(columns, weights**2))
        self._profiles = WeightTable.of(keys, rows, columns, weights / lengths[columns])
        self._titles = WeightTable.of(keys, rows, columns, in_title / (np.bincount(columns, in_title) + 1e-9)[columns])

    def scores(self, features: Features) -> np.ndarray:
        """From 0 to 1: the cosine to each description, halved for a class none of whose title occurs."""
        found, rows = find_keys(self._profiles.keys, features.keys)
        values = features.values[found]
        query = values * np.sqrt(self._rarity[rows])
        cosines = self._profiles.scores(rows, query / (np.linalg.norm(query) or 1), self._width)
        covered = self._titles.scores(rows, np.minimum(values, 1), self._width)
        return np.asarray(cosines * (1 + covered) / 2)

    def contributions(self, features: Features, column: int) -> dict[int, float]:
        found, rows = find_keys(self._profiles.keys, features.keys)
        return self._profiles.contributions(rows, features.values[found], column)


def _profile(symbol: str, tree: Tree, analyzer: Analyzer) -> dict[int, float]:
    """The features of a class's description, each with the weight of the best place where it occurs."""
    entry = tree.classes.get(symbol)
    if entry is None:
        return {}
    branches = [
        (branch.title, weight) for branch, weight in zip(tree.ancestors(symbol), _ANCESTOR_WEIGHTS, strict=False)
    ]
    profile: dict[int, float] = {}
    for text, weight in [*reversed(branches), (entry.notes, _NOTES_WEIGHT), (entry.title, 1.0)]:
        profile |= dict.fromkeys(_keys_of(text, analyzer), weight)
    return profile


@lru_cache(maxsize=4096)
def _keys_of(text: str, analyzer: Analyzer) -> tuple[int, ...]:
    content = content_words(analyzer.words(None, text), analyzer.stop_words)
    # Numbers in notes point to other classes or count years.
    return tuple(features_of(Words([], [lemma for lemma in content.body if lemma.isalpha()])).keys.tolist())
