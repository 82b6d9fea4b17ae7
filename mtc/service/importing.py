"""Imports a history from a corpus file, an archival package or a folder tree."""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from mtc.errors import InputError
from mtc.intake.children import ChildError, Children
from mtc.intake.readers import Reading
from mtc.records.archive_import import is_package, read_package
from mtc.records.importing.entries import Entry, corpus_entries
from mtc.records.importing.history import Imported, import_history
from mtc.service.folder_history import folder_entries
from mtc.service.reading import read_limited, start_readers
from mtc.settings import Settings
from mtc.store.office import Office
from mtc.text.corpus import is_corpus
from mtc.text.search_terms import terms_in_bulk


def import_path(office: Office, path: Path) -> Imported:
    entries = _source(office, path)
    with (
        tempfile.TemporaryDirectory(prefix=".import-", dir=office.settings.home) as scratch,
        closing(start_readers(office.settings, Path(scratch))) as readers,
        # Apart from the readers, so that one child keeps the words that it has learned.
        closing(start_readers(office.settings, Path(scratch))) as indexers,
    ):
        read, find_terms = partial(_read, readers, office.settings), partial(indexers.call, terms_in_bulk)
        return import_history(office, entries, read, readers.size, find_terms)


def _source(office: Office, path: Path) -> Callable[[], Iterable[Entry]]:
    if not path.exists():
        raise InputError("There is no file or folder {path}.", path=str(path))
    if is_corpus(path):
        return partial(corpus_entries, path, office.settings.timezone)
    if is_package(path):
        return partial(read_package, path, office.settings.timezone)
    if path.is_dir():
        return folder_entries(office, path).copy
    raise InputError(
        "{path} is not a corpus file (.jsonl, .jsonl.xz), a folder or an archival package.", path=str(path)
    )


def _read(children: Children, settings: Settings, path: Path, name: str) -> Reading:
    """A file that defeats its reader is imported all the same, with the reason in place of its text."""
    try:
        return read_limited(children, settings, path, name)
    except ChildError as error:
        return Reading(problem=error.message)
