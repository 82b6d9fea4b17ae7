"""Long work in batches, some of them done ahead of the one that is being used."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """As in `itertools` from Python 3.12."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def worked_ahead(work: Callable[[T], R], batches: Iterable[T], threads: int = 1) -> Iterator[tuple[T, R]]:
    """Each batch with its result, in order. Unlike `Executor.map`, it holds only a few batches at a time."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[tuple[T, Future[R]]] = deque()
        for batch in batches:
            waiting.append((batch, pool.submit(work, batch)))
            if len(waiting) > threads:
                ready, result = waiting.popleft()
                yield ready, result.result()
        yield from ((ready, result.result()) for ready, result in waiting)
