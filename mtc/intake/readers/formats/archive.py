"""ZIP: each member is an attachment."""

import zipfile
from functools import partial

from mtc.intake.readers.contract import Attachment, Content
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.package import Package
from mtc.text.decoding import decode

_UTF8_NAME = 0x800
_CLUTTER = {"thumbs.db", "desktop.ini", ".ds_store", "mimetype"}


def read(data: bytes, budget: Budget) -> Content:
    package = Package(data, budget)
    members = [member for member in package.members if not _is_clutter(member.filename)]
    return Content(attachments=[Attachment(_name(member), partial(package.unpack, member)) for member in members])


def _is_clutter(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in _CLUTTER or name.startswith("._")


def _name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_NAME or member.filename.isascii():
        return member.filename
    # zipfile has assumed the American DOS code page. Polish Windows writes its own, and other systems UTF-8.
    written = member.orig_filename.encode("cp437")
    return written.decode("cp852") if member.create_system == 0 else decode(written)
