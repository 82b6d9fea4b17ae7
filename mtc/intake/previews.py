"""What the desk shows of an original, and the splitting of a scanned stack.

These parse the file, and PDFium is not thread-safe, so call them in a child process.
A `route` is that of a part of the file's `Reading`.
"""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path

from PIL.Image import Image, Resampling

from mtc.errors import InputError, MtcError, NotFoundError
from mtc.intake.readers import detection
from mtc.intake.readers.formats import pdf, scan
from mtc.intake.readers.limits import DEFAULT_LIMITS, Budget

PAGE_IMAGE_TYPE = "image/jpeg"

# A till roll or a plan's long strip is shown narrower, not endlessly tall.
_TALLEST = 3


def attachment_bytes(path: Path, route: Sequence[int]) -> bytes:
    data = path.read_bytes()
    budget = _budget()
    with _damage_explained():
        for position in route:
            attachments = detection.detect(data).reader.read(data, budget).attachments
            if not 0 <= position < len(attachments):
                raise NotFoundError("There is no such attachment.")
            data = attachments[position].load()
    return data


def page_image(path: Path, route: Sequence[int], page: int, width: int = 1200) -> bytes:
    """A page of a PDF or a scan, counted from 1."""
    data = attachment_bytes(path, route)
    encoded = io.BytesIO()
    with _damage_explained():
        draw = _pdf_page if _paged_format(data) is detection.PDF else _scanned_page
        draw(data, page, width).save(encoded, "JPEG", quality=85)
    return encoded.getvalue()


def split_pages(path: Path, first_pages: Sequence[int]) -> list[bytes]:
    """One file for each letter of a stack, given the pages on which letters begin. Page 1 always begins one."""
    data = path.read_bytes()
    with _damage_explained():
        split = _split_pdf if _paged_format(data) is detection.PDF else _split_scan
        return list(split(data, first_pages))


def _pdf_page(data: bytes, number: int, width: int) -> Image:
    with pdf.open_pdf(data) as document, closing(document[_position(number, len(document))]) as page:
        return pdf.draw(page, min(width / page.get_width(), _TALLEST * width / page.get_height()))


def _scanned_page(data: bytes, number: int, width: int) -> Image:
    with scan.open_image(data) as image:
        frames = scan.page_frames(image, _budget())
        image.seek(frames[_position(number, len(frames))])
        page = scan.as_seen(image)
    page = page.convert("L") if page.mode == "1" else page
    page.thumbnail((width, _TALLEST * width), Resampling.HAMMING)
    return page


def _split_pdf(data: bytes, first_pages: Sequence[int]) -> Iterator[bytes]:
    with pdf.open_pdf(data) as stack:
        for pages in _letters(first_pages, len(stack)):
            saved = io.BytesIO()
            with stack.new() as letter:
                letter.import_pages(stack, list(pages))
                letter.save(saved)
            yield saved.getvalue()


def _split_scan(data: bytes, first_pages: Sequence[int]) -> Iterator[bytes]:
    from PIL.TiffImagePlugin import AppendingTiffWriter

    with scan.open_image(data) as stack:
        frames = scan.page_frames(stack, _budget())
        for pages in _letters(first_pages, len(frames)):
            saved = io.BytesIO()
            with AppendingTiffWriter(saved) as letter:
                for position in pages:
                    stack.seek(frames[position])
                    compression = "group4" if stack.mode == "1" else "tiff_adobe_deflate"
                    stack.copy().save(letter, "TIFF", compression=compression, dpi=stack.info.get("dpi"))
                    letter.newFrame()
                yield saved.getvalue()


def _letters(first_pages: Sequence[int], count: int) -> list[range]:
    starts = sorted({0, *(_position(page, count) for page in first_pages)})
    if len(starts) == 1:
        raise InputError("Name at least one page after the first on which a new letter begins.")
    return [range(start, end) for start, end in pairwise([*starts, count])]


def _position(page: int, count: int) -> int:
    if not 1 <= page <= count:
        raise NotFoundError("There is no page {page}: the file has {count}.", page=page, count=count)
    return page - 1


def _paged_format(data: bytes) -> detection.Format:
    found = detection.detect(data)
    if found is not detection.PDF and found.reader is not scan:
        raise InputError("Only PDF files and scans have pages.")
    return found


def _budget() -> Budget:
    return Budget(DEFAULT_LIMITS, ocr=False)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except MtcError:
        raise
    except Exception as error:
        raise InputError("The file is damaged or incomplete.") from error
