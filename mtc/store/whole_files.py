"""Files that leave the office: for their owner alone, and under their name only when complete."""

import os
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mtc.errors import InputError
from mtc.store.originals import sync_folder

PARTIAL_SUFFIX = ".partial"


@contextmanager
def partial_beside(target: Path) -> Iterator[Path]:
    """Where to build a file or a folder that then replaces the target."""
    target = target.absolute()
    if not target.parent.is_dir():
        raise InputError("There is no folder {folder}.", folder=str(target.parent))
    if not os.access(target.parent, os.W_OK):
        raise InputError("The folder {folder} cannot be written to.", folder=str(target.parent))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.", suffix=PARTIAL_SUFFIX) as folder:
        partial = Path(folder, target.name)
        yield partial
        partial.replace(target)
    sync_folder(target.parent)


@contextmanager
def written_whole(target: Path) -> Iterator[IO[bytes]]:
    with partial_beside(target) as partial:
        partial.touch(0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())


def add_to_tar(tar: tarfile.TarFile, name: str, source: IO[bytes], size: int) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode, member.mtime = size, 0o600, int(time.time())
    tar.addfile(member, source)
    forget_members(tar)


def forget_members(tar: tarfile.TarFile) -> None:
    """tarfile would keep an object for each of half a million files."""
    tar.members.clear()  # type: ignore[attr-defined]
