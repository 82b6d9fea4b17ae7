"""What every format's reader takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from mtc.errors import InputError
from mtc.intake.readers.limits import Budget
from mtc.messages import Message
from mtc.text.folding import clean
from mtc.text.heading import Heading

SIGNED = Message("Electronic signature present, not verified.")
DAMAGED = Message("The file is damaged or incomplete.")
NO_TESSERACT = Message(
    "Reading a scan needs Tesseract with Polish. Install tesseract-ocr and tesseract-ocr-pol, then read it again."
)
_FIELD_LENGTH = 500


@dataclass(frozen=True)
class Attachment:
    name: str
    # Called one attachment at a time, so that an archive is never unpacked whole and a bad member fails alone.
    load: Callable[[], bytes]


@dataclass(frozen=True)
class Content:
    """One file's own content. Its attachments are listed, not read."""

    text: str = ""
    # What the format's own fields say, as opposed to what is written in the text.
    fields: Heading = field(default_factory=Heading)
    references: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    pages: int | None = None
    remarks: list[Message] = field(default_factory=list)
    # Why some of the text is missing.
    problem: Message | None = None
    # False for receipts, descriptors and other data: they travel with a letter, and their text has no heading.
    is_letter: bool = True


class Reader(Protocol):
    """A module in `formats`. It raises InputError where it can name the cause; anything else means a damaged file."""

    def read(self, data: bytes, budget: Budget) -> Content: ...


def one_line(value: str | None) -> str:
    """A name or a field's value, fit to store and show."""
    return " ".join(clean(value or "").split())[:_FIELD_LENGTH]


def encrypted() -> InputError:
    return InputError("The file is encrypted and needs a password. Ask the sender for a copy without one.")
