"""What the Morfeusz 2 dictionary knows about one Polish word, typed with or without its diacritics."""

import re
from collections.abc import Iterator
from itertools import chain, combinations, islice, product
from typing import Literal, NamedTuple

from mtc.text.folding import fold

PartOfSpeech = Literal["noun", "verb", "other"]

_FUNCTION_TAGS = frozenset({"prep", "conj", "comp", "part", "ppron12", "ppron3", "siebie"})
_VERB_TAGS = frozenset({"fin", "bedzie", "praet", "impt", "imps", "inf", "pcon", "pant", "pact", "ppas", "winien"})
_NOUN_TAGS = frozenset({"subst", "depr", "ger"})
_COMMON_NOUN = 1
_OBSOLETE_LABELS = ("daw.", "przest.", "arch.")

_ACCENTED = {"a": "ą", "c": "ć", "e": "ę", "l": "ł", "n": "ń", "o": "ó", "s": "ś", "z": "żź"}
# Where Polish spelling allows a diacritic.
_MAY_BE_ACCENTED = re.compile(
    r"(?<=.)[ae](?![aeiouyjmnrh])|[cn](?![aeiouyhzj])|s(?![aeiouyzjkt])|l(?![ij])|o(?![aeiouyn]|$)|(?<![cs])z"
)
_FOREIGN = re.compile(r"[qvx]|[gptsw]h|ll|tt|ss|^y")
# The dictionary has no frequencies, and would take these everyday words, typed bare, for rare nouns.
_EVERYDAY = "badań głównie głos między odwołanie piętrze położony proszę prowadzę robót służą służy też złoty zwierzę"
_USUAL_SPELLINGS = {fold(word): word for word in _EVERYDAY.split()}
_MOST_ACCENTS = 4
_SPELLINGS_IF_KNOWN = 16
_SPELLINGS_IF_UNKNOWN = 160


class Entry(NamedTuple):
    lemma: str
    part_of_speech: PartOfSpeech
    is_obsolete: bool


class _Reading(NamedTuple):
    """Sorts likeliest first. Ties go by the alphabet, so that the forms of a word agree on one lemma."""

    rarity: int
    is_guess: bool
    changed_letters: int
    lemma: str
    tag: str
    is_obsolete: bool


class Dictionary:
    """Not thread-safe. Raises ImportError on a platform that Morfeusz has no wheel for."""

    def __init__(self) -> None:
        import morfeusz2

        # The wrapper's own `analyse` takes four times as long as the object that it wraps.
        self._morfeusz = morfeusz2.Morfeusz(
            generate=False, case_handling=morfeusz2.IGNORE_CASE, praet="composite"
        )._morfeusz_obj
        self.name: str = self._morfeusz.getDictID()

    def look_up(self, word: str) -> Entry | None:
        """The likeliest entry for a lower-case word, without regard to its context."""
        word = _USUAL_SPELLINGS.get(word, word)
        readings = self._readings(word)
        spellings = _spellings(word, _SPELLINGS_IF_KNOWN if readings else _SPELLINGS_IF_UNKNOWN)
        # Typed without diacritics, "oplata" is a rare verb, and "opłata" is what was meant.
        while not any(reading.rarity <= _COMMON_NOUN for reading in readings) and (spelling := next(spellings, None)):
            readings += self._readings(spelling, is_guess=True)
        if not readings:
            return None
        best = min(readings)
        part: PartOfSpeech = "noun" if best.tag in _NOUN_TAGS else "verb" if best.tag in _VERB_TAGS else "other"
        return Entry(best.lemma, part, all(reading.is_obsolete for reading in readings))

    def _readings(self, word: str, *, is_guess: bool = False) -> list[_Reading]:
        morfeusz = self._morfeusz
        readings = []
        for found in morfeusz.analyse(word):
            if found.isIgn() or len(found.orth) != len(word):
                continue
            tag, *features = found.getTag(morfeusz).split(":")
            labels = found.getLabels(morfeusz)
            lemma = word if tag == "brev" else found.lemma.partition(":")[0]
            rarity = _rarity(word, tag, is_name=not lemma.islower(), is_labelled=bool(labels))
            # Morfeusz gives "niezabudowany" the lemma of its opposite.
            prefix = "nie" if "neg" in features else ""
            is_obsolete = any(mark in label for label in labels for mark in _OBSOLETE_LABELS)
            lemma = prefix + lemma.lower()
            changed = next(count for count in range(1, len(word) + 1) if lemma.startswith(word[:-count]))
            readings.append(_Reading(rarity, is_guess, changed, lemma, tag, is_obsolete))
        return readings


def _rarity(word: str, tag: str, *, is_name: bool, is_labelled: bool) -> int:
    """Official prose means the common noun far more often than the verb, name or archaism spelled like it."""
    # "Nowakowi" is a name in the dative sooner than a plural adjective.
    if tag in ("impt", "depr", "interj", "adjc") or (tag == "adj" and word.endswith("owi")):
        return 6
    if is_name:
        return 5
    if is_labelled:
        return 4
    if tag in _FUNCTION_TAGS:
        return 0
    return {"subst": _COMMON_NOUN, "adj": 2, "brev": 2}.get(tag, 3)


def _spellings(word: str, limit: int) -> Iterator[str]:
    """The ways to put diacritics back, fewest first."""
    if not word.isascii() or _FOREIGN.search(word):
        return
    places = [found.start() for found in _MAY_BE_ACCENTED.finditer(word)]
    choices = chain.from_iterable(combinations(places, count) for count in range(1, _MOST_ACCENTS + 1))
    for chosen in islice(choices, limit):
        letters = list(word)
        for accented in product(*(_ACCENTED[word[place]] for place in chosen)):
            for place, letter in zip(chosen, accented, strict=True):
                letters[place] = letter
            yield "".join(letters)
