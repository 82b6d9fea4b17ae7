"""Internet mail, with its attachments and the headers that tie a thread together."""

import datetime
import re
from base64 import b64decode
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import Message as Mail
from email.utils import parseaddr, parsedate_to_datetime
from functools import partial

from mtc.intake.readers.contract import Attachment, Content
from mtc.intake.readers.formats.html import html_text
from mtc.intake.readers.limits import Budget
from mtc.text.decoding import decode
from mtc.text.heading import Heading

_HEADER_LENGTH = 10_000
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")
_ENCODING = "Content-Transfer-Encoding"
_BODY_TYPES = ("text/plain", "text/html")


def read(data: bytes, budget: Budget) -> Content:
    # The older policy, because the newer one raises on some malformed headers that real mail has.
    mail = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.compat32)
    leaves = list(_leaves(mail))
    files = [part for part in leaves if not _is_body(part)]
    return Content(
        text="\n\n".join(_body_text(part, budget) for part in leaves if _is_body(part)),
        fields=fields_of(mail),
        references=thread_of(mail),
        attachments=[Attachment(_file_name(part), partial(_payload, part)) for part in files],
    )


def fields_of(mail: Mail) -> Heading:
    name, address = parseaddr(_raw_header(mail, "From"))
    return Heading(title=_header(mail, "Subject"), sender=_decode_words(name) or address, date=_date(mail))


def thread_of(mail: Mail, *more: str) -> list[str]:
    values = [*(_header(mail, name) for name in ("Message-ID", "In-Reply-To", "References")), *more]
    return [f"thread:{message_id}" for value in values for message_id in _MESSAGE_ID.findall(value)]


def _header(mail: Mail, name: str) -> str:
    return _decode_words(_raw_header(mail, name))


def _raw_header(mail: Mail, name: str) -> str:
    value = next((value for key, value in mail.raw_items() if key.lower() == name.lower()), "")[:_HEADER_LENGTH]
    return " ".join((value if value.isascii() else decode(value.encode(errors="surrogateescape"))).split())


def _decode_words(value: str) -> str:
    return str(policy.default.header_factory("Subject", value)) if "=?" in value else value


def _date(mail: Mail) -> datetime.date | None:
    try:
        return parsedate_to_datetime(_raw_header(mail, "Date")).date()
    except (ValueError, OverflowError):
        return None


def _leaves(part: Mail) -> Iterator[Mail]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    branches = [list(_leaves(child)) for child in part.get_payload() if isinstance(child, Mail)]
    if part.get_content_subtype() == "alternative":
        # The last version of the body is the fullest, but a file may hang on any of them.
        bodies = [[leaf for leaf in branch if _is_body(leaf) and _payload(leaf).strip()] for branch in branches]
        yield from next(filter(None, reversed(bodies)), [])
        branches = [[leaf for leaf in branch if not _is_body(leaf)] for branch in branches]
    for branch in branches:
        yield from branch


def _is_body(part: Mail) -> bool:
    is_file = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in _BODY_TYPES and not is_file


def _body_text(part: Mail, budget: Budget) -> str:
    payload = _payload(part)
    budget.admit_markup(len(payload))
    try:
        text = payload.decode(part.get_content_charset("ascii"))
    except (LookupError, ValueError):
        text = decode(payload)
    return html_text(text) if part.get_content_subtype() == "html" else text


def _payload(part: Mail) -> bytes:
    # The parser would take "base64 " for an unknown encoding, and hand the letters back as they are.
    if encoding := _raw_header(part, _ENCODING).lower():
        part.replace_header(_ENCODING, encoding)
    if part.is_multipart():
        forwarded = b"".join(mail.as_bytes() for mail in part.get_payload() if isinstance(mail, Mail))
        # The standard forbids base64 for a forwarded message, so the parser leaves it encoded.
        return b64decode(forwarded) if encoding == "base64" else forwarded
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _file_name(part: Mail) -> str:
    named = Mail()
    for name in ("Content-Disposition", "Content-Type"):
        named[name] = _raw_header(part, name)
    return _decode_words(named.get_filename("")) or part.get_content_type().replace("/", ".")
