"""Kills `mtc serve` at random moments while files arrive, then checks that each was registered once and whole.

python -m benchmarks.kills [--files 2000] [--kills 50] [--seed 1]
"""

import argparse
import hashlib
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.serving import deliveries, log_of, move_in, start, wait_for_finished
from mtc.settings import load_settings
from mtc.store.office import Office, create_office
from mtc.store.tables import State

_SETTINGS = {"settle_seconds": 0.2, "scan_seconds": 0.2}


def run(office: Office, files: int, kills: int, seed: int) -> list[str]:
    """What went wrong. Prints how many kills left claims behind, to show that they hit work in progress."""
    chance = random.Random(seed)
    sent = {
        f"letter {number}.txt": f"Pismo nr {number} w sprawie działki {number}/{seed}.\n".encode()
        * chance.randint(1, 50)
        for number in range(files)
    }
    arrivals, interrupted = _arrive(office, sent, chance), 0
    for _ in range(kills):
        interrupted += _live_and_die(office, islice(arrivals, -(-files // kills)), chance)
    print(f"{interrupted} of {kills} kills left claimed files behind.")
    for _ in arrivals:
        pass
    server = start(office, "serve", **_SETTINGS)
    try:
        wait_for_finished(office, files, 300)
        time.sleep(1)  # for a doubled file to show itself
    finally:
        server.terminate()
        server.wait()
    return list(_faults(office, sent))


def _arrive(office: Office, sent: dict[str, bytes], chance: random.Random) -> Iterator[None]:
    for name, content in sent.items():
        if chance.random() < 0.7:
            move_in(office, name, content)
        else:
            (office.settings.inbox / name).write_bytes(content)
        yield


def _live_and_die(office: Office, arrivals: Iterator[None], chance: random.Random) -> bool:
    log_of(office).write_bytes(b"")
    server = start(office, "serve", **_SETTINGS)
    try:
        # Most kills wait for the work to begin; the others fall during start-up.
        if chance.random() < 0.9:
            while b"Watching the inbox" not in log_of(office).read_bytes() and server.poll() is None:
                time.sleep(0.01)
        time.sleep(chance.uniform(0, 1.5))
        for _ in arrivals:
            time.sleep(chance.uniform(0, 0.005))
        time.sleep(chance.expovariate(10))
    finally:
        server.kill()
        server.wait()
    return any(office.settings.inbox.glob(".mtc/*"))


def _faults(office: Office, sent: dict[str, bytes]) -> Iterator[str]:
    documents = deliveries(office)
    if sorted(document.name for document in documents) != sorted(sent):
        yield f"{len(sent)} files were sent, and {len(documents)} registered"
    for document in documents:
        content = sent[document.name]
        sha256 = hashlib.sha256(content).hexdigest()
        if document.sha256 != sha256 or office.originals.path(sha256).read_bytes() != content:
            yield f"{document.name} is not intact"
        if document.state != State.WAITING:
            yield f"{document.name} is {document.state}: {document.problem}"
    yield from (f"{path} is still in the inbox" for path in office.settings.inbox.rglob("*") if path.is_file())
    if start(office, "check").wait():
        yield "mtc check failed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("files", 2000), ("kills", 50), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        office = create_office(load_settings({"MTC_HOME": str(Path(folder) / "home")}))
        faults = run(office, options.files, options.kills, options.seed)
    print(*faults or [f"Each of {options.files} files is registered once and intact, and mtc check passes."], sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
