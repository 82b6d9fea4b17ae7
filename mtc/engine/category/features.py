"""A document as numbered features: its lemmas, their stems, its word pairs and its subject line."""

from collections.abc import Collection
from functools import lru_cache
from itertools import filterfalse, islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mtc.text.analysis import Words

# A key is a hash with the number of its view in the top two bits.
LEMMA, STEM, PAIR, SUBJECT = range(4)
VIEW_SHIFT = 30
_HASH_MASK = (1 << VIEW_SHIFT) - 1

_TITLE_WORDS = 40
_BODY_WORDS = 500
_PAIRED_WORDS = 150
# Words of one family (sprzedaż, sprzedać, sprzedawca) share their first letters.
_STEM_LETTERS = 5
_TITLE_WEIGHT = 4.0
_LEAST_WEIGHT = 0.3
_HALF_WEIGHT_POSITION = 20
_CLOSINGS = frozenset({"powazanie"})


class Features(NamedTuple):
    keys: np.ndarray  # sorted and distinct
    values: np.ndarray


def content_words(words: Words, stop_words: Collection[str]) -> Words:
    """The words that the class stage reads. The end of a long document adds time and no evidence."""
    return Words(
        list(islice(filterfalse(stop_words.__contains__, words.title), _TITLE_WORDS)),
        list(islice(filterfalse(stop_words.__contains__, words.body), _BODY_WORDS)),
    )


def features_of(content: Words) -> Features:
    lemmas, stems = word_keys(content.title + content.body)
    in_title = len(content.title)
    weights = np.concatenate([np.full(in_title, _TITLE_WEIGHT), _body_weights(content.body)])
    paired = lemmas[:_PAIRED_WORDS]
    pairs = (paired[:-1] * 1_000_003 + paired[1:]) & _HASH_MASK | PAIR << VIEW_SHIFT
    subject = lemmas[:in_title] | SUBJECT << VIEW_SHIFT
    keys, places = np.unique(np.concatenate([lemmas, stems, pairs, subject]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([weights, weights, weights[: len(pairs)], weights[:in_title]]))
    return Features(keys.astype(np.uint32), np.log1p(counts).astype(np.float32))


def word_keys(lemmas: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's key as a lemma and as a stem."""
    both = np.fromiter(map(_hashes, lemmas), np.int64, len(lemmas))
    return both >> VIEW_SHIFT, both & _HASH_MASK | STEM << VIEW_SHIFT


def _body_weights(body: list[str]) -> np.ndarray:
    """A letter says early what it is about, and after "Z poważaniem" come enclosures and legal footers."""
    weights = _LEAST_WEIGHT + 2 / (1 + np.arange(len(body)) / _HALF_WEIGHT_POSITION)
    for closing in _CLOSINGS.intersection(body):
        weights[body.index(closing) :] = _LEAST_WEIGHT
    return weights


@lru_cache(maxsize=1 << 16)
def _hashes(lemma: str) -> int:
    whole, stem = (crc32(part.encode()) & _HASH_MASK for part in (lemma, lemma.rstrip("aeiouy")[:_STEM_LETTERS]))
    return whole << VIEW_SHIFT | stem
