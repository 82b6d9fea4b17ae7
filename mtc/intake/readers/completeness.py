"""Whether a file that has stopped changing is nevertheless unfinished, as when a scanner pauses between pages."""

import os
import re
import struct
import zipfile
from pathlib import Path
from typing import IO

from mtc.intake.readers import detection

_TAIL_BYTES = 65536
_CUT_SHORT = (SyntaxError, ValueError, TypeError, LookupError, EOFError, OSError, struct.error)
_STRIPS, _STRIP_LENGTHS, _TILES, _TILE_LENGTHS = 273, 279, 324, 325
# Each is searched for from the last place where the format shows that more content had begun.
_ENDINGS = {
    detection.PDF: (b"endobj", rb"%%EOF(?![\s\d]*obj)"),
    detection.JPEG: (b"\xff\xda", rb"\xff\xd9"),
    detection.PNG: (b"IDAT", rb"IEND...."),
    detection.RTF: (b"\\", rb"\}[\s\0]*\Z"),
}


def looks_incomplete(path: Path) -> bool:
    """Reads little more than the two ends of the file. Plain text and mail have no end mark, so they always pass."""
    with path.open("rb") as file:
        head = file.read(detection.HEAD_BYTES)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _TAIL_BYTES))
        tail = file.read(_TAIL_BYTES)
        if not head.strip(b"\0"):
            return True
        if head.startswith(detection.ZIP_MAGIC):
            return not zipfile.is_zipfile(file)
        if head.startswith(detection.OLE_MAGIC):
            return not _holds_every_sector(file)
        found = detection.format_by_head(head)
        if found is detection.TIFF:
            return not _holds_every_page(file, size)
    if found is detection.XML:
        return not tail.rstrip(b"\0 \t\r\n").endswith(b">")
    if found in _ENDINGS:
        content, ending = _ENDINGS[found]
        return not re.search(ending, tail[max(0, tail.rfind(content)) :], re.DOTALL)
    return False


def _holds_every_sector(file: IO[bytes]) -> bool:
    from olefile import MAXREGSECT, OleFileIO

    file.seek(0)
    try:
        with OleFileIO(file) as compound:
            return not any(compound.nb_sect <= following <= MAXREGSECT for following in compound.fat)
    except _CUT_SHORT:
        return False


def _holds_every_page(file: IO[bytes], size: int) -> bool:
    from PIL.TiffImagePlugin import TiffImageFile

    file.seek(0)
    try:
        with TiffImageFile(file) as image:
            image.seek(image.n_frames - 1)
            tags = image.tag_v2
            starts, lengths = (_STRIPS, _STRIP_LENGTHS) if _STRIPS in tags else (_TILES, _TILE_LENGTHS)
            return all(start + length <= size for start, length in zip(tags[starts], tags[lengths], strict=True))
    except _CUT_SHORT:
        return False
