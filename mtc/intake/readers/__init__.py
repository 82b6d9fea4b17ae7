"""From a delivered file to its text, heading and attachments. The type comes from the content, never the name."""

from mtc.intake.readers.completeness import looks_incomplete
from mtc.intake.readers.limits import Limits
from mtc.intake.readers.reading import Part, Reading, read_file

__all__ = ["Limits", "Part", "Reading", "looks_incomplete", "read_file"]
