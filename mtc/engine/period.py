"""When an undated document was written, judged by its style, after Ciobanu and others (2013)."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

from mtc.errors import InputError
from mtc.text.analysis import Analyzer
from mtc.text.sentences import split_sentences

# The paper's four kinds of feature, and pairs of words, which hold an era's set phrases.
VIEW_WEIGHTS = {"lengths": 0.03, "stop_words": 0.2, "endings": 0.3, "obsolete": 0.03, "phrases": 1.0}

# Digits are never read: a quoted date or act says when something else happened.
_TOKEN = re.compile(r"[^\W\d_]+|[^\w\s]")
_LONGEST_TEXT = 8_000
_FEWEST_WORDS = 10
_STOP_WORDS = 50
_WIDTHS = (1, 2, 5, 10, 20, 50)
_MOST_PERIODS = 7
_FEWEST_CASES = 5
_FOLDS = 3
_LIKELY = 0.8


class Dated(NamedTuple):
    text: str
    year: int
    # Documents of one case share their wording, so a fair trial keeps them on one side.
    case: str


class Period(NamedTuple):
    first_year: int
    last_year: int
    probability: float


@dataclass(frozen=True)
class Estimate:
    periods: list[Period]

    @property
    def likeliest(self) -> Period:
        return max(self.periods, key=lambda period: period.probability)

    @property
    def range(self) -> Period:
        """The fewest adjoining periods that are likely, together, to hold the date."""
        count = len(self.periods)
        for length in range(1, count + 1):
            runs = (self.periods[start : start + length] for start in range(count - length + 1))
            spans = [Period(run[0].first_year, run[-1].last_year, sum(p.probability for p in run)) for run in runs]
            best = max(spans, key=lambda span: span.probability)
            if best.probability >= _LIKELY:
                break
        return best


class PeriodModel:
    """Periods are ordered, so each linear SVM answers one question: was it written after this boundary?"""

    def __init__(self, history: Sequence[Dated], analyzer: Analyzer) -> None:
        history = [dated for dated in history if can_be_dated(dated.text)]
        self._spans = divide(history)
        self._style = style_features(analyzer, VIEW_WEIGHTS)
        vectors = self._style.fit_transform([dated.text for dated in history])
        periods = np.searchsorted([first for first, _ in self._spans], [dated.year for dated in history], "right") - 1
        # The odds come from what the SVMs' scores proved to be worth on cases that they had not seen.
        folds = list(StratifiedGroupKFold(_FOLDS).split(vectors, periods, [dated.case for dated in history]))
        questions = [periods >= boundary for boundary in range(1, len(self._spans))]
        svm = LinearSVC(dual=True, tol=0.1, random_state=0)
        trials = [cross_val_predict(svm, vectors, later, cv=folds, method="decision_function") for later in questions]
        self._odds = LogisticRegression(max_iter=1000).fit(np.transpose(trials), periods)
        self._judges = [clone(svm).fit(vectors, later) for later in questions]

    def estimate(self, texts: Sequence[str]) -> list[Estimate]:
        vectors = self._style.transform(texts)
        shares = self._odds.predict_proba(np.transpose([judge.decision_function(vectors) for judge in self._judges]))
        return [
            Estimate([Period(*span, share) for span, share in zip(self._spans, row, strict=True)])
            for row in shares.tolist()
        ]


def can_be_dated(text: str) -> bool:
    return len(_words(text)) >= _FEWEST_WORDS


def divide(history: Sequence[Dated]) -> list[tuple[int, int]]:
    """Years, half-decades, decades and so on, as the history is long. A thin period joins its neighbour."""
    years = sorted(dated.year for dated in history)
    # A few misread dates must not widen every period.
    usual = years[len(years) // 100 : len(years) - len(years) // 100]
    width = next((width for width in _WIDTHS if len({year // width for year in usual}) <= _MOST_PERIODS), _WIDTHS[-1])
    starts: list[int] = []
    cases: set[str] = set()
    gathered: list[int] = []
    for start in sorted({year // width * width for year in years}):
        gathered.append(start)
        cases |= {dated.case for dated in history if start <= dated.year < start + width}
        if len(cases) >= max(_FEWEST_CASES, len(history) // 100):
            starts.append(gathered[0])
            cases, gathered = set(), []
    if len(starts) < 2:
        raise InputError(
            "The office's history is too short to date anything: it needs {count} cases in each of two periods.",
            count=_FEWEST_CASES,
        )
    return [(first, following - 1) for first, following in pairwise([years[0], *starts[1:], years[-1] + 1])]


def style_features(analyzer: Analyzer, views: Mapping[str, float]) -> FeatureUnion:
    is_obsolete = cache(lambda word: bool((entry := analyzer.entry(word)) and entry.is_obsolete))

    def obsolete_share(text: str) -> list[float]:
        return [float(np.mean(list(map(is_obsolete, _words(text))) or [False]))]

    known = {
        "lengths": _standardised(_lengths),
        "stop_words": TfidfVectorizer(analyzer=_words, max_features=_STOP_WORDS, use_idf=False),
        "endings": TfidfVectorizer(analyzer=_endings, sublinear_tf=True),
        "obsolete": _standardised(obsolete_share),
        "phrases": TfidfVectorizer(analyzer=_phrases, binary=True, max_features=200_000),
    }
    return FeatureUnion([(name, known[name]) for name in views], transformer_weights=dict(views))


def _standardised(measure: Callable[[str], list[float]]) -> Pipeline:
    return make_pipeline(FunctionTransformer(lambda texts: np.array(list(map(measure, texts)))), StandardScaler())


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text[:_LONGEST_TEXT].lower())


def _words(text: str) -> list[str]:
    return list(filter(str.isalpha, _tokens(text)))


def _phrases(text: str) -> list[str]:
    tokens = _tokens(text)
    return [*tokens, *map(" ".join, pairwise(tokens))]


def _endings(text: str) -> list[str]:
    return [word[-length:] for word in _words(text) for length in (1, 2, 3)]


def _lengths(text: str) -> list[float]:
    """Letters in a word, and the logarithm of words in a sentence, which a table or a list can make huge."""
    words = _words(text)
    sentences = split_sentences(re.sub(r"\d", "", text[:_LONGEST_TEXT]))
    return [sum(map(len, words)) / max(1, len(words)), float(np.log1p(len(words) / max(1, len(sentences))))]
