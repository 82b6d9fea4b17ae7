"""Files from outside leave as attachments, so that their HTML or SVG never runs in our origin."""

from pathlib import Path
from urllib.parse import quote

from fastapi.responses import FileResponse, Response

from mtc.errors import NotFoundError

_SANDBOX = "sandbox; default-src 'none'; frame-ancestors 'none'"


def download(content: Path | bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    """Pass a media type only for files that we wrote ourselves."""
    last_part = name.replace("\\", "/").rpartition("/")[2] or "document"
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(last_part, safe='', errors='replace')}",
        "Content-Security-Policy": _SANDBOX,
    }
    if isinstance(content, bytes):
        return Response(content, headers=headers, media_type=media_type)
    if not content.is_file():
        raise NotFoundError("The original file is missing from the store; an administrator should run mtc check.")
    return FileResponse(content, headers=headers, media_type=media_type)
