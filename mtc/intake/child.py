"""The program that a limited child process runs: it calls the functions sent to it, one at a time."""

import gc
import os
import pickle
import resource
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from mtc.errors import MtcError

# At Python's default of 700, imports and training keep stopping to find no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _limit(megabytes: int, niceness: int) -> None:
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    allowed = megabytes << 20 if ceiling == resource.RLIM_INFINITY else min(megabytes << 20, ceiling)
    resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(niceness)
    with suppress(OSError):
        # When the whole machine runs out of memory, the kernel should end this process, not the daemon.
        Path("/proc/self/oom_score_adj").write_text("1000")


def _answer(connection: Connection) -> tuple[str, object]:
    request = connection.recv_bytes()
    try:
        function, arguments = pickle.loads(request)
        return "result", function(*arguments)
    except (MtcError, OSError) as error:
        return "error", error
    except MemoryError:
        return "memory", None
    except Exception as error:
        return "fault", describe_fault(error)


def describe_fault(error: BaseException) -> str:
    """What was raised and where, without its message, which may quote a document."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"


def main() -> None:
    descriptor, megabytes, niceness = map(int, sys.argv[1:])
    _limit(megabytes, niceness)
    os.set_inheritable(descriptor, False)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with Connection(descriptor) as connection, suppress(EOFError):
        while True:
            connection.send(_answer(connection))


if __name__ == "__main__":
    main()
