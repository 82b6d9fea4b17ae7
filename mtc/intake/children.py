"""Child processes with limits on time and memory, for work that may hang or crash.

A process pool from the standard library will not do: it cannot end one task, and one crash breaks it for all.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, TypeVar, cast

import psutil

from mtc.errors import InputError

T = TypeVar("T")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS"), "1")
_SWOLLEN_BYTES = 250 << 20


class ChildError(InputError):
    """The child hung, crashed or ran out of memory."""


class StoppedError(InputError):
    """The program is stopping, so the work was cut short through no fault of its own."""


@dataclass(frozen=True)
class ChildLimits:
    seconds: float
    megabytes: int
    niceness: int = 0


class _Child:
    def __init__(self, limits: ChildLimits, scratch: Path, quiet: bool) -> None:
        scratch.mkdir(exist_ok=True)
        self._limits = limits
        self._scratch = tempfile.mkdtemp(dir=scratch)
        self._connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        arguments = map(str, (theirs.fileno(), limits.megabytes, limits.niceness))
        with theirs, os.fdopen(lifeline):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "mtc.intake.child", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL if quiet else None,
                env={**os.environ, **_ONE_THREAD, "TMPDIR": self._scratch, "PYTHONPATH": os.pathsep.join(sys.path)},
                pass_fds=(theirs.fileno(), lifeline),
                process_group=0,
            )
            # When our end of this pipe closes, however we die, the kernel kills the child and all that it started.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -self._process.pid)
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        self.idle_since = time.monotonic()

    def call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        try:
            self._connection.send((function, arguments))
            if not self._connection.poll(self._limits.seconds):
                raise ChildError(
                    "Processing was given up: it took more than {seconds} s.", seconds=f"{self._limits.seconds:g}"
                )
            kind, value = self._connection.recv()
        except (EOFError, OSError):
            raise ChildError("Processing was given up: its process crashed or was killed.") from None
        if kind == "memory":
            raise ChildError("Processing was given up: it needed more than {limit} MB.", limit=self._limits.megabytes)
        if kind == "fault":
            raise ChildError("Processing was given up: it met a fault in the program ({fault}).", fault=value)
        if kind == "error":
            raise value
        return cast(T, value)

    @property
    def is_fit(self) -> bool:
        """Alive, and not holding on to the memory of some large job."""
        return self._process.poll() is None and psutil.Process(self._process.pid).memory_info().rss < _SWOLLEN_BYTES

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            if self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        os.close(self._lifeline)
        self._process.wait()
        self._connection.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


class Children:
    """Up to `size` children, started when needed and used again. Their temporary files go under `scratch`."""

    def __init__(self, size: int, limits: ChildLimits, scratch: Path, *, quiet: bool = True) -> None:
        self.size = size
        self._start: Callable[[], _Child] = lambda: _Child(limits, scratch, quiet)
        self._places = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._closed = False

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a module-level function in a child. Its MtcError or OSError is raised here."""
        with self._places:
            child, keep = self._borrow(), True
            try:
                return child.call(function, arguments)
            except (ChildError, KeyboardInterrupt):
                keep = False
                self._require_open()
                raise
            finally:
                self._give_back(child, keep)

    def retire_idle(self, seconds: float, keep: int = 0) -> None:
        with self._lock:
            while len(self._idle) > keep and time.monotonic() - self._idle[0].idle_since >= seconds:
                self._idle.pop(0).close()

    def close(self) -> None:
        """End every child. Calls in progress and later ones raise StoppedError."""
        with self._lock:
            self._closed = True
            for child in self._busy:
                child.kill()
        self.retire_idle(0)

    def _require_open(self) -> None:
        if self._closed:
            raise StoppedError("The program was stopped.") from None

    def _borrow(self) -> _Child:
        with self._lock:
            self._require_open()
            while self._idle and not self._idle[-1].is_fit:
                self._idle.pop().close()
            child = self._idle.pop() if self._idle else self._start()
            self._busy.add(child)
            return child

    def _give_back(self, child: _Child, keep: bool) -> None:
        with self._lock:
            self._busy.remove(child)
            if keep and not self._closed and child.is_fit:
                child.idle_since = time.monotonic()
                self._idle.append(child)
            else:
                child.close()
