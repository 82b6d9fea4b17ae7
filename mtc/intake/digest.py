"""All that is stored about a file's content. The reader child works it out, which leaves the daemon free for clerks."""

from dataclasses import dataclass
from pathlib import Path

from mtc.intake.readers import Limits, Reading, read_file
from mtc.text.analysis import analyzer_for
from mtc.text.search_terms import term_finder
from mtc.text.sentences import summarise


@dataclass(frozen=True)
class Digest:
    reading: Reading
    summary: str | None = None
    search_terms: tuple[str, ...] = ()


def digest_file(path: Path, name: str, ocr: bool, limits: Limits, language: str) -> Digest:
    reading = read_file(path, name, ocr=ocr, limits=limits)
    return Digest(reading) if reading.needs_ocr else digest(reading, language)


def digest(reading: Reading, language: str) -> Digest:
    summary = summarise(reading.title, reading.text, analyzer_for(language))
    return Digest(reading, summary, tuple(term_finder(language).of_text(reading.text)))
