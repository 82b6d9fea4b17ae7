"""Invented words that look and inflect like Polish ones, as frequent as Zipf's law makes a real language's."""

import numpy as np

_FUNCTION_WORDS = (
    "w z na i do o się dnia nr oraz przez od r. nie art. ust. jest dla a lub że po sprawie podstawie terminie"
    " zgodnie ustawy wniosku przy za tym który które może być został gminy postępowania decyzji pisma"
)
_ONSETS = "b br c ch cz d dr dz g gr j k kr l ł m n p pl pr prz r rz s sk sp st sz ś t tr w wr z zg ż"
_VOWELS = "a a a e e o o o i y u ą ę ó ie"
_CODAS = "b cz d k l ł m n nk r rn s st sz t w z ż"
_PARADIGMS = (
    "a y ie ę ą ach ami om",
    "ek ku kiem ki ków kach kami kowi",
    "anie ania aniu aniem ań aniach aniami aniom",
    "owy owa owe owego owej owych owym ową",
    "ość ości ością ościach ościami ościom ościowy ościowej",
    "uje ować ują ował owała owano ujący ujących",
)
_FORM_SHARES = np.array([30, 25, 15, 10, 8, 5, 4, 3]) / 100
_FUNCTION_SHARE = 0.3
_LEXEMES = 120_000


def zipf_shares(count, exponent=1.0, offset=1.0):
    weights = (np.arange(count) + offset) ** -exponent
    return weights / weights.sum()


def draw(chance, shares, shape):
    """Indexes with these shares; far quicker than `choice` when it is called often."""
    return np.searchsorted(np.cumsum(shares)[:-1], chance.random(shape))


class Vocabulary:
    """Words are handled as numbers, whole arrays at a time, until `spell`."""

    def __init__(self, chance):
        self._chance = chance
        self.size = _LEXEMES
        paradigms = [endings.split() for endings in _PARADIGMS]
        kinds = chance.integers(len(paradigms), size=_LEXEMES)
        forms = [stem + ending for stem, kind in zip(self._stems(), kinds, strict=True) for ending in paradigms[kind]]
        self._function_words = len(forms) + np.arange(len(_FUNCTION_WORDS.split()))
        self._forms = np.array(forms + _FUNCTION_WORDS.split(), dtype=object)
        self._shares = zipf_shares(_LEXEMES, exponent=1.45, offset=40)

    def _stems(self):
        onsets, vowels, codas = (np.array(sounds.split(), dtype=object) for sounds in (_ONSETS, _VOWELS, _CODAS))
        pick, count = self._chance.choice, 2 * _LEXEMES
        syllables = [pick(onsets, count) + pick(vowels, count) for _ in range(2)]
        stems = syllables[0] + np.where(self._chance.random(count) < 0.7, syllables[1], "") + pick(codas, count)
        return list(dict.fromkeys(stems))[:_LEXEMES]

    def running_text(self, shape):
        words = self.inflected(draw(self._chance, self._shares, shape))
        small = self._function_words[draw(self._chance, zipf_shares(len(self._function_words)), shape)]
        return np.where(self._chance.random(shape) < _FUNCTION_SHARE, small, words)

    def inflected(self, lexemes):
        return lexemes * len(_FORM_SHARES) + draw(self._chance, _FORM_SHARES, lexemes.shape)

    def spell(self, words):
        return self._forms[words]

    def name(self, lexeme):
        return self._forms[lexeme * len(_FORM_SHARES)].capitalize()
