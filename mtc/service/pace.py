"""Background work gives way to people. One interpreter runs both, so a burst of mail would slow every page."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# Mail must keep moving, however busy the desks are.
_LONGEST_WAIT = 0.12
# A form's answer leads straight to the next page.
_LINGER = 0.01
# A request that lasts longer is an upload or a download, and mostly waits for the network.
_LONGEST_REQUEST = 0.5
_BUSY_SECONDS = 2
_SMALL_BATCH = 3


class Pace:
    def __init__(self) -> None:
        self._requests = 0
        self._wanted_until = 0.0

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Around a request that somebody waits for. Call it from one thread only."""
        self._requests += 1
        self._wanted_until = time.monotonic() + _LONGEST_REQUEST
        try:
            yield
        finally:
            self._requests -= 1
            if not self._requests:
                self._wanted_until = time.monotonic() + _LINGER

    def give_way(self) -> None:
        """Call it between pieces of work, holding no lock."""
        latest = time.monotonic() + _LONGEST_WAIT
        while (left := min(latest, self._wanted_until) - time.monotonic()) > 0:
            time.sleep(min(left, _LINGER))

    def between(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            yield item
            self.give_way()

    def batch(self, usual: int) -> int:
        """A clerk's change waits for the batch that is being committed, so batches shrink while clerks work."""
        return _SMALL_BATCH if time.monotonic() < self._wanted_until + _BUSY_SECONDS else usual
