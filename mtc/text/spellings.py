"""From folded lemmas back to a letter's own words, for showing to people."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mtc.text.analysis import Analyzer
from mtc.text.dates import is_month
from mtc.text.folding import compose, fold

_WORD = re.compile(r"\b[^\W\d_]{3,}\b")


class Spellings:
    def __init__(self, text: str, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        # Inflection hardly ever changes the first letter, so most words need no analysing.
        self._by_initial = defaultdict(list)
        words = dict.fromkeys(_WORD.findall(compose(text)))
        for word, initial in zip(words, fold(" ".join(word[0] for word in words)).split(), strict=True):
            self._by_initial[initial].append(word)

    def of(self, lemmas: Iterable[str]) -> Iterator[str]:
        """How the text first writes each. Numbers and months are left out: alone, they tell a clerk nothing."""
        return filter(None, (self._first_use(lemma) for lemma in lemmas if lemma.isalpha() and not is_month(lemma)))

    def _first_use(self, lemma: str) -> str | None:
        return next((word for word in self._by_initial[lemma[0]] if self._analyzer.lemmas(word) == [lemma]), None)
