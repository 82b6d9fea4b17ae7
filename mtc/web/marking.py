"""Finds, in a letter's text, the passages that it shares with the suggested cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_CONTEXT = 45


@dataclass(frozen=True)
class Piece:
    text: str
    # The places of the suggestions that share it, counted from 1; none for plain text.
    ranks: tuple[int, ...] = ()


def mark(text: str, passages_by_rank: Sequence[Sequence[str]]) -> list[Piece]:
    """The whole text, cut into plain and shared pieces."""
    ranks: dict[str, list[int]] = {}
    for rank, passages in enumerate(passages_by_rank, 1):
        for passage in {" ".join(passage.split()) for passage in passages} - {""}:
            ranks.setdefault(passage, []).append(rank)
    if not ranks:
        return [Piece(text)]
    longest_first = sorted(ranks, key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, passage.split())) for passage in longest_first)
    # Parcel 12/3 is not a part of 112/35.
    parts = re.split(rf"(?<!\d)({choices})(?!\d)", text)
    return [
        Piece(part, tuple(ranks[" ".join(part.split())]) if place % 2 else ())
        for place, part in enumerate(parts)
        if part
    ]


def excerpts(pieces: Sequence[Piece], limit: int = 3) -> list[list[Piece]]:
    """The first shared passages, each with a few words on either side."""
    found: dict[str, list[Piece]] = {}
    padded = [Piece(""), *pieces, Piece("")]
    for before, piece, after in zip(padded, pieces, padded[2:], strict=False):
        if piece.ranks and piece.text not in found and len(found) < limit:
            found[piece.text] = [Piece(_last_words(before.text)), piece, Piece(_first_words(after.text))]
    return list(found.values())


def _last_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else re.sub(r"^\S*\s*", "…", text[-_CONTEXT:], count=1)


def _first_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else re.sub(r"\s*\S*$", "…", text[:_CONTEXT], count=1)
