"""Imports a history in two passes: the first checks all of it, the second writes it in short transactions.

So bad input changes nothing, clerks can work meanwhile, and running it again finishes an import that was cut short.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mtc.batches import batched, worked_ahead
from mtc.errors import InputError
from mtc.progress import track
from mtc.records.importing.entries import Entry
from mtc.records.importing.rows import Placed, Rows, rows_of
from mtc.records.importing.survey import Survey, survey_history
from mtc.records.importing.writing import BatchWriter, add_classes, close_finished
from mtc.records.work import working
from mtc.store.office import Office
from mtc.text.search_terms import terms_in_bulk

if TYPE_CHECKING:
    from mtc.intake.readers import Reading

Reader = Callable[[Path, str], "Reading"]
FindTerms = Callable[[str, list[str]], list[str]]

# A batch is so many short texts, or fewer long ones, or fewer still files.
_BATCH = 500
_CHARACTERS_PER_TEXT = 10_000
_TEXTS_PER_FILE = 5


@dataclass
class Imported:
    documents: int = 0
    cases: int = 0
    closed: int = 0
    # Documents that the office had already.
    known: int = 0
    # Where the files are that were kept although nothing could be read from them.
    unreadable: list[str] = field(default_factory=list)


def import_history(
    office: Office,
    entries: Callable[[], Iterable[Entry]],
    read: Reader,
    readers: int = 1,
    find_terms: FindTerms = terms_in_bulk,
) -> Imported:
    """`entries` is called once for each pass. `read` is given stored files, from as many threads as `readers`.

    In a long history, `find_terms` works on the next batch while one is written, so it may well use another process.
    """
    survey = survey_history(office, track(entries(), "Checking"))
    if not survey.entries:
        raise InputError("There are no documents in this history.")
    imported = Imported(known=survey.known_documents)
    if survey.new_classes and (survey.new_documents or survey.more_cases):
        with working(office, None) as work:
            add_classes(work, survey)
    if survey.new_documents:
        find = find_terms if len(survey.new_documents) > _BATCH else terms_in_bulk
        batches = _batches(office, survey, track(entries(), "Importing", survey.entries))
        with ThreadPoolExecutor(readers) as pool:
            prepared = (_prepare(office, batch, read, pool) for batch in batches)
            language = office.settings.language
            for rows, terms in worked_ahead(lambda rows: find(language, [each.searchable for each in rows]), prepared):
                _write(office, rows, terms, imported)
    for more in batched(survey.more_cases.items(), _BATCH):
        with working(office, None) as work:
            (writer := BatchWriter(work)).file_known(dict(more))
        imported.cases += writer.new_cases
    for finished in batched((draft for draft in survey.cases.values() if draft.closed), _BATCH):
        with working(office, None) as work:
            imported.closed += close_finished(work, finished)
    return imported


def _batches(office: Office, survey: Survey, entries: Iterable[Entry]) -> Iterator[list[Placed]]:
    batch, weight = [], 0
    for entry in entries:
        if (cases := survey.new_documents.pop(entry.key, None)) is None:
            continue
        original = None
        if entry.open:
            with entry.open() as file:
                original = office.originals.put(file)
        batch.append(Placed(entry, survey.classes[entry.category], cases, original))
        weight += _TEXTS_PER_FILE if original else 1 + len(entry.text or "") // _CHARACTERS_PER_TEXT
        if weight >= _BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _prepare(office: Office, batch: list[Placed], read: Reader, pool: ThreadPoolExecutor) -> list[Rows]:
    readings = [
        pool.submit(read, office.originals.path(each.original.sha256), each.entry.name or "")
        if each.original and each.entry.text is None
        else None
        for each in batch
    ]
    try:
        return [rows_of(office, each, job.result() if job else None) for each, job in zip(batch, readings, strict=True)]
    finally:
        for job in filter(None, readings):
            job.cancel()


def _write(office: Office, batch: list[Rows], terms: list[str], imported: Imported) -> None:
    with working(office, None) as work:
        writer = BatchWriter(work)
        writer.write(batch, terms)
    imported.documents += writer.new_documents
    imported.cases += writer.new_cases
    imported.unreadable += [rows.placed.entry.where for rows in batch if rows.document["problem"]]
