"""The daemon's threads. Each repeats one step, and outlives whatever that step raises."""

import threading
from collections.abc import Callable

from mtc.intake.children import StoppedError
from mtc.service.health import Complaint, Health


class Chore:
    """`step` does what there is to do and returns how many seconds may pass before the next one."""

    def __init__(
        self, name: str, step: Callable[[], float], health: Health, complaint: Complaint, retry_seconds: float = 2
    ) -> None:
        self.name = name
        self._step = step
        self._health = health
        self._complaint = complaint
        self._retry_seconds = retry_seconds
        self._woken = threading.Event()
        self._stopping = threading.Event()
        # A call into a dead network share never returns, and must not keep the process from ending.
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()

    def join(self, seconds: float) -> None:
        if self._thread.is_alive():
            self._thread.join(seconds)

    def _run(self) -> None:
        while True:
            self._woken.clear()
            if self._stopping.is_set():
                return
            try:
                pause = self._step()
            except StoppedError:
                return
            except Exception as error:
                self._health.report(self.name, error, self._complaint)
                self._stopping.wait(self._retry_seconds)
            else:
                self._health.clear(self.name)
                self._woken.wait(pause)
