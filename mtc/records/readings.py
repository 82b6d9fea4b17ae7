"""Stores what the readers found in delivered files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mtc.records.indexing import finder_of, index_document
from mtc.records.values import one_line
from mtc.records.work import working
from mtc.store.office import Office
from mtc.store.tables import Content, Document, State

if TYPE_CHECKING:
    from mtc.intake.readers import Reading


@dataclass(frozen=True)
class Result:
    document_id: int
    reading: "Reading"
    summary: str | None = None


def store_readings(office: Office, results: Sequence[Result]) -> None:
    """Store readings in one commit. A document that is no longer pending is left as it is."""
    terms = [finder_of(office).of_text(result.reading.text) for result in results]
    with working(office, None) as work:
        for result, text_terms in zip(results, terms, strict=True):
            document, reading = work.document(result.document_id), result.reading
            if document.state != State.PENDING:
                continue
            document.content = Content(**content_fields(reading))
            for name, value in document_fields(reading).items():
                # What a clerk corrected outlives a second reading.
                if name not in _CORRECTABLE or getattr(document, name) is None:
                    setattr(document, name, value)
            document.summary = one_line(result.summary) or None
            index_document(work, document, text_terms)
            if is_unreadable(document):
                document.state = State.UNREADABLE


_CORRECTABLE = ("title", "sender", "sender_sign", "letter_date")


def document_fields(reading: "Reading") -> dict[str, Any]:
    return {
        "title": one_line(reading.title) or None,
        "sender": one_line(reading.sender) or None,
        "sender_sign": one_line(reading.sender_sign) or None,
        "letter_date": reading.date,
        "media_type": reading.media_type,
        "pages": reading.pages,
        "attachments": sum(len(part["route"]) == 1 for part in reading.parts),
        "problem": reading.problem,
    }


def content_fields(reading: "Reading") -> dict[str, Any]:
    return {"text": reading.text, "references": list(reading.references), "parts": list(reading.parts)}


def is_unreadable(document: Document) -> bool:
    return document.problem is not None and not (document.content and document.content.text.strip())
