"""The two normal forms of text: clean, for keeping, and folded, for comparing."""

import re
import unicodedata
from functools import lru_cache

_POLISH = tuple(zip("ąćęłńóśźż", "acelnoszz", strict=True))
_ACCENTED = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")
_STROKED = {"đ": "d", "ø": "o", "ħ": "h", "ı": "i"}
# A pattern that starts with one set is searched for three times as fast.
_LINE_END = re.compile("[\r\v\f\x85\u2028\u2029](?:(?<=\r)\n)?")
# Controls, soft hyphens, zero-width and direction marks, surrogates and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MOST_MARKS = 30
_LONG_RUN_OF_SYMBOLS = re.compile(rf"[^\x00-\u02ff\w]{{{_MOST_MARKS + 1},}}")


def compose(text: str) -> str:
    """NFC. Sorting combining marks takes quadratic time, so a pile that no language has is cut short first."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _LONG_RUN_OF_SYMBOLS.sub(_without_excess_marks, text))


def _without_excess_marks(run: re.Match[str]) -> str:
    others = (symbol for symbol in run[0][_MOST_MARKS:] if not unicodedata.category(symbol).startswith("M"))
    return run[0][:_MOST_MARKS] + "".join(others)


def clean(text: str) -> str:
    """Text that any database and page can hold: NFC, with \\n line ends and nothing invisible."""
    # Most text has nothing to remove, and this tells it far sooner than the patterns.
    if not text.replace("\n", "").isprintable():
        text = _INVISIBLE.sub("", _LINE_END.sub("\n", text))
    return compose(text)


def fold(text: str) -> str:
    """Lower case without diacritics. Each character of NFC text keeps its position."""
    if text.isascii():
        return text.lower()
    # The dotted capital I is the only letter whose lower case is two characters long.
    text = compose(text).replace("İ", "i").lower()
    # Several times faster than str.translate.
    for accented, plain in _POLISH:
        text = text.replace(accented, plain)
    return text if text.isascii() else _ACCENTED.sub(lambda letter: _base_letter(letter[0]), text)


@lru_cache(maxsize=1024)
def _base_letter(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return _STROKED.get(base, base)
