"""A hidden Markov model for each class, over documents' keywords or their LDA topics.

A case enters the score only through the state that its documents lead to, so this knows a case's stage, not its
identity.
"""

import logging
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from mtc.engine.arrays import Array, Arrays, nest, unnest
from mtc.engine.comparison import Comparison
from mtc.engine.examples import Example
from mtc.engine.features import Features
from mtc.engine.index import Index
from mtc.engine.matchers.base import Matcher, class_slots
from mtc.engine.matchers.keywords import keywords_of_query, keywords_of_rows
from mtc.engine.projection import Projection, common_terms
from mtc.engine.query import Query
from mtc.engine.terms import View

_STATES = 4
_SAMPLE = 5_000
_FEWEST_POOLED, _FEWEST_FOR_A_CLASS, _MOST_CASES, _MOST_CLASSES = 3, 30, 150, 12
_LONGEST_CASE = 30
# Older documents hardly move the state.
_REMEMBERED = 4
_TOPICS, _TOPIC_TERMS, _TOPIC_SAMPLE = 12, 1_000, 600
_KEYWORD_SYMBOLS = 200


def next_symbol_probability(start: Array, transition: Array, emission: Array, seen: Array, symbol: int) -> Array:
    """P(symbol | sequence) for several sequences at once, each with its own model. -1 pads `seen` on the left."""
    state, sequences = start, np.arange(len(seen))
    for symbols in seen.T:
        weighted = state * emission[sequences, :, symbols]
        moved = np.einsum("si,sij->sj", weighted / weighted.sum(axis=1, keepdims=True), transition)
        state = np.where(symbols[:, None] >= 0, moved, state)
    probabilities: Array = (state * emission[:, :, symbol]).sum(axis=1)
    return probabilities


class _Hmm(Matcher):
    is_two_stage = True

    @abstractmethod
    def _learn_alphabet(self, index: Index, rows: Array) -> Arrays:
        """Includes "size". Empty when the documents give no alphabet."""

    @abstractmethod
    def _symbols(self, index: Index, rows: Array) -> Array: ...

    @abstractmethod
    def _symbol(self, query: Query) -> int: ...

    @cached_property
    def _alphabet(self) -> Mapping[str, Array]:
        return unnest("alphabet", self.learned)

    @cached_property
    def _slots(self) -> dict[str, int]:
        return class_slots(self.learned)

    def learn(self, index: Index, examples: Sequence[Example]) -> Arrays:
        rows = index.newest(_SAMPLE)
        recent = dict.fromkeys(case for row in rows for case in index.placements[row].cases)
        cases = [case for case in recent if len(index.members[case]) > 1]
        if len(cases) < _FEWEST_POOLED or not (alphabet := self._learn_alphabet(index, np.array(rows))):
            return {}
        by_class = defaultdict(list)
        for case in cases:
            by_class[index.cases[case].category].append(case)
        largest = sorted(by_class, key=lambda name: -len(by_class[name]))[:_MOST_CLASSES]
        classes = [name for name in largest if len(by_class[name]) >= _FEWEST_FOR_A_CLASS]

        reader = type(self)(self.variant, nest("alphabet", alphabet))
        models = []
        for group in [cases, *(by_class[name] for name in classes)]:
            sequences = [index.members[case][:_LONGEST_CASE] for case in group[:_MOST_CASES]]
            symbols = reader._symbols(index, np.concatenate(sequences))
            models.append(_baum_welch(symbols, [len(rows) for rows in sequences], int(alphabet["size"])))
        stacked = {name: np.array([model[name] for model in models]) for name in models[0]}
        return {**reader.learned, **stacked, "classes": np.array(classes, str)}

    def score(self, comparison: Comparison, features: Features) -> Array:
        """log P(letter | case), less the log-probability of such a letter anywhere in the class."""
        if not self.learned:
            return np.zeros(len(comparison.cases))
        documents = comparison.last[:, None] + np.arange(1 - _REMEMBERED, 1)
        present = documents >= comparison.first[:, None]
        seen = np.full(documents.shape, -1)
        seen[present] = self._symbols(comparison.index, comparison.rows[documents[present]])
        slots = [self._slots.get(name, 0) for name in comparison.categories]
        start, transition, emission, usual = (
            self.learned[name][slots] for name in ("start", "transition", "emission", "usual")
        )
        symbol = self._symbol(comparison.query)
        lift: Array = np.log(next_symbol_probability(start, transition, emission, seen, symbol) / usual[:, symbol])
        return lift


