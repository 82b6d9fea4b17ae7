"""Reads files named on the command line, under the same limits as the daemon's. Needs no home."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from mtc.intake.children import ChildError, Children
from mtc.intake.names import display_name
from mtc.intake.readers import Reading
from mtc.messages import Message
from mtc.service.reading import read_limited, start_readers
from mtc.settings import Settings


def read_loose_files(settings: Settings, paths: Sequence[Path]) -> Iterator[Reading]:
    """One reading a path, in order. A failure becomes that file's problem."""
    with tempfile.TemporaryDirectory() as scratch:
        children = start_readers(settings, Path(scratch))
        # The children end first, so that an interrupted command does not wait for a long scan.
        with ThreadPoolExecutor(children.size) as pool, closing(children):
            yield from pool.map(partial(_read, children, settings), paths)


def _read(children: Children, settings: Settings, path: Path) -> Reading:
    try:
        return read_limited(children, settings, path, display_name(path.name))
    except ChildError as error:
        return Reading(problem=error.message)
    except OSError as error:
        return Reading(problem=Message("The file cannot be opened: {why}.", why=error.strerror or str(error)))
