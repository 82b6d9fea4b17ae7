"""An archival package's files, whether it is a folder, a ZIP or a TAR."""

import bz2
import gzip
import lzma
import os
import shutil
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from mtc.errors import InputError
from mtc.store.whole_files import add_to_tar, partial_beside, written_whole

# Scans barely compress, and XML about twentyfold.
_MAX_RATIO = 200
_ALWAYS_ALLOWED_BYTES = 256 << 20
_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", ".ds_store"}

AddFile = Callable[[str, IO[bytes], int], None]


@dataclass(frozen=True, slots=True)
class Member:
    """The name is only ever compared and shown: nothing is unpacked under it."""

    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return "/".join(self.parts)


def is_container(path: Path) -> bool:
    try:
        return path.suffix.lower() in (".zip", ".tar") or tarfile.is_tarfile(path) or zipfile.is_zipfile(path)
    except _DAMAGE:
        return False


@contextmanager
def members_of(path: Path) -> Iterator[list[Member]]:
    with ExitStack() as stack, damage_reported(path):
        if path.is_dir():
            members = list(_folder_members(path))
        elif tarfile.is_tarfile(path):
            members = list(_tar_members(path, stack))
        else:
            members = list(_zip_members(path, stack.enter_context(zipfile.ZipFile(path))))
        if path.is_file():
            _require_modest_size(path, sum(member.size for member in members))
        yield [member for member in members if member.parts and not _is_system_file(member.parts)]


@contextmanager
def damage_reported(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, NotImplementedError) as error:
        raise InputError("{path} is damaged or cannot be unpacked: {why}.", path=str(path), why=str(error)) from None


def _parts(name: str) -> tuple[str, ...]:
    readable = name.encode(errors="surrogateescape").decode(errors="replace")
    return tuple(part for part in readable.replace("\\", "/").split("/") if part not in ("", "."))


def _is_system_file(parts: tuple[str, ...]) -> bool:
    return parts[0] == "__MACOSX" or parts[-1].startswith("._") or parts[-1].lower() in _SYSTEM_FILES


def _folder_members(folder: Path) -> Iterator[Member]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=fail):
        for name in (*folders, *files):
            path = Path(parent, name)
            if path.is_symlink():
                raise _link_error(str(path))
            if path.is_file():
                yield Member(_parts(str(path.relative_to(folder))), path.stat().st_size, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _zip_members(path: Path, archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise InputError("{path} is encrypted: unpack it first.", path=str(path))
        if not info.filename.endswith(("/", "\\")):
            yield Member(_parts(info.filename), info.file_size, partial(archive.open, info))


def _tar_members(path: Path, stack: ExitStack) -> Iterator[Member]:
    archive = stack.enter_context(tarfile.TarFile(fileobj=stack.enter_context(_seekable(path))))
    for info in archive:
        if info.issym() or info.islnk():
            raise _link_error(info.name)
        if info.isfile():
            yield Member(_parts(info.name), info.size, cast(Any, partial(archive.extractfile, info)))
    # tarfile takes a cut between two members for the end.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("its end is missing")


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """A compressed TAR is expanded once: each step back in it would start from the beginning."""
    with path.open("rb") as file:
        decompress = _DECOMPRESSORS.get(file.read(2))
        file.seek(0)
        if decompress is None:
            yield file
            return
    with decompress(path) as source, tempfile.TemporaryFile() as expanded:
        while chunk := source.read(1 << 20):
            expanded.write(chunk)
            _require_modest_size(path, expanded.tell())
        expanded.seek(0)
        yield expanded


def _require_modest_size(path: Path, unpacked: int) -> None:
    if unpacked > max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * path.stat().st_size):
        raise InputError("{path} unpacks to more than {ratio} times its size.", path=str(path), ratio=_MAX_RATIO)


def _link_error(name: str) -> InputError:
    return InputError("{name} is a link; a package holds only files.", name=name)


def new_container(target: Path) -> AbstractContextManager[AddFile]:
    """Uncompressed, as the regulation asks. It appears under its name only when complete."""
    if target.is_file() or any(target.glob("*")):
        raise InputError("{path} already exists: choose another name.", path=str(target))
    return {".zip": _new_zip, ".tar": _new_tar}.get(target.suffix.lower(), _new_folder)(target)


@contextmanager
def _new_zip(target: Path) -> Iterator[AddFile]:
    def add(name: str, source: IO[bytes], size: int) -> None:
        info = zipfile.ZipInfo(name, time.localtime()[:6])
        info.file_size = size
        with archive.open(info, "w") as member:
            shutil.copyfileobj(source, member)

    with written_whole(target) as file, zipfile.ZipFile(file, "w") as archive:
        yield add


@contextmanager
def _new_tar(target: Path) -> Iterator[AddFile]:
    with written_whole(target) as file, tarfile.TarFile(fileobj=file, mode="w") as archive:
        yield partial(add_to_tar, archive)


@contextmanager
def _new_folder(target: Path) -> Iterator[AddFile]:
    def add(name: str, source: IO[bytes], _size: int) -> None:
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("wb") as copy:
            shutil.copyfileobj(source, copy)

    with partial_beside(target) as folder:
        folder.mkdir(mode=0o700)
        yield add
