"""Weighs the linear model, the nearest documents, the plan's wording and its tree into one ranking."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mtc.engine.arrays import softmax
from mtc.engine.category.features import Features, content_words, features_of, word_keys
from mtc.engine.category.model import FittedClasses
from mtc.engine.category.plan import TitleMatcher, Tree
from mtc.engine.category.ranking import ClassRanking, Grounds
from mtc.engine.types import PlanClass
from mtc.text.analysis import Analyzer, Words

# How much is known of a class: the model has learned it, it has only neighbours, or it has only its description.
_LEARNED, _NEIGHBOURING, _DESCRIBED = range(3)

# Log-odds for each kind of class, fitted on histories of many sizes that cover only part of their plan.
_BLEND = np.array(
    [
        # constant, model, lead, size, vote, nearest, title
        [0.0, 1.75, 5.2, -0.6, 0.25, 2.0, 0.2],
        [-1.9, 0.0, 0.0, 0.0, 1.6, 0.0, 0.6],
        [2.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.9],
    ]
)
_KINSHIP = np.array([0.1, 0.2, 0.2])
# The odds of a class not used so far fall with this power of the number of documents learned.
_NOVELTY_DECAY = 0.15
# A model's lead counts by the logarithm of its documents, in units of this many.
_FEW_DOCUMENTS = 10
# Squared cosines that add up to less than this are chance, and win no vote.
_ABSTENTION = 0.02
_SMALL_SHARE = 0.02
_SHARED_LEVELS = 2
_TELLING_WORDS = 4


class ClassStage:
    def __init__(self, plan: Sequence[PlanClass], analyzer: Analyzer, fitted: FittedClasses | None = None) -> None:
        self._analyzer = analyzer
        self._fitted = fitted
        self._tree = Tree(plan)
        learned = fitted.symbols.tolist() if fitted else []
        self._learned = len(learned)
        self._novelty = (1 + (fitted.sizes.sum() if fitted else 0)) ** -_NOVELTY_DECAY
        symbols = list(dict.fromkeys([*learned, *(entry.symbol for entry in plan if entry.is_final)]))
        self._columns = {symbol: column for column, symbol in enumerate(symbols)}
        self._titles = TitleMatcher(symbols, self._tree, analyzer)
        self._branches = [self._tree.groups(symbols, level) for level in range(_SHARED_LEVELS)]

    def rank(self, words: Words, neighbours: Sequence[tuple[str, float]]) -> ClassRanking:
        """`neighbours` holds the class and the cosine of the nearest filed documents, nearest first."""
        content = content_words(words, self._analyzer.stop_words)
        features = features_of(content, with_pieces=bool(self._fitted and self._fitted.reads_pieces))
        columns = self._columns
        if unplanned := dict.fromkeys(symbol for symbol, _ in neighbours if symbol not in columns):
            columns = columns | {symbol: column for column, symbol in enumerate(unplanned, len(columns))}

        kinds, evidence = self._evidence(features, neighbours, columns)
        odds = (evidence * _BLEND[kinds]).sum(axis=1)
        undocumented = kinds == _DESCRIBED
        odds[undocumented] += np.log(self._novelty / max(1, undocumented.sum()))
        # Descriptions already include their branches, so only what documents say is passed along the tree.
        odds += _KINSHIP[kinds] * self._kinship(softmax(odds) * ~undocumented)
        return ClassRanking(columns, softmax(odds), self._tree, partial(self._grounds, content, features, neighbours))

    def _evidence(
        self, features: Features, neighbours: Sequence[tuple[str, float]], columns: dict[str, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The kind of each class, and a row of what speaks for it."""
        evidence = np.zeros((len(columns), _BLEND.shape[1]))
        constant, model, lead, size, vote, nearest, title = evidence.T
        constant += 1
        if self._fitted:
            scores, sizes = self._fitted.scores(features), self._fitted.sizes
            model[: self._learned] = scores
            # With few examples a class, new documents score closer together than the examples did. With few in all,
            # a lead means little: the machines have seen nothing of what else may come.
            trust = np.log1p(sizes.sum() / _FEW_DOCUMENTS) / np.sqrt(sizes.mean())
            lead[: self._learned] = trust * (scores - scores.mean())
            # A machine with many members scores a stranger higher than one with few does.
            size[: self._learned] = np.log(sizes / sizes.mean())
        for symbol, cosine in neighbours:
            vote[columns[symbol]] += cosine * cosine
            nearest[columns[symbol]] = max(nearest[columns[symbol]], cosine**0.5)
        vote[:] = np.log1p(vote / (vote.sum() + _ABSTENTION) / _SMALL_SHARE)
        # The larger the plan, the more it means to be the title that fits.
        title[: len(self._columns)] = np.sqrt(self._titles.scores(features)) * np.log(len(columns) or 1) ** 1.5

        kinds = np.where(nearest > 0, _NEIGHBOURING, _DESCRIBED)
        kinds[: self._learned] = _LEARNED
        return kinds, evidence

    def _kinship(self, shares: np.ndarray) -> np.ndarray:
        """How much of the probability has gone to each class's siblings and cousins."""
        planned = shares[: len(self._columns)]
        kin = np.zeros(len(shares))
        for branch in self._branches:
            kin[: len(planned)] += np.bincount(branch, planned)[branch] - planned
        return np.log1p(kin / _SMALL_SHARE)

    def _grounds(
        self, content: Words, features: Features, neighbours: Sequence[tuple[str, float]], symbol: str
    ) -> Grounds:
        column = self._columns.get(symbol)
        by_key: dict[int, float] = {}
        is_learned = column is not None and column < self._learned
        if column is not None:
            source = self._fitted if self._fitted and is_learned else self._titles
            by_key = source.contributions(features, column)
        return Grounds(self._telling_words(content, by_key), is_learned, [name for name, _ in neighbours])

    def _telling_words(self, content: Words, by_key: dict[int, float]) -> list[str]:
        lemmas = [lemma for lemma in dict.fromkeys(content.title + content.body) if lemma.isalpha() and len(lemma) > 2]
        wholes, stems = (keys.tolist() for keys in word_keys(lemmas))
        # One word speaks for each stem: the one that counts most.
        best: dict[int, tuple[float, str]] = {}
        for lemma, whole, stem in zip(lemmas, wholes, stems, strict=True):
            best[stem] = max(best.get(stem, (0, "")), (by_key.get(whole, 0) + by_key.get(stem, 0), lemma))
        ranked = sorted(best.values(), reverse=True)[:_TELLING_WORDS]
        return [lemma for weight, lemma in ranked if weight > ranked[0][0] / 4]
