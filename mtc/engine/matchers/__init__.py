"""The published ways of matching a letter to a case. Each can run alone, or feed the combiner."""

from collections.abc import Mapping

from mtc.engine.arrays import Array
from mtc.engine.matchers.base import Matcher
from mtc.engine.matchers.fuzzy import Fuzzy
from mtc.engine.matchers.hmm import KeywordHmm, TopicHmm
from mtc.engine.matchers.knn import KnnAverage, KnnLast
from mtc.engine.matchers.ngram import Ngram
from mtc.engine.matchers.quantified import Quantified
from mtc.engine.matchers.sequences import Sequences
from mtc.engine.matchers.svm_pair import SvmPair

MATCHERS: dict[str, type[Matcher]] = {
    "knn-last": KnnLast,
    "knn-avg": KnnAverage,
    "quantified": Quantified,
    "fuzzy": Fuzzy,
    "svm-pair": SvmPair,
    "hmm": KeywordHmm,
    "hmm-lda": TopicHmm,
    "sequences": Sequences,
    "ngram": Ngram,
}


def make_matcher(method: str, learned: Mapping[str, Array]) -> Matcher:
    """`method` is a name, or a name and a variant, such as `fuzzy:goguen`."""
    name, _, variant = method.partition(":")
    return MATCHERS[name](variant, learned)
