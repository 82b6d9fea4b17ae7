"""The backup's container: a plain TAR, written and read as a stream, whose last member seals all the others.

manifest.json                  the database's version and the office's settings
tables/NAME/NUMBER.jsonl.gz    rows, a few megabytes at a time
originals/SHA256               the files
seal                           a hash of every member's name and bytes, so that any damage or cut shows
"""

import hashlib
import io
import tarfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO, Any, cast

from pydantic import BaseModel, Field

from mtc.store.whole_files import add_to_tar, forget_members

MANIFEST = "manifest.json"
_SEAL = "seal"
_BUFFER = 1 << 20


class Manifest(BaseModel):
    revision: str = Field(pattern=r"^[0-9]{4}$")
    made_at: datetime
    settings: dict[str, Any]


class DamagedBackupError(ValueError):
    pass


class _Hashing:
    """A stream that hashes what is read from it."""

    def __init__(self, source: IO[bytes]) -> None:
        self._source = source
        self.digest = hashlib.sha256()

    def read(self, size: int) -> bytes:
        data = self._source.read(size)
        self.digest.update(data)
        return data


class BackupWriter:
    def __init__(self, target: IO[bytes]) -> None:
        self._tar = tarfile.TarFile(fileobj=target, mode="w", copybufsize=_BUFFER)
        self._seal = hashlib.sha256()

    def add(self, name: str, source: IO[bytes], size: int) -> str:
        """Returns the SHA-256 of what was added."""
        content = _Hashing(source)
        add_to_tar(self._tar, name, cast(IO[bytes], content), size)
        self._seal.update(name.encode() + content.digest.digest())
        return content.digest.hexdigest()

    def add_bytes(self, name: str, data: bytes) -> None:
        self.add(name, io.BytesIO(data), len(data))

    def seal(self) -> None:
        self.add_bytes(_SEAL, self._seal.hexdigest().encode())
        self._tar.close()


def read_members(source: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each member, to be read to its end. Nothing is to be trusted until the iteration has ended well."""
    seal = hashlib.sha256()
    with tarfile.open(fileobj=source, mode="r|") as tar:
        while member := tar.next():
            forget_members(tar)
            if member.type != tarfile.REGTYPE or member.issparse():
                raise DamagedBackupError("it holds something other than plain files")
            content = _Hashing(cast(IO[bytes], tar.extractfile(member)))
            if member.name == _SEAL:
                if content.read(100) != seal.hexdigest().encode():
                    raise DamagedBackupError("its contents do not match its checksum")
                return
            yield member.name, cast(IO[bytes], content)
            seal.update(member.name.encode() + content.digest.digest())
    raise DamagedBackupError("its end is missing")


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MANIFEST) + 1) == MANIFEST.encode() + b"\0"
