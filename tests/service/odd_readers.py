"""Stands in for `read_file` in the reader child, and misbehaves as the file's name says."""

import os
import time
from pathlib import Path

from mtc.intake.readers import Reading, read_file


def read_oddly(path, name, *, ocr, limits):
    if name == "crash":
        with Path(path.read_text()).open("a") as tally:
            tally.write("x")
        os.abort()
    if name == "hang":
        time.sleep(600)
    if name == "unstorable":
        return Reading(text="some text", parts=[{}])
    if name.startswith("scan"):
        pages = int(name.split()[1])
        if not ocr:
            return Reading(needs_ocr=True, parts=[{"pages": pages}])
        # A long scan holds the name of a file, and takes until that file exists.
        while pages > 1 and not Path(path.read_text().split()[0]).exists():
            time.sleep(0.05)
        return Reading(text="recognised words")
    return read_file(path, name, ocr=ocr, limits=limits)
