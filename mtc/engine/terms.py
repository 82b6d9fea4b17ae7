"""A letter as the index sees it: counts of hashed terms, in several views."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum, auto
from itertools import chain, pairwise
from zlib import crc32

import numpy as np

from mtc.engine.arrays import Array
from mtc.engine.types import Letter
from mtc.text.analysis import Analyzer, Words, analyzer_for
from mtc.text.dates import find_dates
from mtc.text.folding import fold
from mtc.text.references import Reference, find_references

# What a letter is about is plain by its seventh page; a reference may stand in an attachment.
WORDS_LIMIT = 20_000
_REFERENCES_LIMIT = 200_000
_LEAD_WORDS = 60
_FIRST_LINE_WORDS = 20
# As written: capitalised words inside a sentence, abbreviations and hyphenated compounds.
_NAME = re.compile(r"[A-ZĄĆĘŁŃÓŚŹŻ](?<![.!?] .)(?<!\w.)[\w-]+|\b\w++-[\w-]+")
# Nearly every letter brings new pairs of words. Sharing this many keys bounds the vocabulary and costs little.
_PAIR_KEYS = 1 << 23


class View(IntEnum):
    WORDS = 0
    PAIRS = auto()
    TITLE = auto()
    LEAD = auto()
    NAMES = auto()
    NUMBERS = auto()
    DATES = auto()
    SIGN = auto()
    NUMBER = auto()
    THREAD = auto()
    LAND_REGISTER = auto()
    PARCEL = auto()
    FLAT = auto()
    ADDRESS = auto()
    NIP = auto()
    SENDER = auto()


TEXT_VIEWS = (View.WORDS, View.PAIRS, View.TITLE, View.LEAD, View.NAMES, View.NUMBERS, View.DATES)
# These name one matter, so they can bring even a closed case back.
EXACT_VIEWS = (View.SIGN, View.NUMBER, View.THREAD, View.LAND_REGISTER)
REFERENCE_VIEWS = (*EXACT_VIEWS, View.PARCEL, View.FLAT, View.ADDRESS, View.NIP)

_VIEW_OF_KIND = {
    "sign": View.SIGN,
    "other_sign": View.SIGN,
    "thread": View.THREAD,
    "land_register": View.LAND_REGISTER,
    "parcel": View.PARCEL,
    "flat": View.FLAT,
    "address": View.ADDRESS,
    "nip": View.NIP,
}


def view_of(reference: Reference) -> View:
    """Tender, court, invoice and other numbers are each too rare to learn about separately."""
    return _VIEW_OF_KIND.get(reference.kind, View.NUMBER)


@dataclass(frozen=True)
class Terms:
    """The views' distinct terms laid end to end, each view in order of first use."""

    letter: Letter
    words: Words
    references: list[Reference]
    days: list[date]
    texts: list[str]
    keys: Array
    counts: Array
    sizes: Array


def extract_terms(letter: Letter, analyzer: Analyzer) -> Terms:
    text = letter.text[:WORDS_LIMIT]
    words = analyzer.words(letter.title, text)
    running = words.title + words.body
    stop_words = analyzer.stop_words
    title = words.title or analyzer.lemmas(text.lstrip().partition("\n")[0][:300])[:_FIRST_LINE_WORDS]
    references = _references(letter)
    days = [found.date for found in find_dates(f"{letter.title or ''}\n{text}")]

    views: list[list[str]] = [[] for _ in View]
    views[View.WORDS] = content = [word for word in running if word not in stop_words]
    views[View.PAIRS] = _pairs(content)
    views[View.NAMES] = _NAME.findall(text)
    views[View.TITLE] = _with_pairs([word for word in title if word not in stop_words])
    views[View.LEAD] = _with_pairs([word for word in words.body[:_LEAD_WORDS] if word not in stop_words])
    views[View.NUMBERS] = list(_numbers_in_context(running))
    views[View.DATES] = [day.isoformat() for day in days]
    for reference in references:
        views[view_of(reference)].append(reference.key)
    if letter.sender:
        views[View.SENDER] = [" ".join(fold(letter.sender).split())]

    counted = [Counter(terms) for terms in views]
    return Terms(
        letter,
        words,
        references,
        days,
        texts=list(chain.from_iterable(counted)),
        keys=_keys(counted),
        counts=np.fromiter(chain.from_iterable(map(dict.values, counted)), np.int64).clip(max=255).astype(np.uint8),
        sizes=np.array([len(terms) for terms in counted], np.int32),
    )


def extract_all(language: str, letters: Iterable[Letter]) -> list[Terms]:
    return [extract_terms(letter, analyzer_for(language)) for letter in letters]


def _references(letter: Letter) -> list[Reference]:
    """Those from outside the text have an empty span."""
    outside = find_references(letter.title or "")
    given = [Reference(kind, value, 0, 0) for kind, _, value in (item.partition(":") for item in letter.references)]
    return [
        *find_references(letter.text[:_REFERENCES_LIMIT]),
        *(Reference(found.kind, found.value, 0, 0) for found in outside),
        *given,
    ]


def _keys(views: list[Counter[str]]) -> Array:
    """Checksums, which are the same in every process, times an odd number for each view.

    Seeding by the view will not do: a seed only flips bits of the text, so one view's 2021 would be another's 2024.
    """
    keys = [
        np.fromiter(map(crc32, map(str.encode, terms)), np.uint32, len(terms)) * np.uint32(2 * view + 1)
        for view, terms in enumerate(views)
    ]
    keys[View.PAIRS] %= _PAIR_KEYS
    return np.concatenate(keys)


def _pairs(words: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(words)))


def _with_pairs(words: list[str]) -> list[str]:
    return words + _pairs(words)


def _numbers_in_context(words: list[str]) -> Iterable[str]:
    """A bare 6 says little; "nr 6" and "lokal nr 6" say more."""
    for position, word in enumerate(words):
        if not word.isalpha():
            yield word
            yield " ".join(words[max(position - 1, 0) : position + 1]) + " "
            yield " ".join(words[max(position - 2, 0) : position + 1]) + "  "