class KeywordHmm(_Hmm):
    """A document's symbol is its heaviest keyword among the commonest keywords, or 0."""

    def _learn_alphabet(self, index: Index, rows: Array) -> Arrays:
        keywords, _ = keywords_of_rows(index, rows)
        terms, counts = np.unique(keywords[keywords > 0], return_counts=True)
        common = terms[np.argsort(-counts, kind="stable")[:_KEYWORD_SYMBOLS]]
        return {"terms": common, "size": np.array(len(common) + 1)}

    def _symbols(self, index: Index, rows: Array) -> Array:
        return np.array([self._first_known(keywords) for keywords in keywords_of_rows(index, rows)[0]], np.int64)

    def _symbol(self, query: Query) -> int:
        return self._first_known(keywords_of_query(query)[1])

    @cached_property
    def _symbol_of(self) -> dict[int, int]:
        return {term: symbol for symbol, term in enumerate(self._alphabet["terms"].tolist(), 1)}

    def _first_known(self, keywords: Array) -> int:
        return next((self._symbol_of[term] for term in keywords.tolist() if term in self._symbol_of), 0)


class TopicHmm(_Hmm):
    """A document's symbol is its dominant topic. Gensim's inference is random, so words vote by P(topic | word)."""

    def _learn_alphabet(self, index: Index, rows: Array) -> Arrays:
        from gensim.matutils import Sparse2Corpus
        from gensim.models import LdaModel

        sample = rows[:: len(rows) // _TOPIC_SAMPLE + 1]
        terms, counts = common_terms(index, sample, (View.WORDS,), _TOPIC_TERMS)
        if not len(terms):
            return {}
        logging.getLogger("gensim").setLevel(logging.ERROR)
        topics = LdaModel(
            list(Sparse2Corpus(counts, documents_columns=False)),
            num_topics=_TOPICS,
            id2word=dict(enumerate(map(str, terms))),
            chunksize=100,
            passes=2,
            iterations=20,
            eval_every=None,
            random_state=0,
        ).get_topics()
        votes = (topics / topics.sum(axis=0)).T
        return {**Projection.arrays(terms, np.ones(len(terms)), votes), "size": np.array(_TOPICS)}

    @cached_property
    def _topics(self) -> Projection:
        return Projection(self._alphabet)

    def _symbols(self, index: Index, rows: Array) -> Array:
        dominant: Array = self._topics.of_rows(index, rows).argmax(axis=1)
        return dominant

    def _symbol(self, query: Query) -> int:
        return int(self._topics.of_query(query).argmax())


def _baum_welch(symbols: Array, lengths: list[int], alphabet_size: int) -> Arrays:
    from hmmlearn.hmm import CategoricalHMM

    # With priors it maximises the posterior, and would warn whenever the likelihood dips.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    # Priors above 1 and a fixed alphabet keep a symbol that was never seen from scoring minus infinity.
    model = CategoricalHMM(
        _STATES,
        startprob_prior=1.1,
        transmat_prior=1.1,
        emissionprob_prior=1.1,
        n_features=alphabet_size,
        n_iter=10,
        random_state=0,
        implementation="scaling",
    ).fit(symbols[:, None], lengths)
    usual = (np.bincount(symbols, minlength=alphabet_size) + 0.4) / (len(symbols) + 0.4 * alphabet_size)
    return {"start": model.startprob_, "transition": model.transmat_, "emission": model.emissionprob_, "usual": usual}
