"""Documents: adding, reading and correcting them."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field

from mtc.messages import Message
from mtc.records import corrections, deliveries, documents, erasure
from mtc.service import desk
from mtc.store.tables import Direction
from mtc.web.api.models import Advice, Case, Document, Given, RecordId, Shown
from mtc.web.dependencies import CurrentDaemon, CurrentOffice, CurrentUser, Id, Language

router = APIRouter(prefix="/documents", tags=["documents"])


class Part(Shown):
    name: str
    media_type: str
    size: int
    pages: int | None
    remarks: list[str]


class DocumentRecord(Shown):
    document: Document
    text: str | None
    references: list[str]
    """Those that the text does not show, as "kind:value"."""
    parts: list[Part]
    """The file itself, then its attachments."""
    problem: str | None
    cases: list[Case]
    repeat_of: Document | None


class Corrections(Given):
    """Only the fields that are sent change."""

    title: str | None = None
    sender: str | None = None
    sender_sign: str | None = None
    letter_date: date | None = None
    received_on: date = Field(default_factory=date.today)
    references: list[str] = Field([], max_length=100)
    unit: str | None = None
    """Passes the document on to that unit."""


class Splitting(Given):
    first_pages: list[RecordId] = Field(min_length=1, max_length=2000)
    """The page where each letter begins, counting from 1."""


@router.post("", status_code=201)
def upload(
    daemon: CurrentDaemon,
    user: CurrentUser,
    file: UploadFile,
    direction: Annotated[Literal["incoming", "outgoing"], Form()] = "incoming",
) -> Document:
    """Store and register a file. It stays pending until it has been read."""
    return Document.model_validate(desk.upload(daemon, user, file.filename or "", file.file, Direction(direction)))


@router.get("/{document_id}")
def get_document(office: CurrentOffice, user: CurrentUser, language: Language, document_id: Id) -> DocumentRecord:
    """A document with its text, attachments and cases."""
    view = documents.document_view(office, user, document_id)
    content, problem = view.content, view.document.problem
    parts = [
        {**part, "remarks": [Message.from_json(remark).render(language) for remark in part["remarks"]]}
        for part in (content.parts if content else [])
    ]
    return DocumentRecord.model_validate(
        {
            "document": view.document,
            "text": content.text if content else None,
            "references": content.references if content else [],
            "parts": parts,
            "problem": problem.render(language) if problem else None,
            "cases": view.cases,
            "repeat_of": view.repeat_of,
        }
    )


@router.get("/{document_id}/suggestions")
def get_suggestions(daemon: CurrentDaemon, user: CurrentUser, language: Language, document_id: Id) -> Advice:
    """Suggestions that know of every filing so far. The list is empty for a pending or unreadable document."""
    return Advice.of(daemon.adviser.suggestions_for(user, document_id), user, language)


@router.patch("/{document_id}")
def correct(office: CurrentOffice, user: CurrentUser, document_id: Id, given: Corrections) -> Document:
    """Correct what was read from a document."""
    changes = given.model_dump(exclude_unset=True)
    return Document.model_validate(corrections.correct_document(office, user, document_id, **changes))


@router.post("/{document_id}/read-again", status_code=204)
def read_again(daemon: CurrentDaemon, user: CurrentUser, document_id: Id) -> None:
    """Read the file anew, for example once OCR has been installed."""
    desk.read_again(daemon, user, document_id)


@router.post("/{document_id}/separate")
def separate(daemon: CurrentDaemon, user: CurrentUser, document_id: Id) -> Document:
    """Register a repeat as a delivery of its own."""
    document = deliveries.separate_repeat(daemon.office, user, document_id)
    daemon.wake()
    return Document.model_validate(document)


@router.post("/{document_id}/split")
def split(daemon: CurrentDaemon, user: CurrentUser, document_id: Id, given: Splitting) -> list[Document]:
    """Make a document of each letter in a scanned stack."""
    return list(map(Document.model_validate, desk.split(daemon, user, document_id, sorted({1, *given.first_pages}))))


@router.post("/{document_id}/erase", status_code=204)
def erase(office: CurrentOffice, user: CurrentUser, document_id: Id) -> None:
    """Erase a document that was registered by mistake. Only an administrator may, and it cannot be undone."""
    erasure.erase_document(office, user, document_id)
