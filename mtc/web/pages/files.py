"""A document's original, its attachments and the images of its pages."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi import Path as InPath
from fastapi.responses import Response

from mtc.errors import NotFoundError
from mtc.intake import previews
from mtc.records import documents
from mtc.store.tables import Document
from mtc.web.dependencies import Id
from mtc.web.downloads import download
from mtc.web.visit import CurrentVisit, Visit

router = APIRouter(prefix="/documents/{document_id}")
PartIndex = Annotated[int, InPath(ge=0)]
_PAGE_WIDTH, _THUMBNAIL_WIDTH = 1200, 420


@router.get("/original")
def original(visit: CurrentVisit, document_id: Id) -> Response:
    document = documents.get_document(visit.office, visit.user, document_id)
    return download(_path(visit, document), document.name)


@router.get("/parts/{index}")
def attachment(visit: CurrentVisit, document_id: Id, index: PartIndex) -> Response:
    path, part = _part(visit, document_id, index)
    return download(visit.daemon.run_limited(previews.attachment_bytes, path, part["route"]), part["name"])


@router.get("/parts/{index}/pages/{page}")
def page_image(visit: CurrentVisit, document_id: Id, index: PartIndex, page: Id, small: bool = False) -> Response:
    path, part = _part(visit, document_id, index)
    width = _THUMBNAIL_WIDTH if small else _PAGE_WIDTH
    image = visit.daemon.run_limited(previews.page_image, path, part["route"], page, width)
    return Response(image, media_type=previews.PAGE_IMAGE_TYPE)


def _path(visit: Visit, document: Document) -> Path:
    if document.sha256 is None:
        raise NotFoundError("This document has no file.")
    return visit.office.originals.path(document.sha256)


def _part(visit: Visit, document_id: int, index: int) -> tuple[Path, dict[str, Any]]:
    view = documents.document_view(visit.office, visit.user, document_id)
    if view.content is None or index >= len(view.content.parts):
        raise NotFoundError("This document has no such attachment.")
    return _path(visit, view.document), view.content.parts[index]
