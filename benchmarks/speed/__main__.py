"""Measures speed and prints a table. Run it on a quiet machine: make bench ARGS='--help'."""

import argparse
import json
import os
import platform
import sys
import tempfile
import traceback
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import psutil

from benchmarks.speed import commands, intake, serving
from benchmarks.speed.figures import HEADER, table_row
from benchmarks.speed.generated_office import Size
from benchmarks.speed.workbench import Amounts, Workbench

SIZES = {
    "tiny": Size(documents=500, cases=100, classes=12, new_letters=150),
    "usual": Size(documents=50_000, cases=10_000, classes=300),
    "large": Size(documents=500_000, cases=100_000, classes=300),
}
_FULL = Amounts(requests=200, burst=2000, scans=24, long_pdf_pages=500, deliveries=20_000)
_TRIAL = Amounts(requests=10, burst=60, scans=2, long_pdf_pages=20, deliveries=100)

_ON_GENERATED = {
    "import": commands.importing,
    "train": commands.training,
    "commands": commands.starting,
    "serve": serving.at_rest,
    "load": serving.under_load,
    "upkeep": commands.upkeep,
}
_ON_CORPUS = {"inbox": intake.bursts, "scans": intake.scans, "soak": intake.soak}
_SECTIONS = [*_ON_GENERATED, *_ON_CORPUS, "evaluate"]


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--size", nargs="+", choices=SIZES, default=["usual", "large"], help="tiny only shows that everything runs")
    add("--only", nargs="+", choices=_SECTIONS, default=_SECTIONS, metavar="SECTION", help=", ".join(_SECTIONS))
    add(
        "--corpus", type=Path, help="real texts for inbox, scans and soak; without it they use a small generated office"
    )
    add("--evaluate", type=Path, metavar="CORPUS", help="what to time mtc evaluate on; English if named en-*")
    add("--work", type=Path, help="keep the offices here; later runs reuse them unless they measure import or train")
    add("--json", type=Path, metavar="FILE", help="also write the figures here")
    options = parser.parse_args()
    for path in filter(None, (options.corpus, options.evaluate)):
        if not path.is_file():
            parser.error(f"there is no file {path}")
    return options


def planned_sections(options, work):
    """The office, the name and the measuring of each section that is to run."""
    for size in options.size:
        bench = Workbench.generated(work / size, _TRIAL if size == "tiny" else _FULL, SIZES[size])
        yield from ((size, name, partial(measure, bench)) for name, measure in _ON_GENERATED.items())
    amounts = _TRIAL if options.size == ["tiny"] else _FULL
    office = _stem(options.corpus) if options.corpus else "tiny"
    if options.corpus:
        bench = Workbench.from_corpus(work / f"corpus-{office}", amounts, options.corpus)
    else:
        bench = Workbench.generated(work / office, amounts, SIZES[office])
    yield from ((office, name, partial(measure, bench)) for name, measure in _ON_CORPUS.items())
    if options.evaluate:
        yield _stem(options.evaluate), "evaluate", partial(commands.evaluating, options.evaluate, work / "no-home")


def _stem(path):
    return path.name.partition(".")[0]


def describe_machine():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    cores, gigabytes = len(os.sched_getaffinity(0)), psutil.virtual_memory().total / 2**30
    return f"{processor}, {cores} cores, {gigabytes:.0f} GiB, Python {platform.python_version()}"


def main():
    options = parse_options()
    report = {"machine": describe_machine(), "figures": [], "failed": []}
    print(report["machine"], "", HEADER, sep="\n", flush=True)
    with nullcontext(options.work) if options.work else tempfile.TemporaryDirectory(prefix="mtc-bench-") as work:
        for office, section, measure in planned_sections(options, Path(work).absolute()):
            try:
                for figure in measure() if section in options.only else ():
                    report["figures"].append(figure.record(office))
                    print(table_row(report["figures"][-1]), flush=True)
            except Exception:  # an hour's other figures are still worth having
                traceback.print_exc()
                report["failed"].append(f"{section} ({office})")
            if options.json:
                options.json.write_text(json.dumps(report, indent=2) + "\n")
    if report["failed"]:
        sys.exit(f"Not measured: {', '.join(report['failed'])}.")


if __name__ == "__main__":
    main()
