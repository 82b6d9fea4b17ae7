"""RTF, with its headers, footers and text boxes."""

import re

from striprtf.striprtf import rtf_to_text

from mtc.intake.readers.contract import Content
from mtc.intake.readers.limits import Budget
from mtc.text.decoding import decode

# striprtf skips the groups that these words open. Without the word, a group is ordinary text.
_MARGIN = re.compile(r"\{(?:\\\*)?\\(header|footer)[lrf]?(?![a-z])")
_TEXT_BOX = re.compile(r"(?:\\\*)?\\(?:shp|shpinst|shptxt|footnote)(?![a-z])")
# Pictures are most of a large file, and striprtf would walk them a character at a time.
_PICTURE_DATA = re.compile(r"(?<![0-9a-fA-F])(?:[0-9a-fA-F]{64,}+\s*+)++")
_CELL_END = re.compile(r"\\(?:nest)?cell(?![a-z])")


def read(data: bytes, budget: Budget) -> Content:
    budget.admit_markup(len(data))
    source = _PICTURE_DATA.sub(" ", data.decode("ascii") if data.isascii() else decode(data))
    source = _CELL_END.sub(r"\\par", _TEXT_BOX.sub(r"\\line", _MARGIN.sub(r"{\\line", source)))
    # striprtf's search for a field's link target takes quadratic time, and the target is not wanted.
    source = source.replace(r"\*\fldinst", r"\*\skipped")
    return Content(text=rtf_to_text(source, encoding="cp1250", errors="replace"))  # type: ignore[no-untyped-call]
