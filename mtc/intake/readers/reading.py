"""One delivery, read whole."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mtc.errors import InputError
from mtc.intake.readers.contract import NO_TESSERACT, Attachment, one_line
from mtc.intake.readers.identification import identify
from mtc.intake.readers.limits import DEFAULT_LIMITS, Budget, Limits
from mtc.intake.readers.unwrapping import Piece, unwrap
from mtc.messages import Message
from mtc.text.signs import find_signs

# As it is stored: name, media_type, size, route, pages, start and end in the text, and remarks.
Part = dict[str, Any]

_BETWEEN_PARTS = "\n\n"


@dataclass(frozen=True)
class Reading:
    text: str = ""
    title: str | None = None
    sender: str | None = None
    date: datetime.date | None = None
    sender_sign: str | None = None
    # As "kind:value": those that the text does not show, such as a mail's thread.
    references: list[str] = field(default_factory=list)
    media_type: str = "application/octet-stream"
    pages: int | None = None
    # The file itself, then its attachments, depth first.
    parts: list[Part] = field(default_factory=list)
    # Why the text is missing, all or some. An attachment that fails beside readable parts has a remark instead.
    problem: Message | None = None
    needs_ocr: bool = False

    @property
    def remarks(self) -> list[Message]:
        return [Message.from_json(remark) for part in self.parts for remark in part["remarks"]]


def read_file(path: Path, name: str, *, ocr: bool = True, limits: Limits = DEFAULT_LIMITS) -> Reading:
    """Never raises on bad content. With `ocr` off, pages that need it are left out and `needs_ocr` is set."""
    budget = Budget(limits, ocr=ocr)
    try:
        budget.admit_file(path.stat().st_size)
    except InputError as error:
        return Reading(problem=error.message)
    data = path.read_bytes()
    return read_pieces(list(unwrap(Attachment(name, lambda: data), budget)), needs_ocr=budget.needs_ocr)


def read_pieces(pieces: Sequence[Piece], *, needs_ocr: bool) -> Reading:
    text, parts = _join(pieces)
    heading = identify(pieces)
    return Reading(
        text=text,
        title=heading.title,
        sender=heading.sender,
        date=heading.date,
        sender_sign=heading.sign,
        references=_references(pieces),
        media_type=pieces[0].media_type,
        pages=pieces[0].content.pages,
        parts=parts,
        problem=None if needs_ocr else _problem(pieces, text),
        needs_ocr=needs_ocr,
    )


def _join(pieces: Sequence[Piece]) -> tuple[str, list[Part]]:
    texts: list[str] = []
    parts = []
    end = 0
    for piece in pieces:
        content = piece.content
        text = "\n".join(filter(None, (one_line(content.fields.title), content.text)))
        start = end + len(_BETWEEN_PARTS) if text and texts else end
        end = start + len(text)
        if text:
            texts.append(text)
        parts.append(
            {
                "name": piece.name,
                "media_type": piece.media_type,
                "size": piece.size,
                "route": list(piece.route),
                "pages": content.pages,
                "start": start,
                "end": end,
                "remarks": [remark.to_json() for remark in _remarks(piece)],
            }
        )
    return _BETWEEN_PARTS.join(texts), parts


def _remarks(piece: Piece) -> list[Message]:
    problem = piece.content.problem
    return piece.content.remarks + ([problem] if problem and piece.route else [])


def _references(pieces: Sequence[Piece]) -> list[str]:
    declared = [one_line(reference) for piece in pieces for reference in piece.content.references]
    in_names = [f"sign:{sign}" for piece in pieces for sign, _, _ in find_signs(piece.name.replace("_", " "))]
    return list(dict.fromkeys(filter(None, declared + in_names)))


def _problem(pieces: Sequence[Piece], text: str) -> Message | None:
    causes = [piece.content.problem for piece in pieces if piece.content.problem]
    if NO_TESSERACT in causes:
        return NO_TESSERACT
    if any(piece.content.text for piece in pieces):
        return pieces[0].content.problem
    return causes[0] if causes else None if text else Message("No text was found in the file.")
