"""Documents to weighted vectors, under a pipeline's settings."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from mtc.errors import InputError
from mtc.evaluation.categories.pipeline import Pipeline, TermKind
from mtc.text.analysis import Analyzer, word_forms
from mtc.text.corpus import CorpusLine
from mtc.text.folding import fold
from mtc.text.sentences import importance, split_sentences
from mtc.text.weighting import Weighting, chi_square

# The terms of each sentence. The title comes first, even if it is empty.
Sentences = list[list[str]]

_PARTS_OF_SPEECH = {"nouns": ("noun",), "nouns-verbs": ("noun", "verb")}


def read_terms(lines: Iterable[CorpusLine], analyzer: Analyzer, kind: TermKind, stoplist: bool) -> list[Sentences]:
    if kind in _PARTS_OF_SPEECH and not analyzer.has_dictionary:
        raise InputError("Parts of speech are known only for Polish, and only where Morfeusz is installed.")

    @cache
    def terms_of(form: str) -> list[str]:
        if stoplist and analyzer.stop_words.issuperset(analyzer.lemmas(form)):
            return []
        if kind not in _PARTS_OF_SPEECH:
            return [form] if kind == "forms" else analyzer.lemmas(form)
        entry = analyzer.entry(form)
        return [fold(entry.lemma)] if entry and entry.part_of_speech in _PARTS_OF_SPEECH[kind] else []

    texts = ([line.title or "", *split_sentences(line.text)] for line in lines)
    return [[list(chain.from_iterable(map(terms_of, word_forms(part)))) for part in parts] for parts in texts]


def vectorise(
    pipeline: Pipeline, train: Sequence[Sentences], labels: np.ndarray, test: Sequence[Sentences]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Whatever is learned (terms, idf, chi-square) is learned from the training documents."""
    if pipeline.ngrams > 1:
        train, test = ([_with_ngrams(document, pipeline.ngrams) for document in part] for part in (train, test))
    vocabulary = DictVectorizer()
    counted = [Counter(chain.from_iterable(document)) for document in train]
    if not any(counted):
        raise InputError("The training documents have no words.")
    counts = _narrow(vocabulary.fit_transform(counted))
    significance = chi_square(counts, labels)
    kept = np.arange(counts.shape[1])
    for limit, merit in (pipeline.top, counts.sum(axis=0)), (pipeline.chi2, significance):
        kept = kept[np.argsort(-merit[kept], kind="stable")[:limit]]
    kept.sort()

    idf = Weighting(pipeline.weights, counts).idf
    term_weights = dict(zip(vocabulary.feature_names_, (idf * significance).tolist(), strict=True))

    def frequencies(documents: Sequence[Sentences]) -> sparse.csr_array:
        weighted = (_frequencies(document, pipeline, lambda term: term_weights.get(term, 0)) for document in documents)
        return _narrow(vocabulary.transform(weighted)[:, kept])

    learned = frequencies(train)
    weighting = Weighting(pipeline.weights, learned)
    return weighting.weigh(learned), weighting.weigh(frequencies(test))


def cohesion(vectors: sparse.csr_array, labels: np.ndarray) -> tuple[float, float]:
    """Within classes: a document's mean likeness to its class's centroid. Between: a centroid's to the overall one."""
    vectors = normalize(vectors)
    overall = vectors.mean(axis=0)
    within = between = 0.0
    for label in np.unique(labels):
        members = vectors[labels == label]
        centroid, share = members.mean(axis=0), members.shape[0] / len(labels)
        within += share * centroid @ centroid
        between += share * centroid @ overall
    return float(within), float(between)


def _frequencies(document: Sentences, pipeline: Pipeline, term_weight: Callable[[str], float]) -> dict[str, float]:
    """Each occurrence counts for as much as its sentence."""
    if not (pipeline.k1 or pipeline.k2):
        return dict(Counter(chain.from_iterable(document)))
    frequencies: dict[str, float] = {}
    scores = importance(document[0], document, term_weight, pipeline.k1, pipeline.k2)
    for sentence, score in zip(document, scores, strict=True):
        for term in sentence:
            frequencies[term] = frequencies.get(term, 0) + score
    return frequencies


def _with_ngrams(document: Sentences, longest: int) -> Sentences:
    lengths = range(1, longest + 1)
    return [
        [" ".join(terms[start : start + length]) for length in lengths for start in range(len(terms) - length + 1)]
        for terms in document
    ]


def _narrow(matrix: sparse.csr_matrix) -> sparse.csr_array:
    """Several of scikit-learn's solvers take only 32-bit indexes."""
    parts = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=matrix.shape)
