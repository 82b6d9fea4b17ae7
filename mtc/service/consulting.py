"""Suggestions for files that are not to be registered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mtc.engine.types import Letter, Suggestion
from mtc.intake.names import display_name
from mtc.messages import Message
from mtc.service.adviser import Adviser
from mtc.service.loose_files import read_loose_files
from mtc.service.reading import letter_from
from mtc.store.office import Office
from mtc.text.corpus import is_corpus, read_corpus


@dataclass(frozen=True)
class Answer:
    kind: Literal["file", "id"]
    name: str
    suggestions: list[Suggestion]
    problem: Message | None = None


def consult(office: Office, paths: Sequence[Path]) -> Iterator[Answer]:
    """An answer for each file, and for each line of a corpus file, in order."""
    for path in paths:
        path.open("rb").close()  # a mistyped name fails before the work begins
    adviser = Adviser(office)
    readings = read_loose_files(office.settings, [path for path in paths if not is_corpus(path)])
    for path in paths:
        if is_corpus(path):
            yield from _for_corpus(adviser, path)
        else:
            letter = letter_from(reading := next(readings), office.now())
            yield Answer("file", display_name(str(path)), adviser.suggest(letter) if letter else [], reading.problem)


def _for_corpus(adviser: Adviser, path: Path) -> Iterator[Answer]:
    office = adviser.office
    for line in read_corpus(path, office.settings.timezone):
        letter = Letter(line.text, line.date or office.now(), line.title, line.sender)
        yield Answer("id", line.id, adviser.suggest(letter))
