"""Page images to text, with Tesseract."""

import math
import os
import re
import subprocess
import tempfile
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby

from PIL.Image import Image

from mtc.errors import SetupError
from mtc.intake.readers.contract import NO_TESSERACT

BEST_DPI = 300

_LOWEST_DPI = 100
_MOST_AT_ONCE = 4
_LONGEST_SIDE = 32_000
_SURE_WORD = 70
_NOISE = 0.1
_GOOD = 0.6


@dataclass(frozen=True)
class Sheet:
    image: Image
    dpi: float
    is_photograph: bool = False


@dataclass(frozen=True)
class _Result:
    text: str
    characters: int
    sure_characters: int
    is_sideways: bool

    @property
    def sure_share(self) -> float:
        return self.sure_characters / max(self.characters, 1)


def scale_to_fit(width: float, height: float, pixels: int) -> float:
    """The largest enlargement that keeps a page within the pixel budget, and within what Tesseract accepts."""
    return min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))


def recognise(sheets: Iterable[Sheet]) -> list[str]:
    """One Tesseract process a page, several pages at once. Sheets are drawn only as they are needed, in this thread."""
    workers = min(os.cpu_count() or 1, _MOST_AT_ONCE)
    texts: list[str] = []
    running: deque[Future[str]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for sheet in sheets:
            running.append(pool.submit(_recognise_upright, sheet))
            if len(running) > 2 * workers:
                texts.append(running.popleft().result())
        return texts + [page.result() for page in running]


def _recognise_upright(sheet: Sheet) -> str:
    best = _recognise(sheet)
    if best.characters and (best.is_sideways or best.sure_share < _GOOD) and (angle := _rotation(sheet)):
        turned = _recognise(replace(sheet, image=sheet.image.rotate(-angle, expand=True)))
        if turned.sure_characters >= best.sure_characters * 0.9:
            best = turned
    # A photograph or a drawing yields stray letters, which nothing should learn from.
    return best.text if best.sure_share > _NOISE else ""


def _recognise(sheet: Sheet) -> _Result:
    # Trying each doubtful line as white on black as well costs time, and letters have no such lines.
    done = _tesseract(sheet, "-l", "pol", "-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
    if done.returncode != 0:
        if b"Failed loading language" in done.stderr:
            raise SetupError(NO_TESSERACT.template)
        raise SetupError("Tesseract failed on a page (exit status {status}).", status=done.returncode)
    # Level, page, block, paragraph, line, word, left, top, width, height, confidence, text.
    rows = [row.split("\t") for row in done.stdout.decode(errors="replace").split("\n")[1:]]
    words = [row for row in rows if len(row) == 12 and row[11].strip()]
    paragraphs = [
        "\n".join(" ".join(word[11] for word in line) for _, line in groupby(paragraph, key=lambda word: word[4]))
        for _, paragraph in groupby(words, key=lambda word: word[2:4])
    ]
    return _Result(
        text="\n\n".join(paragraphs),
        characters=sum(len(word[11]) for word in words),
        sure_characters=sum(len(word[11]) for word in words if float(word[10]) >= _SURE_WORD),
        is_sideways=sum(int(word[9]) - int(word[8]) for word in words) > 0,
    )


def _rotation(sheet: Sheet) -> int:
    """Degrees clockwise that set the page upright."""
    found = re.search(rb"Rotate: (\d+)", _tesseract(sheet, "--psm", "0", "-c", "min_characters_to_try=10").stdout)
    return int(found[1]) if found else 0


def _tesseract(sheet: Sheet, *options: str) -> subprocess.CompletedProcess[bytes]:
    options += ("--dpi", str(round(max(sheet.dpi, _LOWEST_DPI))))
    if sheet.is_photograph:
        # Sauvola's local threshold. A single one for the page turns a shadow black.
        options += ("-c", "thresholding_method=2")
    # Tesseract's own threads cost more than they give.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    # Always our own bitmap: Tesseract takes input that is not an image for a list of files and addresses to open.
    # It reads a pipe byte by byte, which would add a tenth to a page's time.
    with tempfile.NamedTemporaryFile(suffix=".bmp") as bitmap:
        sheet.image.save(bitmap)
        bitmap.flush()
        try:
            return subprocess.run(["tesseract", bitmap.name, "stdout", *options], capture_output=True, env=environment)
        except FileNotFoundError:
            raise SetupError(NO_TESSERACT.template) from None
