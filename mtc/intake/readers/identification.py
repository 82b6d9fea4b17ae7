"""A delivery's title, sender, date and sign, when several of its parts have a say."""

from collections.abc import Sequence
from dataclasses import astuple, replace

from mtc.intake.readers.contract import Content, one_line
from mtc.intake.readers.unwrapping import Piece
from mtc.text.folding import fold
from mtc.text.heading import Heading, read_heading

_COVERING_NOTE_LENGTH = 1500
_GENERIC_TITLES = ("pismo ogolne", "wzor pisma ogolnego", "(no subject)", "(brak tematu)", "(bez tematu)")


def identify(pieces: Sequence[Piece]) -> Heading:
    """The heading of the first piece, which holds the others."""
    content = pieces[0].content
    fields = _tidy(content.fields)
    written = read_heading(content.text) if content.is_letter else Heading()
    enclosed = _enclosed_letter(pieces)
    # A mail's or a form's date is when it was sent; the date on the letter comes first.
    envelope = replace(fields, date=None)
    if content.pages or len(content.text) > _COVERING_NOTE_LENGTH or (written.date and written.sign):
        return _first_of(envelope, written, fields, enclosed)
    return _first_of(replace(envelope, sign=None), Heading(date=written.date), enclosed, fields, written)


def _enclosed_letter(pieces: Sequence[Piece]) -> Heading:
    """The heading of the attachment that looks most like the letter itself; of equals, the first."""
    depth = len(pieces[0].route) + 1
    starts = [position for position, piece in enumerate(pieces) if len(piece.route) == depth]
    attachments = [pieces[start:end] for start, end in zip(starts, [*starts[1:], len(pieces)], strict=False)]
    headings = [(attachment[0].content, identify(attachment)) for attachment in attachments]
    if not headings:
        return Heading()
    _, letter = max(headings, key=lambda candidate: _likeness_to_a_letter(*candidate))
    # A package's descriptor or receipt knows the sender and date when the letter doesn't say.
    return _first_of(letter, *(heading for content, heading in headings if not content.is_letter))


def _likeness_to_a_letter(content: Content, heading: Heading) -> tuple[bool, ...]:
    says_something = heading != Heading()
    has_envelope = bool(content.fields.sender)
    return says_something, content.is_letter, has_envelope, bool(heading.sign), bool(heading.date)


def _first_of(*headings: Heading) -> Heading:
    return Heading(*(next(filter(None, values), None) for values in zip(*map(astuple, headings), strict=True)))


def _tidy(fields: Heading) -> Heading:
    title, sender, sign = (one_line(value) for value in (fields.title, fields.sender, fields.sign))
    is_generic = fold(title).startswith(_GENERIC_TITLES)
    return Heading(None if is_generic else title or None, sender or None, fields.date, sign or None)
