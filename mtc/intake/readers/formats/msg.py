"""Outlook's MSG: a compound file with one stream for each property, as [MS-OXMSG] describes."""

import datetime
import io
import struct
from dataclasses import dataclass
from email import message_from_string, policy
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from functools import partial

from olefile import OleFileIO

from mtc.errors import InputError
from mtc.intake.readers.contract import Attachment, Content
from mtc.intake.readers.formats import eml
from mtc.intake.readers.formats.html import html_text
from mtc.intake.readers.limits import Budget
from mtc.messages import Message
from mtc.text.decoding import decode
from mtc.text.heading import Heading

_SUBJECT, _HEADERS, _BODY, _HTML = "0037", "007D", "1000", "1013"
_SENDER = ("0042", "0C1A", "5D01", "0C1F")
_THREAD = ("1035", "1042", "1039")
_FILE_NAME = ("3707", "3704", "3001")
_FILE, _ENCLOSED_MESSAGE = "__substg1.0_37010102", "__substg1.0_3701000D"
_RICH_TEXT = "__substg1.0_10090102"
_SENT_AT = 0x00390040
_EPOCH = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)


def read(data: bytes, budget: Budget) -> Content:
    return _content(_Storage(OleFileIO(io.BytesIO(data))))


@dataclass(frozen=True)
class _Storage:
    compound: OleFileIO
    path: tuple[str, ...] = ()

    def has(self, name: str) -> bool:
        return bool(self.compound.exists([*self.path, name]))

    def stream(self, name: str) -> bytes:
        return self.compound.openstream([*self.path, name]).read() if self.has(name) else b""

    def text(self, *properties: str) -> str:
        """The first of these properties that is set, whether it is stored as Unicode, in a code page or as bytes."""
        for name in (f"__substg1.0_{number}" for number in properties):
            if wide := self.stream(name + "001F"):
                return wide.decode("utf-16-le", "replace").rstrip("\0")
            if narrow := (self.stream(name + "001E") or self.stream(name + "0102")).rstrip(b"\0"):
                return decode(narrow)
        return ""

    def attachments(self) -> list["_Storage"]:
        depth = len(self.path)
        paths = map(tuple, self.compound.listdir(streams=False, storages=True))
        return [
            _Storage(self.compound, path)
            for path in sorted(paths)
            if len(path) == depth + 1 and path[:depth] == self.path and path[-1].startswith("__attach")
        ]


def _content(message: _Storage) -> Content:
    # Received mail keeps its Internet headers; sent and internal mail has only the properties.
    headers = message_from_string(message.text(_HEADERS))
    received = eml.fields_of(headers)
    text = message.text(_BODY).strip() or html_text(message.text(_HTML))
    only_rich_text = not text and message.has(_RICH_TEXT) and not message.has(f"__substg1.0_{_BODY}001F")
    return Content(
        text=text,
        remarks=[Message("The body is only in Outlook's rich text and was not read.")] if only_rich_text else [],
        fields=Heading(
            title=message.text(_SUBJECT) or received.title,
            sender=received.sender or message.text(*_SENDER),
            date=received.date or _sent_on(message),
        ),
        references=eml.thread_of(headers, *map(message.text, _THREAD)),
        attachments=[Attachment(file.text(*_FILE_NAME), partial(_load, file)) for file in message.attachments()],
    )


def _sent_on(message: _Storage) -> datetime.date | None:
    properties = message.stream("__properties_version1.0")[24 if message.path else 32 :]
    for tag, ticks in struct.iter_unpack("<I4xQ", properties[: len(properties) // 16 * 16]):
        if tag == _SENT_AT and 0 < ticks < 1 << 60:
            return (_EPOCH + datetime.timedelta(microseconds=ticks // 10)).astimezone().date()
    return None


def _load(attachment: _Storage) -> bytes:
    if attachment.has(_ENCLOSED_MESSAGE):
        return _as_eml(_content(_Storage(attachment.compound, (*attachment.path, _ENCLOSED_MESSAGE))))
    if not attachment.has(_FILE):
        raise InputError("The attachment is a link and was not fetched.")
    return attachment.stream(_FILE)


def _as_eml(content: Content) -> bytes:
    """A forwarded message is no file of its own in MSG, so it is made into one that a clerk can open."""
    mail = EmailMessage(policy.SMTP)
    mail["Subject"] = " ".join((content.fields.title or "").split())
    mail["From"] = formataddr((" ".join((content.fields.sender or "").split()), ""))
    if content.fields.date:
        mail["Date"] = format_datetime(datetime.datetime.combine(content.fields.date, datetime.time()))
    mail["References"] = " ".join(reference.removeprefix("thread:") for reference in content.references)
    mail.set_content(content.text)
    for file in content.attachments:
        try:
            data = file.load()
        except InputError:
            data = b""
        mail.add_attachment(data, "application", "octet-stream", filename=" ".join(file.name.split()))
    return mail.as_bytes()
