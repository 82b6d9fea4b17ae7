import json
import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.engine.period import Dated, Estimate, Period, PeriodModel, divide
from mtc.errors import InputError
from mtc.text.analysis import analyzer_for
from tests.support import mtc

COMMON = "w sprawie działki i domu oraz drogi na wsi"
STYLES = {
    1975: "obywatel naczelnik tudzież towarzysz prezydium gromada",
    1995: "zarząd faks prywatyzacja kuroniówka dyskietka rejon",
    2025: "portal elektronicznie profil zaufany aplikacja klauzula",
}


def letter(year, seed=0):
    words = (STYLES[year] + " " + COMMON).split()
    return " ".join(random.Random(seed).choices(words, k=40))


def history():
    return [Dated(letter(year, seed), year, f"{year}-{seed}") for year in STYLES for seed in range(1, 13)]


def test_style_gives_the_period_and_digits_do_not():
    model = PeriodModel(history(), analyzer_for("pl"))
    for year, estimate in zip(STYLES, model.estimate([letter(year) for year in STYLES]), strict=True):
        assert estimate.likeliest.first_year <= year <= estimate.likeliest.last_year
        assert sum(period.probability for period in estimate.periods) == pytest.approx(1)
    assert model.estimate([letter(1975) + " 2025"]) == model.estimate([letter(1975)])


def test_the_range_is_the_shortest_likely_run():
    periods = [Period(year, year, share) for year, share in enumerate([0.05, 0.5, 0.375, 0.075], 2001)]
    assert Estimate(periods).range == Period(2002, 2003, 0.875)


@pytest.mark.parametrize("kept", [0, 12, 14])
def test_a_history_of_one_period_dates_nothing(kept):
    with pytest.raises(InputError, match="too short"):
        PeriodModel(history()[:kept], analyzer_for("pl"))


@given(st.lists(st.tuples(st.integers(1950, 2030), st.integers(0, 40)), min_size=20))
def test_periods_cover_the_history_and_each_has_enough_cases(pairs):
    with suppress(InputError):
        spans = divide([Dated("", year, str(case)) for year, case in pairs])
        assert all(sum(first <= year <= last for first, last in spans) == 1 for year, _ in pairs)
        assert all(len({case for year, case in pairs if first <= year <= last}) >= 5 for first, last in spans)


def test_the_command_learns_from_dated_documents_only(tmp_path):
    home, corpus, scan = tmp_path / "home", tmp_path / "history.jsonl", tmp_path / "stare pismo.txt"
    lines = [{"case": f"undated {seed}", "text": letter(1975, seed)} for seed in range(20, 40)]
    lines += [{"case": each.case, "date": f"{each.year}-05-01", "text": each.text} for each in history()]
    corpus.write_text("".join(json.dumps({"id": n, "category": "a", **line}) + "\n" for n, line in enumerate(lines)))
    scan.write_text(letter(1975), encoding="utf-8")
    mtc("init", home=home)
    mtc("import", "history", corpus, home=home)

    row = json.loads(mtc("period", scan, "--json", home=home).stdout)
    assert row["first_year"] == 1975
    assert row["probability"] >= 0.8
    assert row["periods"][-1]["last_year"] == 2025

    scan.write_text("12.05.1975")
    assert "too few words" in mtc("period", scan, home=home, check=False).stderr
