"""Tells words from the garbage that a PDF with a broken font yields."""

import re
from operator import add

from mtc.text.folding import fold

_SAMPLE = 1200
_LATIN_WORD = re.compile("[a-z]+")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
# Controls and unknown glyphs; then Polish letters read in a Western code page, as in "dzia³ka".
_BROKEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uefff\ufffd]|[a-zA-Z][³¹±¶¼¿œŸ][a-z]|[À-ÿ]{3}")
_VOWELS = "aeiouy"
# Consonants that follow one another within Polish and English words. Any consonant may stand by a vowel.
_CLUSTERS = """
    bl br bs ch cj ck cn cr ct cz dc dk dl dm dn dp dr ds dw dz ff fr gd gh gl gm gn gr hn hr ht jc jd jm jn js kc
    kl kr ks kt kw lb lc ld lk ll ln ls lt mb mm mn mp ms nc nd nf ng nk nn nr ns nt ph pl pn pp pr ps pt rc rd rg
    rk rl rm rn rr rs rt rw rz sc sh sk sl sm sn sp ss st sw sz th tk tl tn tr ts tt tw wc wd wh wk wl wn wp wr ws
    wz zb zc zd zg zk zl zm zn zp zr zt zw
"""
_USUAL_PAIRS = frozenset(_CLUSTERS.split()) | {
    pair for vowel in _VOWELS for letter in "abcdefghijklmnoprstuvwyz" for pair in (vowel + letter, letter + vowel)
}


def is_garbage(text: str) -> bool:
    middle = max(0, len(text) - _SAMPLE) // 2
    sample = text[middle : middle + _SAMPLE]
    visible = len("".join(sample.split()))
    if len(_BROKEN.findall(sample)) > 2 + visible / 100:
        return True
    words = _LATIN_WORD.findall(fold(sample))
    return _is_symbols(sample, visible) or _is_spaced_out(words) or _is_scrambled(words)


def _is_symbols(sample: str, visible: int) -> bool:
    # The dotted lines and rules of a form are no sign of damage.
    marks = visible - len(_LETTER.findall(sample)) - len(_DIGIT.findall(sample)) - sum(map(sample.count, ".…_-,|*~="))
    return visible >= 40 and marks > visible * 0.4


def _is_spaced_out(words: list[str]) -> bool:
    return len(words) >= 60 and sum(len(word) == 1 for word in words) > len(words) * 0.8


def _is_scrambled(words: list[str]) -> bool:
    pairs = [pair for word in words if len(word) > 3 for pair in map(add, word, word[1:])]
    return len(pairs) >= 60 and sum(map(_USUAL_PAIRS.__contains__, pairs)) < len(pairs) * 0.8
