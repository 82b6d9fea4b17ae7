"""Reads scans with one `mtc worker`, with two, and with two of which one is killed midway.

python -m benchmarks.workers postgresql://user@host/empty_database [--scans 200]

Each worker gets one reader, so the speed-up needs a free core for each. The scans are one page of a few lines.
"""

import argparse
import io
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from subprocess import Popen

from PIL import Image, ImageDraw, ImageFont
from sqlalchemy import func, select

from benchmarks.serving import deliveries, finished, log_of, move_in, start, wait_for_finished
from mtc.settings import load_settings
from mtc.store.office import Office, create_office
from mtc.store.tables import Document, State


def scan(number: int) -> bytes:
    page = Image.new("L", (1400, 420), "white")
    lines = f"Wniosek numer {number} o wydanie zezwolenia\nna budowe zjazdu z drogi gminnej\ndo nowego domu przy lesie."
    ImageDraw.Draw(page).multiline_text((80, 80), lines, font=ImageFont.load_default(52), spacing=30)
    saved = io.BytesIO()
    page.save(saved, "PNG", dpi=(300, 300))
    return saved.getvalue()


def _stop(process: Popen[bytes]) -> None:
    process.terminate()
    process.wait()


def _round(office: Office, scans: int, workers: int, *, kill_one: bool = False) -> float:
    """Seconds from the first scan's arrival until the last has suggestions."""
    before = finished(office)
    pages = {f"scan {number}.png": scan(number) for number in range(before, before + scans)}
    log_of(office).write_bytes(b"")
    with ExitStack() as running:
        processes = [start(office, "serve"), *(start(office, "worker", readers=1) for _ in range(workers))]
        for process in processes:
            running.callback(_stop, process)
        while (log := log_of(office).read_text()).count("The worker is ready") < workers or "Serving at" not in log:
            if any(process.poll() is not None for process in processes):
                raise SystemExit(log)
            time.sleep(0.1)
        began = time.monotonic()
        for name, content in pages.items():
            move_in(office, name, content)
        if kill_one:
            wait_for_finished(office, before + scans // 2)
            processes[-1].kill()
        wait_for_finished(office, before + scans)
        return time.monotonic() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database_url")
    parser.add_argument("--scans", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        variables = {"MTC_HOME": str(Path(folder) / "home"), "MTC_DATABASE_URL": options.database_url}
        office = create_office(load_settings(variables))
        with office.database.read() as session:
            if session.scalar(select(func.count()).select_from(Document)):
                raise SystemExit("The database must be empty.")
        one, two = _round(office, options.scans, 1), _round(office, options.scans, 2)
        print(f"One worker: {one:.1f} s. Two workers: {two:.1f} s. Speed-up: {one / two:.2f}.")
        killed = _round(office, options.scans, 2, kill_one=True)
        retried = log_of(office).read_text().count("Retrying the job")
        print(f"Two workers, one killed midway: {killed:.1f} s. Jobs retried: {retried}.")
        documents = deliveries(office)
    is_once = len(documents) == len({document.name for document in documents}) == 3 * options.scans
    if not is_once or any(document.state != State.WAITING for document in documents):
        raise SystemExit("Some scans were lost, doubled or not read.")
    print("Each scan is registered once and read.")


if __name__ == "__main__":
    main()
