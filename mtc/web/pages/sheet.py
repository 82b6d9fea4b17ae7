"""What the reading pane shows of a document: one of its parts, as page images or as marked text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mtc.messages import Message
from mtc.store.tables import Content
from mtc.web.marking import Piece, excerpts, mark

# About fifteen pages. The rest is one click away, so that a thick attachment does not slow the desk down.
_OPENING = 40_000
_EXCERPTS = 2
# The end of a full line in mid-sentence. Kept, it would leave every other line short in a narrower pane.
_WRAPPED = re.compile(r"\n(?<=[^\n\t]{60}\n)(?:(?=[a-ząćęłńóśźż]{2})|(?<=[a-ząćęłńóśźż,]\n)(?=[^\W\d]|\d+[^\d.)]))")


@dataclass(frozen=True)
class Sheet:
    parts: list[dict[str, Any]]
    index: int
    pages: int
    pieces: list[Piece]
    is_cut: bool
    # What the first suggestion shares, for when the marks are out of sight.
    excerpts: list[list[Piece]]
    remarks: list[Message]

    @property
    def has_text(self) -> bool:
        return any(piece.text.strip() for piece in self.pieces)


def sheet_of(content: Content, index: int | None, marks: Sequence[Sequence[str]], *, whole: bool) -> Sheet:
    parts = content.parts or [{"start": 0, "end": len(content.text), "pages": None, "remarks": []}]
    if index is None or index >= len(parts):
        # An archive or a signed wrapper says nothing itself: open the first part that does.
        index = next((place for place, part in enumerate(parts) if part["pages"] or part["end"] > part["start"]), 0)
    part = parts[index]
    text = content.text[part["start"] : part["end"]].strip("\n")
    shown = _WRAPPED.sub(" ", text if whole else text[:_OPENING])
    return Sheet(
        parts=content.parts,
        index=index,
        pages=part["pages"] or 0,
        pieces=mark(shown, marks),
        is_cut=not whole and len(text) > _OPENING,
        excerpts=excerpts(content.text[:_OPENING], marks[0][:_EXCERPTS] if marks else ()),
        remarks=[Message.from_json(remark) for remark in part["remarks"]],
    )
