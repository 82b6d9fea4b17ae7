"""The letter's probability under a smoothed bigram language model of the case."""

import numpy as np

from mtc.engine.arrays import Array, ratio, run_sums
from mtc.engine.comparison import Comparison
from mtc.engine.features import Features
from mtc.engine.matchers.base import Matcher
from mtc.engine.terms import View

# Dirichlet smoothing: how many observations the lower-order model counts for.
_UNIGRAM_PRIOR, _BIGRAM_PRIOR = 1000, 20


class Ngram(Matcher):
    def score(self, comparison: Comparison, features: Features) -> Array:
        query, store = comparison.query, comparison.index.terms
        words, pairs = query.span(View.WORDS), query.span(View.PAIRS)
        place = {word: place for place, word in enumerate(query.terms.texts[words])}
        bigrams = np.array([[place[word] for word in pair.split(" ")] for pair in query.terms.texts[pairs]], np.int64)
        counts = comparison.membership @ comparison.counts
        lengths = run_sums(store.words(comparison.rows)[1].astype(np.int64), store.sizes[comparison.rows, View.WORDS])
        background = (query.frequency[words] + 0.5) / (store.sizes[:, View.WORDS].sum() + 1)
        return log_likelihood_ratio(
            bigrams.reshape(-1, 2),
            query.terms.counts[pairs],
            counts[:, words],
            counts[:, pairs],
            comparison.membership @ lengths,
            background,
        )


def log_likelihood_ratio(
    bigrams: Array, repeats: Array, word_counts: Array, bigram_counts: Array, lengths: Array, background: Array
) -> Array:
    """Per word, against the office's own unigram model, so that one threshold suits letters of any length.

    `bigrams` are the letter's, as pairs of places in `background`; the counts and lengths have a row for each case.
    """
    before, word = bigrams.T
    unigram = (word_counts + _UNIGRAM_PRIOR * background) / (lengths[:, None] + _UNIGRAM_PRIOR)
    bigram = (bigram_counts + _BIGRAM_PRIOR * unigram[:, word]) / (word_counts[:, before] + _BIGRAM_PRIOR)
    return ratio(np.log(bigram / background[word]) @ repeats, float(repeats.sum()))
