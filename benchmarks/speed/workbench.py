"""One office's folder in the work folder. Each step is made when first needed, and kept for later runs."""

import json
import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from benchmarks.speed.generated_office import GeneratedOffice
from benchmarks.speed.processes import timed, timed_with_peak
from mtc.text.corpus import read_corpus


@dataclass(frozen=True)
class Amounts:
    requests: int
    burst: int
    scans: int
    long_pdf_pages: int
    deliveries: int


class Workbench:
    def __init__(self, folder, amounts, write_sources):
        self.folder = folder
        self.amounts = amounts
        self._write_sources = write_sources

    @classmethod
    def generated(cls, folder, amounts, size):
        return cls(folder, amounts, lambda sources: GeneratedOffice(size).write(sources))

    @classmethod
    def from_corpus(cls, folder, amounts, corpus):
        """The first 70% is the history. The mail starts with the rest, and goes on with the history's own texts."""

        def write(sources):
            names = ("id", "case", "category", "date", "title", "sender", "text")
            lines = [{name: getattr(line, name) for name in names} for line in read_corpus(corpus)]
            lines = [json.dumps(line, default=str) + "\n" for line in lines]
            cut = int(0.7 * len(lines))
            (sources / "history.jsonl").write_text("".join(lines[:cut]))
            (sources / "letters.jsonl").write_text("".join(lines[cut:] + lines[:cut]))

        return cls(folder, amounts, write)

    @cached_property
    def letters(self):
        return list(read_corpus(self.sources() / "letters.jsonl"))

    def sources(self):
        if not (self.folder / "sources").exists():
            with self._making("sources") as sources:
                sources.mkdir()
                self._write_sources(sources)
        return self.folder / "sources"

    def import_history(self):
        """Documents a second."""
        history, plan = self.sources() / "history.jsonl", self.sources() / "plan.csv"
        with self._making("imported") as home:
            timed("init", home=home)
            if plan.exists():
                timed("import", "jrwa", plan, home=home)
            seconds = timed("import", "history", history, home=home)
        with history.open("rb") as lines:
            return sum(1 for _ in lines) / seconds

    def train(self):
        """Seconds and peak gigabytes."""
        if not (self.folder / "imported").exists():
            self.import_history()
        with self._making("trained") as home:
            shutil.copytree(self.folder / "imported", home)
            return timed_with_peak("train", home=home)

    @contextmanager
    def trained_home(self):
        """A copy, so that every section starts from the same office."""
        if not (self.folder / "trained").exists():
            self.train()
        scratch = self.folder / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        home = shutil.copytree(self.folder / "trained", scratch / "home", symlinks=True)
        os.sync()  # or the first commit that is measured would wait for this copy
        yield home
        shutil.rmtree(scratch)  # after a failure it stays, with the daemon's log

    @contextmanager
    def _making(self, name):
        partial, whole = self.folder / f"{name}.partial", self.folder / name
        for folder in (partial, whole):
            shutil.rmtree(folder, ignore_errors=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.rename(whole)
