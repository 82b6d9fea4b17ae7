"""Text to lemmas: the one tokeniser behind matching, classes and search."""

import re
import threading
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain

import Stemmer

from mtc.errors import InputError
from mtc.text.folding import clean, fold
from mtc.text.morphology import Dictionary, Entry
from mtc.text.stop_words import STOP_WORDS

# Raise it with any change to what `lemmas` returns: models built with other rules are then rebuilt.
_RULES_VERSION = 2
_STEMMERS = {"pl": "polish", "en": "english"}

_RUN = re.compile(r"[^\W_]+")
# Runs joined as in 12/3, GN.6840.1.2027 or 45,20; a comma in a list of numbers joins nothing.
_COMPOUND = re.compile(r"[^\W_]+(?:[/.-][^\W_]+|(?<=\d),\d\d?(?![\d/]))*")
_DIGIT = re.compile(r"\d")

_LONGEST_WORD = 40
_SHORTEST_INFLECTED = 3
_SHORTEST_GUESSED = 5
_CACHE_SIZE = 200_000


@dataclass(frozen=True, slots=True)
class Words:
    title: list[str]
    body: list[str]


class Analyzer:
    """Thread-safe. What it returns depends on the text alone."""

    def __init__(self, language: str) -> None:
        if language not in _STEMMERS:
            raise InputError("The language must be pl or en, not {language}.", language=language)
        self.language = language
        self._lock = threading.Lock()
        self._stemmer = Stemmer.Stemmer(_STEMMERS[language], 0)
        self._dictionary: Dictionary | None = None
        if language == "pl":
            with suppress(ImportError):
                self._dictionary = Dictionary()
        source = self._dictionary.name if self._dictionary else f"snowball-{Stemmer.version()}"
        self.name = f"{language}/{source}/{_RULES_VERSION}"
        self._chunks = _BoundedCache(self._analyse_chunk)
        self.stop_words = frozenset(self.lemmas(STOP_WORDS[language]))

    @property
    def has_dictionary(self) -> bool:
        return self._dictionary is not None

    def lemmas(self, text: str) -> list[str]:
        """Folded lemmas in order, stop words included. A token with a digit stays whole."""
        return list(chain.from_iterable(map(self._chunks.__getitem__, text.lower().split())))

    def words(self, title: str | None, text: str) -> Words:
        return Words(self.lemmas(title or ""), self.lemmas(text))

    def entry(self, word: str) -> Entry | None:
        """What the dictionary, if there is one, says of one of `word_forms`."""
        if self._dictionary is None or not _is_word(word):
            return None
        with self._lock:
            return self._dictionary.look_up(word)

    def _analyse_chunk(self, chunk: str) -> tuple[str, ...]:
        """Splitting at spaces is far quicker than any pattern, so punctuation is dealt with behind the cache."""
        forms = word_forms(chunk)
        if forms == [chunk]:
            return (self._lemma(chunk),)
        return tuple(chain.from_iterable(map(self._chunks.__getitem__, forms)))

    def _lemma(self, form: str) -> str:
        if len(form) < _SHORTEST_INFLECTED or not _is_word(form):
            return fold(form)
        if entry := self.entry(form):
            return fold(entry.lemma)
        if self._dictionary and len(form) < _SHORTEST_GUESSED:
            return fold(form)
        with self._lock:
            return str(self._stemmer.stemWord(fold(form)))


@cache
def analyzer_for(language: str) -> Analyzer:
    return Analyzer(language)


def word_forms(text: str) -> list[str]:
    """The tokens of a text as they are written, in lower case."""
    if not text.isascii():
        # Compatibility forms include the ligatures that PDF files are full of.
        text = unicodedata.normalize("NFKC", clean(text))
    forms = []
    for token in _COMPOUND.findall(text.lower()):
        forms += [token] if token.isalpha() or _DIGIT.search(token) else _RUN.findall(token)
    return forms


def _is_word(form: str) -> bool:
    return form.isalpha() and len(form) <= _LONGEST_WORD


class _BoundedCache(dict[str, tuple[str, ...]]):
    """A hit costs one dictionary lookup. When it is full it starts again, and common words return at once."""

    def __init__(self, compute: Callable[[str], tuple[str, ...]]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> tuple[str, ...]:
        value = self._compute(key)
        if len(key) <= _LONGEST_WORD:
            if len(self) >= _CACHE_SIZE:
                self.clear()
            self[key] = value
        return value
