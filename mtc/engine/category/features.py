"""A document as numbered features: its lemmas, their stems, its word pairs, its subject line and pieces of words."""

from collections.abc import Collection
from functools import lru_cache
from itertools import chain, filterfalse, islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mtc.text.analysis import Words

# A key is a hash with the number of its view in the top three bits.
LEMMA, STEM, PAIR, SUBJECT, PIECE = range(5)
VIEW_SHIFT = 29
_HASH_MASK = (1 << VIEW_SHIFT) - 1

_TITLE_WORDS = 40
_BODY_WORDS = 500
_PAIRED_WORDS = 150
# Words of one family (sprzedaż, sprzedać, sprzedawca) share their first letters.
_STEM_LETTERS = 5
_PIECE_LETTERS = 4
_PIECED_WORDS = 200
_LONGEST_PIECED = 20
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


def features_of(content: Words, *, with_pieces: bool = False) -> Features:
    words = content.title + content.body
    lemmas, stems = word_keys(words)
    in_title = len(content.title)
    weights = np.concatenate([np.full(in_title, _TITLE_WEIGHT), _body_weights(content.body)])
    paired = lemmas[:_PAIRED_WORDS]
    pairs = (paired[:-1] * 1_000_003 + paired[1:]) & _HASH_MASK | PAIR << VIEW_SHIFT
    subject = lemmas[:in_title] | SUBJECT << VIEW_SHIFT
    views = [(lemmas, weights), (stems, weights), (pairs, weights[: len(pairs)]), (subject, weights[:in_title])]
    if with_pieces:
        pieces = list(map(_pieces, words[:_PIECED_WORDS]))
        lengths = np.fromiter(map(len, pieces), np.intp)
        views.append((np.fromiter(chain.from_iterable(pieces), np.int64), weights[:_PIECED_WORDS].repeat(lengths)))
    every, worth = map(np.concatenate, zip(*views, strict=True))
    keys, places = np.unique(every, return_inverse=True)
    counts = np.bincount(places, worth)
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


@lru_cache(maxsize=1 << 13)
def _pieces(lemma: str) -> tuple[int, ...]:
    """Overlapping runs of letters, which join words that share a root but not a prefix."""
    padded = f" {lemma[:_LONGEST_PIECED]} ".encode() if lemma.isalpha() else b""
    runs = (padded[start : start + _PIECE_LETTERS] for start in range(len(padded) - _PIECE_LETTERS + 1))
    return tuple(crc32(run) & _HASH_MASK | PIECE << VIEW_SHIFT for run in runs)


@lru_cache(maxsize=1 << 16)
def _hashes(lemma: str) -> int:
    whole, stem = (crc32(part.encode()) & _HASH_MASK for part in (lemma, lemma.rstrip("aeiouy")[:_STEM_LETTERS]))
    return whole << VIEW_SHIFT | stem
