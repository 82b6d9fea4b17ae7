"""An office with a real one's sizes and distributions. It measures speed, and says nothing of accuracy."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from benchmarks.speed.vocabulary import Vocabulary, draw, zipf_shares
from mtc.text.references.land_registers import check_digit

_WORDS = 300
_SENTENCE = 15
_TEMPLATE_WORDS = 45
_STAGES = 4
_CLASS_LEXEMES = 400
_CASE_LEXEMES = 12
_DAYS = 5 * 365
_DAYS_BETWEEN_LETTERS = 20
_UNITS = ("GN", "AB", "OS", "FN", "OR", "ZP", "DR", "SO", "ED", "KM", "PP", "ZK")
_AT_ONCE = 5000


@dataclass(frozen=True)
class Size:
    documents: int
    cases: int
    classes: int
    new_letters: int = 3000


class GeneratedOffice:
    def __init__(self, size, seed=1):
        self._size = size
        self._chance = chance = np.random.default_rng(seed)
        self._words = words = Vocabulary(chance)
        self._symbols = [str(number) for number in sorted(1000 + chance.choice(9000, size.classes, replace=False))]
        self._class_lexemes = chance.integers(200, 6000, (size.classes, _CLASS_LEXEMES))
        self._templates = words.running_text((size.classes, _STAGES, _TEMPLATE_WORDS))
        # The new letters may open cases beyond those of the history.
        cases = size.cases + size.new_letters
        self._class_of = draw(chance, zipf_shares(size.classes, offset=3), cases)
        self._class_of[: size.classes] = np.arange(size.classes)
        self._case_lexemes = chance.integers(2000, words.size, (cases, _CASE_LEXEMES))
        self._party_of = draw(chance, zipf_shares(cases // 2, exponent=0.7), cases)
        self._signs, self._numbers, self._lengths = {}, Counter(), Counter()
        self._today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)

    def write(self, folder):
        """plan.csv, history.jsonl, and letters.jsonl with mail that is still to come."""
        (folder / "plan.csv").write_text("symbol;title;category\n" + "".join(self._plan()), encoding="utf-8")
        cases, days = self._timeline()
        self._write_letters(folder / "history.jsonl", cases, days)
        count = self._size.new_letters
        recent = self._chance.choice(cases[-len(cases) // 20 :], count)
        coming = np.where(self._chance.random(count) < 0.8, recent, self._size.cases + np.arange(count))
        self._write_letters(folder / "letters.jsonl", coming, np.full(count, float(_DAYS)))

    def _plan(self):
        for symbol in sorted({symbol[:length] for symbol in self._symbols for length in range(1, 5)}):
            is_final = symbol in self._symbols
            lexemes = self._class_lexemes[self._symbols.index(symbol), :4] if is_final else [int(symbol)]
            yield f"{symbol};{' '.join(map(self._words.name, lexemes)).capitalize()};{'B5' if is_final else ''}\n"

    def _timeline(self):
        """Each document's case and day, oldest first. Most cases are short and a few run to hundreds of letters."""
        size, chance = self._size, self._chance
        weights = chance.lognormal(0, 1.1, size.cases)
        lengths = 1 + chance.multinomial(size.documents - size.cases, weights / weights.sum())
        spans = np.minimum((lengths - 1) * chance.exponential(_DAYS_BETWEEN_LETTERS, size.cases), _DAYS)
        starts = chance.random(size.cases) * (_DAYS - spans)
        cases = np.repeat(np.arange(size.cases), lengths)
        days = starts[cases] + chance.random(size.documents) * spans[cases]
        order = np.argsort(days)
        return cases[order], days[order]

    def _write_letters(self, path, cases, days):
        with path.open("w", encoding="utf-8") as file:
            for start in range(0, len(cases), _AT_ONCE):
                part = slice(start, start + _AT_ONCE)
                letters = zip(cases[part].tolist(), days[part].tolist(), self._bodies(cases[part]), strict=True)
                for number, (case, day, body) in enumerate(letters, start):
                    letter = {"id": f"{path.stem}-{number}", **self._letter(case, day, body)}
                    file.write(json.dumps(letter, ensure_ascii=False) + "\n")

    def _bodies(self, cases):
        """The class's form for the stage of the case, then general words mixed with the class's and the case's."""
        chance, words, shape = self._chance, self._words, (len(cases), _WORDS)
        classes, source = self._class_of[cases], chance.random(shape)
        of_class = self._class_lexemes[classes[:, None], draw(chance, zipf_shares(_CLASS_LEXEMES, offset=3), shape)]
        of_case = self._case_lexemes[cases[:, None], chance.integers(_CASE_LEXEMES, size=shape)]
        own = words.inflected(np.where(source < 0.03, of_case, of_class))
        bodies = np.where(source < 0.22, own, words.running_text(shape))
        bodies[:, :_TEMPLATE_WORDS] = self._templates[classes, chance.integers(_STAGES, size=len(cases))]
        return words.spell(bodies).tolist()

    def _letter(self, case, day, body):
        chance, moment = self._chance, self._today - timedelta(days=_DAYS - day)
        dice, earlier = chance.random(5), self._lengths[case]
        self._lengths[case] += 1
        sign, place = self._sign(case, moment.year), self._words.name(self._case_lexemes[case, 0])
        party = self._party_of[case] if dice[0] < 0.7 else int(dice[0] * 1000) % 40
        sender = f"{self._words.name(party % 300)} {self._words.name((party + 300) % self._words.size)}"
        title = " ".join([*body[:3], *body[_TEMPLATE_WORDS : _TEMPLATE_WORDS + 3], place]).capitalize()
        sentences = [" ".join(body[at : at + _SENTENCE]).capitalize() + "." for at in range(0, _WORDS, _SENTENCE)]
        sentences.insert(4, f"Kwota {int(dice[1] * 1e5)},00 zł, termin {1 + int(dice[2] * 60)} dni.")
        if dice[3] < 0.6:
            sentences.insert(2, _reference(case, place))
        quoted = f"Znak sprawy: {sign}\n" if earlier and dice[4] < 0.35 else ""
        return {
            "case": sign,
            "category": self._symbols[self._class_of[case]],
            "date": moment.isoformat(timespec="seconds"),
            "title": title,
            "sender": sender,
            "text": f"{sender}\ndnia {moment:%d.%m.%Y} r.\n{quoted}\nDotyczy: {title}\n\n{' '.join(sentences)}\n",
        }

    def _sign(self, case, year):
        if case not in self._signs:
            series = (int(self._class_of[case]), year)
            self._numbers[series] += 1
            unit = _UNITS[series[0] % len(_UNITS)]
            self._signs[case] = f"{unit}.{self._symbols[series[0]]}.{self._numbers[series]}.{year}"
        return self._signs[case]


def _reference(case, place):
    register = f"{case * 37:08}"
    return (
        f"Księga wieczysta JG1K/{register}/{check_digit('JG1K', register)}.",
        f"Działka nr {case % 997 + 1}/{case % 13 + 1}, obręb {place}.",
        f"Adres: ul. {place} {case % 89 + 1}/{case % 31 + 1}.",
        f"Ogłoszenie nr 2026/BZP {register}/01.",
    )[case % 4]
