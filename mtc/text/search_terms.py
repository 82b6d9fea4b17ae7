"""What a text is found by, and what a query asks for.

Terms are lemmas, runs of digits, and pairs of neighbouring numbers. The pairs (`6840x12`, `12x2027`) find a sign, a
parcel or a date however it is spaced or padded with zeros, with no need for positions in the index.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, filterfalse, pairwise

from mtc.text.analysis import analyzer_for
from mtc.text.folding import clean, fold

_RUN = re.compile(r"[^\W\d_]+|[0-9]+")
_DIGITS = re.compile("[0-9]+")
# A pattern that starts with one set, not a repeat, is searched for three times as fast.
_NUMBERS = re.compile(r"[0-9][0-9]*+(?:[\s./,:–-]{1,5}+[0-9]++)*")
# In a query, a space or a comma parts two things to look for, except within a sign typed without its dots.
_JOINED_NUMBERS = re.compile(r"[0-9]++(?: [0-9]++ (?:19|20)[0-9]{2}\b|(?: ?[./:–-] ?[0-9]++)*)")
_LONGEST_TERM = 40
_LONGEST_QUERY = 300
_CACHE_SIZE = 100_000
_BULK_CACHE_SIZE = 1_000_000
_SNIPPET_LEAD = 60
_SNIPPET_LENGTH = 240

Snippet = list[tuple[str, bool]]


@dataclass(frozen=True, slots=True)
class Wanted:
    """One word of a query: any of these terms will do, or any term that starts with one of the prefixes."""

    terms: tuple[str, ...]
    prefixes: tuple[str, ...] = ()

    def is_in(self, spaced_terms: str) -> bool:
        """The terms are given as one string, each between spaces."""
        is_whole = any(f" {term} " in spaced_terms for term in self.terms)
        return is_whole or any(f" {prefix}" in spaced_terms for prefix in self.prefixes)


class TermFinder:
    def __init__(self, language: str, cache_size: int) -> None:
        self._analyzer = analyzer_for(language)
        self._of_chunk = lru_cache(cache_size)(self._analyse)

    def of_text(self, *texts: str | None) -> Collection[str]:
        text = " | ".join(filter(None, texts))
        chunks = dict.fromkeys(_chunks(text))
        terms_of = self._of_chunk if max(map(len, chunks), default=0) <= _LONGEST_TERM else self._terms_of
        words = chain.from_iterable(map(terms_of, chunks))
        pairs = chain.from_iterable(map(_pairs, filterfalse(str.isdigit, dict.fromkeys(_NUMBERS.findall(text)))))
        return dict.fromkeys(chain(words, pairs))

    def of_name(self, *texts: str | None) -> Collection[str]:
        """For what is searched as one types, the words count as they are written too."""
        written = [fold(run) for text in texts for run in _runs(text or "")]
        return dict.fromkeys(chain(self.of_text(*texts), written))

    def wanted(self, query: str, *, unfinished: bool = False) -> list[Wanted]:
        """All that a query asks for. When it is still being typed, each word and the last number may go on."""
        query = " ".join(clean(query[:_LONGEST_QUERY]).split())
        runs = _runs(query)
        lemmas = {run: self._analyzer.lemmas(run) for run in runs}
        telling = [run for run in lemmas if run.isdigit() or not self._analyzer.stop_words.issuperset(lemmas[run])]
        last = runs[-1] if unfinished and query[-1:].isalnum() and runs else None
        pairs = [pair for numbers in _JOINED_NUMBERS.findall(query) for pair in _pairs(numbers)]
        wanted = []
        for run in lemmas:
            if run in telling or run == last or not telling:
                goes_on = run == last or (unfinished and not run.isdigit())
                written = fold(_unpadded(run) if pairs else run)
                terms = tuple(filter(str.isalnum, dict.fromkeys([*lemmas[run], written])))
                wanted.append(Wanted(terms, (fold(run),) if goes_on else ()))
        return wanted + [Wanted((pair,), (pair,) if pair.endswith(f"x{last}") else ()) for pair in pairs]

    def snippet(self, text: str, wanted: Collection[Wanted]) -> Snippet:
        """The passage with most of what was wanted, in pieces that say whether they match."""
        groups = {term: group for group in wanted for term in group.terms}
        text = " ".join(text.split())
        # Analysing a word is dear, and nearly every form of one keeps its first letters.
        starts = re.compile("|".join(rf"\b{term[:2]}" if term.isalpha() else r"\d" for term in groups))
        chunks = dict.fromkeys(zip(text.split(" "), fold(text).split(" "), strict=True))
        likely = (chunk for chunk, folded in chunks if starts.search(folded))
        hits = [chunk for chunk in likely if not groups.keys().isdisjoint(self._terms_of(chunk))]
        places = [(f" {text} ".find(f" {chunk} "), self._terms_of(chunk)) for chunk in hits[:30]]

        def wealth(start: int) -> int:
            near = (terms for place, terms in places if start <= place < start + _SNIPPET_LENGTH - _SNIPPET_LEAD)
            return len({groups[term] for terms in near for term in terms if term in groups})

        best = max((place for place, _ in places), key=wealth, default=0)
        return list(self._marked(_passage(text, best), groups.keys()))

    def _marked(self, passage: str, terms: Collection[str]) -> Iterator[tuple[str, bool]]:
        done = 0
        for run in _RUN.finditer(passage):
            if any(term in terms for term in self._terms_of(run[0])):
                yield passage[done : run.start()], False
                yield run[0], True
                done = run.end()
        yield passage[done:], False

    def _terms_of(self, chunk: str) -> tuple[str, ...]:
        return self._of_chunk(chunk) if len(chunk) <= _LONGEST_TERM else self._analyse(chunk)

    def _analyse(self, chunk: str) -> tuple[str, ...]:
        terms = []
        for run in _runs(chunk):
            terms += self._analyzer.lemmas(run)
            # Typed without its diacritics, a word may have another lemma.
            if not run.isascii():
                terms.append(fold(run))
            elif run.startswith("0"):
                terms.append(_unpadded(run))
        return tuple(dict.fromkeys(filter(str.isalnum, terms)))


@cache
def term_finder(language: str, cache_size: int = _CACHE_SIZE) -> TermFinder:
    return TermFinder(language, cache_size)


def terms_in_bulk(language: str, texts: Iterable[str]) -> list[str]:
    """Each text's terms, between spaces. A new word costs a hundred known ones, so this remembers far more of them."""
    return [" ".join(terms) for terms in map(term_finder(language, _BULK_CACHE_SIZE).of_text, texts)]


def _chunks(text: str) -> list[str]:
    """Far quicker than `_runs`. Most chunks are bare words, which a cache needs to know in one spelling only."""
    for mark in ".,:;()/-":
        text = text.replace(mark, " ")
    return text.lower().split()


def _runs(text: str) -> list[str]:
    return [run[:_LONGEST_TERM] for run in _RUN.findall(unicodedata.normalize("NFKC", text))]


def _pairs(numbers: str) -> list[str]:
    return [f"{left}x{right}" for left, right in pairwise(map(_unpadded, _DIGITS.findall(numbers)))]


def _unpadded(run: str) -> str:
    return run[:_LONGEST_TERM].lstrip("0") or "0"


def _passage(text: str, around: int) -> str:
    start = text.find(" ", around - _SNIPPET_LEAD, around) + 1 or around if around > _SNIPPET_LEAD else 0
    end = start + _SNIPPET_LENGTH
    if end < len(text):
        end = max(text.rfind(" ", start, end), end - _LONGEST_TERM)
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")
