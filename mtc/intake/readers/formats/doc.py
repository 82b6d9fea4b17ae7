"""Word 97-2003. The text is taken from the file's piece table, as [MS-DOC] 2.4.1 describes."""

import io
import re
import struct
from collections.abc import Iterator

from olefile import OleFileIO

from mtc.errors import InputError
from mtc.intake.readers.contract import Content, encrypted
from mtc.intake.readers.limits import Budget

_WORD_97 = 0xC0
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STORY_LENGTHS, _PIECE_TABLE = 0x4C, 0x1A2
_ONE_BYTE_TEXT = 1 << 30
# A field is its code between these first two marks, then what it shows up to the third.
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*")
_MARKS = {0x07: "\n", 0x1E: "-"}


def read(data: bytes, budget: Budget) -> Content:
    with OleFileIO(io.BytesIO(data)) as compound:
        document = compound.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", document)
        if version < _WORD_97:
            raise InputError("The file is from Word 95 or older. Save it in a newer format and deliver it again.")
        if flags & _ENCRYPTED:
            raise encrypted()
        table = compound.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    text = b"".join(_pieces(document, table, budget))
    body, footnotes, margins = (2 * length for length in struct.unpack_from("<3I", document, _STORY_LENGTHS))
    # Headers and footers share one story, stored after the body. It goes first, for the sign in the header.
    start, end = body + footnotes, body + footnotes + margins
    stories = (story.decode("utf-16-le", "replace") for story in (text[start:end], text[:start], text[end:]))
    return Content(text=_FIELD_CODE.sub("", "\n".join(stories)).translate(_MARKS))


def _pieces(document: bytes, table: bytes, budget: Budget) -> Iterator[bytes]:
    """The text in UTF-16, in which Word counts positions."""
    (position,) = struct.unpack_from("<I", document, _PIECE_TABLE)
    while table[position] == 1:  # formatting that precedes the pieces
        position += 3 + struct.unpack_from("<H", table, position + 1)[0]
    count = (struct.unpack_from("<I", table, position + 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", table, position + 5)
    budget.admit_markup(2 * bounds[-1])
    if list(bounds) != sorted(bounds):
        raise ValueError("pieces overlap")
    for number in range(count):
        (offset,) = struct.unpack_from("<2xI", table, position + 5 + 4 * len(bounds) + 8 * number)
        length = bounds[number + 1] - bounds[number]
        if offset & _ONE_BYTE_TEXT:
            offset = (offset ^ _ONE_BYTE_TEXT) // 2
            yield document[offset : offset + length].decode("cp1252", "replace").encode("utf-16-le")
        else:
            yield document[offset : offset + 2 * length]
