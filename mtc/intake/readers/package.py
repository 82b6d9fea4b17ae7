"""A ZIP file whose members are unpacked one at a time, within the budget."""

import io
import zipfile
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from mtc.errors import InputError
from mtc.intake.readers.contract import Attachment, Content, encrypted
from mtc.intake.readers.limits import Budget

if TYPE_CHECKING:
    from mtc.intake.readers.markup import Element

_ENCRYPTED = 0x1
_FEW_WORDS = 200


class Package:
    def __init__(self, data: bytes, budget: Budget) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._budget = budget
        self.members = [member for member in self._archive.infolist() if not member.is_dir()]
        self.names = [member.filename for member in self.members]

    def unpack(self, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & _ENCRYPTED:
            raise encrypted()
        self._budget.admit_file(member.file_size)
        self._budget.spend_unpacked(member.file_size)
        try:
            with self._archive.open(member) as packed:
                # No more than the member declares, whatever its stream holds.
                return packed.read(member.file_size)
        except NotImplementedError:
            raise InputError("The file is packed by a method that is not read. Unpack it and deliver it.") from None

    def xml(self, name: str) -> "Element":
        from mtc.intake.readers.markup import parse_xml

        member = self._archive.getinfo(name)
        self._budget.admit_markup(member.file_size)
        return parse_xml(self.unpack(member))

    def document(self, texts: Iterable[str], pictures: str) -> Content:
        """A word processor's file. With hardly any text, it is a scan pasted in, so its pictures are read too."""
        text = "\n".join(dict.fromkeys(filter(None, texts)))
        pasted = [member for member in self.members if member.filename.startswith(pictures) and len(text) < _FEW_WORDS]
        return Content(
            text=text,
            attachments=[Attachment(m.filename.removeprefix(pictures), partial(self.unpack, m)) for m in pasted],
        )
