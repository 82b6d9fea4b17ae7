"""The inbox of an office trained on a real corpus, against the floors that the bare libraries set."""

import statistics
import time

from benchmarks.speed import papers
from benchmarks.speed.clients import desk_at
from benchmarks.speed.figures import Figure
from benchmarks.speed.processes import memory_of

_SINGLE_FILES = 9
_SOAK_STEPS = 10


def bursts(bench):
    count, letters = bench.amounts.burst, bench.letters
    with bench.trained_home() as home, desk_at(home) as desk:
        waits = []
        for path in desk.prepare(letters, _SINGLE_FILES):
            time.sleep(0.3)  # each meets an idle daemon
            waits.append(desk.deliver([path]))
        yield Figure("one file until it has suggestions, median", statistics.median(waits), "s")
        yield Figure("one file until it has suggestions, slowest", max(waits), "s")

        yield Figure("burst of text files", count / desk.deliver(desk.prepare(letters, count)), "/s")

        pdfs = desk.prepare(letters, count, ".pdf", lambda text, path: path.write_bytes(papers.two_page_pdf(text)))
        floor = papers.pdfs_a_second(pdfs)
        rate = count / desk.deliver(pdfs)
        yield Figure("burst of two-page PDFs", rate, "/s")
        yield Figure("floor: pypdfium2 alone on one core", floor, "/s")
        yield Figure("PDFs against pypdfium2 alone", rate / floor, "x")

        pages = bench.amounts.long_pdf_pages
        (long := home.with_name("long.pdf")).write_bytes(papers.long_pdf([each.text for each in letters], pages))
        yield Figure(f"a PDF of {pages} pages until it has suggestions", desk.deliver([long]), "s")


def scans(bench):
    with bench.trained_home() as home, desk_at(home) as desk:
        pages = desk.prepare(bench.letters, bench.amounts.scans, ".png", papers.save_scan)
        floor = papers.tesseract_pages_a_second(pages)
        rate = len(pages) / desk.deliver(pages)
        yield Figure("scanned pages", rate, "/s")
        yield Figure("floor: Tesseract alone on one core", floor, "/s")
        yield Figure("scans against Tesseract alone", rate / floor, "x")


def soak(bench):
    step, memory = bench.amounts.deliveries // _SOAK_STEPS, []
    with bench.trained_home() as home, desk_at(home) as desk:
        for _ in range(_SOAK_STEPS):
            desk.deliver(desk.prepare(bench.letters, step))
            memory.append(memory_of(desk.server.process, "pss"))
    for steps in (1, _SOAK_STEPS // 2, _SOAK_STEPS):
        yield Figure(f"memory (PSS) after {steps * step:,} deliveries", memory[steps - 1], "GB")
