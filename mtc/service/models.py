"""The folder of models: immutable bundles, and one pointer that names the live one."""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from mtc.store.originals import sync_folder

_POINTER = "live"
_FACTS = "facts.json"


@dataclass(frozen=True)
class Bundle:
    name: str
    created_at: datetime
    decisions: int
    last_event: int


class ModelStore:
    """Anyone may read. Whoever changes anything holds `lock()`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.draft = root / ".draft"

    def lock(self) -> FileLock:
        """The kernel frees it when its holder dies."""
        return FileLock(self._root / "train.lock", thread_local=False)

    def path(self, name: str) -> Path:
        return self._root / name

    def live(self) -> str | None:
        try:
            return (self._root / _POINTER).read_text(errors="replace").strip() or None
        except FileNotFoundError:
            return None

    def bundles(self) -> list[Bundle]:
        """Newest first."""
        return [bundle for folder in self._folders() if (bundle := _describe(folder))]

    def live_and_older(self) -> list[str]:
        live = self.live()
        return [folder.name for folder in self._folders() if live and _number(folder.name) <= _number(live)]

    def publish(self, created_at: datetime, decisions: int, last_event: int) -> str:
        """Make the draft the live bundle."""
        number = 1 + max(map(_number, [self.live() or "", *(folder.name for folder in self._folders())]))
        name = f"{number:04}-{created_at:%Y%m%d-%H%M%S}"
        facts = {"created_at": created_at.isoformat(), "decisions": decisions, "last_event": last_event}
        _write_durably(self.draft / _FACTS, json.dumps(facts))
        self.draft.rename(self.path(name))
        self.point_to(name)
        return name

    def point_to(self, name: str) -> None:
        _write_durably(self._root / _POINTER, f"{name}\n")

    def prune(self, keep: Collection[str]) -> None:
        """Remove all bundles but these and the live one. A process that has one mapped can go on using it."""
        for folder in self._folders():
            if folder.name not in (*keep, self.live()):
                shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def drafting(self) -> Iterator[None]:
        shutil.rmtree(self.draft, ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(self.draft, ignore_errors=True)

    def _folders(self) -> list[Path]:
        return sorted(self._root.glob("[0-9]*-*/"), key=lambda folder: _number(folder.name), reverse=True)


def _number(name: str) -> int:
    digits = name.partition("-")[0]
    return int(digits) if digits.isdecimal() else 0


def _describe(folder: Path) -> Bundle | None:
    try:
        facts = json.loads((folder / _FACTS).read_bytes())
        return Bundle(folder.name, datetime.fromisoformat(facts["created_at"]), facts["decisions"], facts["last_event"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _write_durably(path: Path, content: str) -> None:
    staged = path.with_name(f".{path.name}")
    with staged.open("w") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    staged.replace(path)
    sync_folder(path.parent)
