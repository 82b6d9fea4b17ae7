"""The original files, stored by hash and never rewritten."""

import errno
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

_CHUNK = 1 << 20
_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class Original:
    sha256: str
    size: int


class Originals:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.staging = root / ".staging"

    def path(self, sha256: str) -> Path:
        return self.root / sha256[:2] / sha256

    def put(self, source: IO[bytes], before_keeping: Callable[[], None] = lambda: None) -> Original:
        """Copy a stream in. Once this returns, the file survives a power cut. `before_keeping` may veto by raising."""
        digest = hashlib.sha256()
        with self._staged() as (staged, copy):
            while chunk := source.read(_CHUNK):
                digest.update(chunk)
                copy.write(chunk)
            before_keeping()
            copy.flush()
            os.fsync(copy.fileno())
            target = self.path(digest.hexdigest())
            if not target.parent.is_dir():
                target.parent.mkdir(exist_ok=True)
                sync_folder(self.root)
            staged.replace(target)
            sync_folder(target.parent)
            return Original(digest.hexdigest(), copy.tell())

    def sweep(self) -> None:
        """Remove the half-made copies that crashes left. A recent one may belong to an import that is running."""
        for staged in self.staging.glob("*"):
            with suppress(FileNotFoundError):
                if time.time() - staged.stat().st_mtime > _ABANDONED_SECONDS:
                    staged.unlink()

    @contextmanager
    def _staged(self) -> Iterator[tuple[Path, IO[bytes]]]:
        self.staging.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=self.staging)
        try:
            with os.fdopen(descriptor, "wb") as copy:
                yield Path(name), copy
        finally:
            Path(name).unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Make a rename or a removal in the folder durable."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network file systems cannot sync a folder
            raise
    finally:
        os.close(descriptor)
