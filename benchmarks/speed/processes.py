"""Runs `mtc` as its users do, with the default settings, and watches it from outside."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil

_COMMAND = Path(sys.executable).with_name("mtc")
_PATIENCE_SECONDS = 3600


def _start(arguments, home, output, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MTC_")}
    environment = {**inherited, "MTC_HOME": str(home), **variables}
    return subprocess.Popen([_COMMAND, *map(str, arguments)], env=environment, stdout=output, stderr=output)


def memory_of(process, kind):
    """Of a process and all below it, in gigabytes. `kind` is rss, or the slower and fairer pss."""
    total = 0
    with suppress(psutil.Error):
        top = psutil.Process(process.pid)
        for each in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                total += each.memory_full_info().pss if kind == "pss" else each.memory_info().rss
    return total / 1e9


@contextmanager
def _command(arguments, home, **variables):
    with tempfile.TemporaryFile() as output:
        with _start(arguments, home, output, **variables) as process:
            yield process
        if process.wait():
            output.seek(0)
            raise RuntimeError(f"mtc {arguments[0]} failed: {output.read().decode()[-2000:]}")


def timed(*arguments, home, **variables):
    """The seconds that a command takes."""
    started = time.perf_counter()
    with _command(arguments, home, **variables):
        pass
    return time.perf_counter() - started


def timed_with_peak(*arguments, home):
    """Its seconds, and its peak gigabytes as seen five times a second."""
    started, peak = time.perf_counter(), 0
    with _command(arguments, home) as process:
        while process.poll() is None:
            peak = max(peak, memory_of(process, "rss"))
            time.sleep(0.2)
    return time.perf_counter() - started, peak


@dataclass(frozen=True)
class Server:
    home: Path
    address: str
    process: subprocess.Popen
    seconds_to_start: float


@contextmanager
def serving(home):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", home.with_suffix(".log")
    with log.open("wb") as output, httpx2.Client(trust_env=False) as client:
        started = time.perf_counter()
        process = _start(["serve", "--port", port], home, output)

        def is_ready():
            if process.poll() is not None:
                raise RuntimeError(f"mtc serve has ended: {log.read_text()[-2000:]}")
            with suppress(httpx2.TransportError):
                return client.get(f"{address}/healthz").is_success

        try:
            wait_until(is_ready, every=0.02)
            yield Server(home, address, process, time.perf_counter() - started)
        finally:
            process.terminate()
            try:
                process.wait(120)
            except subprocess.TimeoutExpired:
                process.kill()


def wait_until(condition, every):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The daemon did not finish within an hour.")
        time.sleep(every)
