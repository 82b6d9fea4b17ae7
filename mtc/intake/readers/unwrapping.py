"""Opens a file and everything inside it. A failure stays with the part that caused it."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from mtc.errors import MtcError
from mtc.intake.readers.contract import DAMAGED, Attachment, Content, one_line
from mtc.intake.readers.detection import Format, detect
from mtc.intake.readers.limits import Budget
from mtc.messages import Message
from mtc.text.folding import clean

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Piece:
    """The delivered file or one of its attachments, read."""

    name: str
    # The attachment's position at each level of nesting; empty for the delivered file.
    route: tuple[int, ...]
    media_type: str
    size: int
    content: Content


def unwrap(file: Attachment, budget: Budget, route: tuple[int, ...] = ()) -> Iterator[Piece]:
    """The file, then its attachments, depth first."""
    found, size, content = _read(file.load, budget)
    if content.attachments:
        try:
            budget.spend_attachments(len(content.attachments), depth=len(route) + 1)
        except MtcError as error:
            content = replace(content, attachments=[], problem=error.message)
    media_type = found.media_type if found else "application/octet-stream"
    yield Piece(one_line(file.name), route, media_type, size, replace(content, attachments=[]))
    for position, attachment in enumerate(content.attachments):
        yield from unwrap(attachment, budget, (*route, position))


def _read(load: Callable[[], bytes], budget: Budget) -> tuple[Format | None, int, Content]:
    found, size = None, 0
    try:
        data = load()
        size = len(data)
        found = detect(data)
        content = found.reader.read(data, budget)
        budget.spend_characters(len(content.text))
        return found, size, replace(content, text=clean(content.text).strip())
    except MtcError as error:
        problem = error.message
    except MemoryError:
        problem = Message("Reading the file needs more memory than a reader may use.")
    except Exception as error:
        # Parsers fail on bad bytes in every way. Their messages may quote the document, so only the type is logged.
        log.debug("A %s reader raised %s", found.label if found else "container", type(error).__name__)
        problem = (
            Message("The file is damaged or incomplete: it is not a valid {format} file.", format=found.label)
            if found
            else DAMAGED
        )
    return found, size, Content(problem=problem)
