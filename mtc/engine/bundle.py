"""A model on disk: a folder of plain arrays and a JSON manifest. Loading it runs no code."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import IO
from zlib import crc32

import numpy as np

from mtc.engine.arrays import Array, nest, unnest
from mtc.engine.assessor import Assessor
from mtc.engine.engine import Engine
from mtc.engine.index import Index
from mtc.engine.options import EngineOptions
from mtc.engine.types import PlanClass
from mtc.errors import MtcError
from mtc.text.analysis import analyzer_for

# Raise it with any change to the terms, the features or the arrays: older bundles are then retrained.
FORMAT = 2
_MANIFEST = "manifest.json"
# Reading a city's whole index would slow every start, so a long array's checksum takes a sample of it.
_CHECKED_BYTES = 1 << 24


class UnusableBundleError(MtcError):
    """The bundle is damaged, or was made for another format, analyzer or method. Train again."""


def _made_for(options: EngineOptions) -> dict[str, object]:
    return {"format": FORMAT, "analyzer": analyzer_for(options.language).name, "method": options.method}


def save_bundle(engine: Engine, folder: Path, last_event: int) -> None:
    assessor = engine.assessor
    arrays = nest("index", assessor.index.to_arrays()) | nest("parts", assessor.learned) | nest("top", engine.learned)
    folder.mkdir(parents=True, exist_ok=True)
    for name, values in arrays.items():
        with _durable(folder / f"{name}.npy") as file:
            np.save(file, values, allow_pickle=False)
    manifest = {
        "made_for": _made_for(assessor.options),
        "last_event": last_event,
        "plan": [astuple(entry) for entry in assessor.plan],
        "checksums": {name: _checksum(values) for name, values in arrays.items()},
    }
    with _durable(folder / _MANIFEST) as file:
        file.write(json.dumps(manifest).encode())


def load_bundle(folder: Path, options: EngineOptions) -> tuple[Engine, int]:
    """The engine, and the number of the last event that it knows."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["made_for"] != _made_for(options):
            raise UnusableBundleError("The model {name} was made by another version or method.", name=folder.name)
        arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in manifest["checksums"]}
        if {name: _checksum(values) for name, values in arrays.items()} != manifest["checksums"]:
            raise ValueError("wrong checksum")
        plan = [PlanClass(*fields) for fields in manifest["plan"]]
        assessor = Assessor(options, Index.from_arrays(unnest("index", arrays)), plan, unnest("parts", arrays))
        return Engine(assessor, unnest("top", arrays)), int(manifest["last_event"])
    except (OSError, EOFError, ValueError, KeyError, TypeError, SyntaxError) as error:
        raise UnusableBundleError("The model {name} is damaged.", name=folder.name) from error


def _checksum(values: Array) -> int:
    flat = values.reshape(-1)
    if flat.nbytes > _CHECKED_BYTES:
        part = len(flat) * _CHECKED_BYTES // flat.nbytes // 2
        flat = np.concatenate([flat[:part], flat[-part:]])
    return crc32(flat.tobytes(), crc32(f"{values.dtype} {values.shape}".encode()))


@contextmanager
def _durable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
