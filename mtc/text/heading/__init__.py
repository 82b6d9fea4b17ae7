"""What a letter says about itself: its subject, sender, date and sign, as against those that it quotes."""

import datetime
from dataclasses import dataclass

from mtc.text.folding import clean
from mtc.text.heading.dateline import own_date, own_sign
from mtc.text.heading.sender import find_sender
from mtc.text.heading.subject import find_subject

_TOP = 3000
_BOTTOM = 800


@dataclass(frozen=True, slots=True)
class Heading:
    title: str | None = None
    sender: str | None = None
    date: datetime.date | None = None
    sign: str | None = None


def read_heading(text: str) -> Heading:
    """Reads only the top and the bottom, so a long document costs no more than a short one."""
    text = text.strip()
    if len(text) > _TOP + _BOTTOM:
        text = f"{text[:_TOP]}\n\n{text[-_BOTTOM:]}"
    text = clean(text).replace("\xa0", " ")
    day, sign = own_date(text), own_sign(text)
    return Heading(
        find_subject(text), find_sender(text, day, sign), day.date if day else None, sign.value if sign else None
    )
