"""The office's filed documents whose date can be trusted, for learning how its writing has changed."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time

from sqlalchemy import func, select

from mtc.batches import batched
from mtc.records.work import LEARNED_FROM
from mtc.store.office import Office
from mtc.store.tables import Content, Document, Filing, Source

_MOST_DOCUMENTS = 3_000
_LONGEST_TEXT = 8_000
_BATCH = 500


def dated_documents(office: Office) -> Iterator[tuple[str, int, str]]:
    """The text, year and case of a sample in which a large year does not crowd out a small one."""
    by_year = defaultdict(list)
    with office.database.read() as session:
        has_file = Document.sha256.is_not(None)
        facts = Document.letter_date, Document.received_at, Document.registered_at, Document.source, has_file
        filed = select(Document.id, *facts).where(Document.state.in_(LEARNED_FROM)).order_by(Document.id)
        for document, written, received, registered, source, is_file in session.execute(filed):
            if year := _year(office, written, received, registered, source, is_file):
                by_year[year].append(document)

        share = _MOST_DOCUMENTS // max(1, len(by_year))
        years = {document: year for year, ids in by_year.items() for document in ids[:: -(-len(ids) // share)]}
        ids = sorted(years)
        case = select(func.min(Filing.case_id)).where(Filing.document_id == Content.document_id).scalar_subquery()
        texts = select(Content.document_id, func.substr(Content.text, 1, _LONGEST_TEXT), case)
        for some in batched(ids, _BATCH):
            batch = texts.where(Content.document_id.in_(some)).order_by(Content.document_id)
            for document, text, case_id in session.execute(batch):
                yield text, years[document], f"case {case_id}" if case_id else f"document {document}"


def _year(
    office: Office, written: date | None, received: datetime, registered: datetime, source: Source, has_file: bool
) -> int | None:
    day = office.day_of(received)
    if written and written <= day:
        return written.year
    if source != Source.IMPORT:
        return day.year
    # An undated import has the moment of importing, or its file's time stamp, which says when it was scanned.
    is_time_stamp = has_file and received.astimezone(office.settings.timezone).time() != time()
    return None if is_time_stamp or received == registered else day.year
