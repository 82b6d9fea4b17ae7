"""Letters as PDFs and scans, and how fast the bare libraries read them: the floors."""

import os
import subprocess
import textwrap
import time
import zlib

import pypdfium2
from PIL import Image, ImageDraw, ImageFont

_LINE = 100
_LINES_PER_PAGE = 62
_SCAN_DPI = 300
# Text is written in ISO 8859-2; these letters differ from the encoding that PDF knows.
_POLISH_LETTERS = "ąćęłńśźż"
_THEIR_GLYPHS = ("aogonek", "cacute", "eogonek", "lslash", "nacute", "sacute", "zacute", "zdotaccent")


def _lines(text):
    return [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, _LINE)]


def two_page_pdf(text):
    lines = _lines(text)[: 2 * _LINES_PER_PAGE]
    half = (len(lines) + 1) // 2
    return _pdf([lines[:half], lines[half:]])


def long_pdf(texts, pages):
    return _pdf([_lines(texts[page % len(texts)])[:_LINES_PER_PAGE] for page in range(pages)])


def _pdf(pages):
    differences = " ".join(
        f"{letter.encode('iso8859-2')[0]} /{glyph} {letter.upper().encode('iso8859-2')[0]} /{glyph.capitalize()}"
        for letter, glyph in zip(_POLISH_LETTERS, _THEIR_GLYPHS, strict=True)
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica"
        b" /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [%s] >> >>" % differences.encode(),
    ]
    for lines in pages:
        shown = " ".join(f"<{line.encode('iso8859-2', 'ignore').hex()}> '" for line in lines)
        stream = zlib.compress(f"BT /F 10 Tf 12 TL 50 800 Td {shown} ET".encode())
        contents = len(objects) + 2
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>" % contents
        )
        objects.append(b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(stream), stream))
    file, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, body in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(file))
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(offsets))
    return bytes(file + table + b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(file)))


def save_scan(text, path):
    """One A4 page in shades of grey."""
    page = Image.new("L", (2480, 3508), 245)
    font = ImageFont.truetype("DejaVuSerif.ttf", 38)
    ImageDraw.Draw(page).multiline_text((150, 150), "\n".join(_lines(text)[:50]), fill=30, font=font, spacing=24)
    page.rotate(0.4, Image.Resampling.BILINEAR, fillcolor=245).save(path, dpi=(_SCAN_DPI, _SCAN_DPI), compress_level=1)


def pdfs_a_second(paths):
    started = time.perf_counter()
    for path in paths:
        with pypdfium2.PdfDocument(path) as document:
            assert "".join(page.get_textpage().get_text_range() for page in document)
    return len(paths) / (time.perf_counter() - started)


def tesseract_pages_a_second(paths):
    started = time.perf_counter()
    for path in paths:
        command = ["tesseract", path, "stdout", "-l", "pol"]
        subprocess.run(command, env={**os.environ, "OMP_THREAD_LIMIT": "1"}, capture_output=True, check=True)
    return len(paths) / (time.perf_counter() - started)
