"""What the reading pane shows of a document: one of its parts, as page images or as marked text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from mtc.messages import Message
from mtc.store.tables import Content
from mtc.web.marking import Piece, excerpts, mark, one_spaced

View = Literal["pages", "text", "whole"]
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
    as_images: bool
    pieces: list[Piece]
    is_cut: bool
    # What the first suggestion shares and the pane cannot mark: on page images, or in another part.
    excerpts: list[list[Piece]]
    remarks: list[Message]

    @property
    def has_text(self) -> bool:
        return any(piece.text.strip() for piece in self.pieces)


def sheet_of(content: Content, index: int | None, marks: Sequence[Sequence[str]], view: View) -> Sheet:
    parts = content.parts or [{"start": 0, "end": len(content.text), "pages": None, "remarks": []}]
    if index is None or index >= len(parts):
        # An archive or a signed wrapper says nothing itself: open the first part that does.
        index = next((place for place, part in enumerate(parts) if part["pages"] or part["end"] > part["start"]), 0)
    part = parts[index]
    text = content.text[part["start"] : part["end"]].strip("\n")
    whole, as_images = view == "whole", bool(part["pages"]) and view == "pages"
    pieces = mark(_WRAPPED.sub(" ", text if whole else text[:_OPENING]), marks)
    in_sight = set() if as_images else {one_spaced(piece.text) for piece in pieces if piece.ranks}
    out_of_sight = [each for each in marks[0][:_EXCERPTS] if one_spaced(each) not in in_sight] if marks else []
    return Sheet(
        parts=content.parts,
        index=index,
        pages=part["pages"] or 0,
        as_images=as_images,
        pieces=pieces,
        is_cut=not whole and len(text) > _OPENING,
        excerpts=excerpts(content.text[:_OPENING], out_of_sight),
        remarks=[Message.from_json(remark) for remark in part["remarks"]],
    )
