"""A delivery's title, sender, date and sign, when several of its parts have a say."""

import re
from collections.abc import Sequence
from dataclasses import astuple, replace

from mtc.intake.readers.contract import Content, one_line
from mtc.intake.readers.unwrapping import Piece
from mtc.text.folding import fold
from mtc.text.heading import Heading, read_heading

_NOTE_LENGTH = 400
_NOTE_WITH_FOOTER_LENGTH = 1500
_POINTS_TO_ATTACHMENT = re.compile("zalacz|przesyla|przekazuj|attach|enclos")
_QUOTED_MAIL = re.compile(
    r"(?m)^(?:>|(?:Od|From): |-{2,10} ?(?:Orig|Forward|Wiadom|Treść)"
    r"|(?:W dniu|Dnia|On) .{5,200}(?:pisze|napisał|wrote))"
)
_GENERIC_TITLE = re.compile(r"(?:wzor )?pism[oa] ogolne(?:go)?(?: do podmiotu publicznego| \(epuap\))?")


def identify(pieces: Sequence[Piece]) -> Heading:
    """The heading of the first piece, which holds the others."""
    content = pieces[0].content
    fields = _tidy(content.fields)
    text = _without_quoted_mail(content.text) if fields.date else content.text
    written = read_heading(text) if content.is_letter else Heading()
    # A mail's or a form's date is when it was sent. The date on the letter comes first.
    envelope = Heading(fields.title, fields.sender)
    own = _first_of(replace(fields, date=None), written, fields)
    if written.date and (written.sign or len(text) > _NOTE_LENGTH):
        return own
    enclosed = _enclosed_letter(pieces)
    if len(text) <= _NOTE_WITH_FOOTER_LENGTH or _POINTS_TO_ATTACHMENT.search(fold(text[:_NOTE_LENGTH])):
        return _first_of(envelope, enclosed, own)
    return _first_of(own, enclosed)


def _without_quoted_mail(text: str) -> str:
    """A reply's own words: the date and sign of the mail that it quotes are not its own."""
    return _QUOTED_MAIL.split(text, maxsplit=1)[0].strip() or text


def _enclosed_letter(pieces: Sequence[Piece]) -> Heading:
    """The heading of the attachment that looks most like the letter itself; of equals, the first."""
    depth = len(pieces[0].route) + 1
    starts = [position for position, piece in enumerate(pieces) if len(piece.route) == depth]
    attachments = [pieces[start:end] for start, end in zip(starts, [*starts[1:], len(pieces)], strict=False)]
    headings = [(attachment[0].content, identify(attachment)) for attachment in attachments]
    if not headings:
        return Heading()
    headings.sort(key=lambda candidate: _likeness_to_a_letter(*candidate), reverse=True)
    letter = headings[0][1]
    # In a downloaded package, a form's attachments lie beside it.
    if beside := next((heading for content, heading in headings if content.is_letter and heading.sign), None):
        letter = _first_of(Heading(letter.title, letter.sender), beside, letter)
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
    is_generic = _GENERIC_TITLE.fullmatch(fold(title))
    return Heading(None if is_generic else title or None, sender or None, fields.date, sign or None)
