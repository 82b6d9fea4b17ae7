"""Finds, in a letter's text, the passages that it shares with the suggested cases."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_CONTEXT = 45
# Not inside a number or a word: parcel 12/3 is no part of 112/35.
_EDGE = r"(?!(?<=\d)\d|(?<=[^\W\d])[^\W\d])"


@dataclass(frozen=True)
class Piece:
    text: str
    # The places of the suggestions that share it, counted from 1; none for plain text.
    ranks: tuple[int, ...] = ()


def mark(text: str, passages_by_rank: Sequence[Sequence[str]]) -> list[Piece]:
    """The whole text, cut into plain and shared pieces."""
    ranks: dict[str, list[int]] = {}
    for rank, passages in enumerate(passages_by_rank, 1):
        for passage in set(map(one_spaced, passages)) - {""}:
            ranks.setdefault(passage, []).append(rank)
    if not ranks:
        return [Piece(text)]
    parts = re.split(_pattern(ranks), text)
    return [
        Piece(part, tuple(ranks[one_spaced(part)]) if place % 2 else ()) for place, part in enumerate(parts) if part
    ]


def excerpts(text: str, passages: Sequence[str]) -> list[list[Piece]]:
    """Each passage where it first occurs, with a few words on either side, unless an earlier excerpt shows it."""
    windows: list[str] = []
    for pattern in (_pattern([passage]) for passage in passages if passage.strip()):
        if not any(re.search(pattern, window) for window in windows) and (found := re.search(pattern, text)):
            windows.append(_last_words(text[: found.start()]) + found[0] + _first_words(text[found.end() :]))
    return [mark(window, [passages]) for window in windows]


def one_spaced(text: str) -> str:
    return " ".join(text.split())


def _pattern(passages: Iterable[str]) -> str:
    longest_first = sorted(passages, key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, passage.split())) for passage in longest_first)
    return f"{_EDGE}({choices}){_EDGE}"


def _last_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else re.sub(r"^\S*\s*", "…", text[-_CONTEXT:], count=1)


def _first_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else re.sub(r"\s*\S*$", "…", text[:_CONTEXT], count=1)
