import json

import pytest
from lxml import html

from tests.engine.histories import history
from tests.service.running import file_cases, sign_of
from tests.support import mtc


@pytest.fixture
def corpus(tmp_path):
    lines = [
        {
            "id": f"d{each.document}",
            "case": sign_of(each.cases[0] - 1),
            "category": each.category,
            "date": each.letter.received_at.isoformat(),
            "text": each.letter.text,
        }
        for each in history(40).decisions
    ]
    path = tmp_path / "<b>corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def _rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_corpus_needs_no_home_and_gives_figures_predictions_and_a_report(corpus, tmp_path):
    predictions, report, home = tmp_path / "out.jsonl", tmp_path / "report.html", tmp_path / "no-home"
    options = ["--method", "combined", "--method", "fuzzy", "--auto-file", 0.02, "--json"]
    done = mtc("evaluate", corpus, *options, "--predictions", predictions, "--report", report, home=home)

    combined, fuzzy = _rows(done.stdout)
    assert (combined["method"], fuzzy["method"]) == ("combined", "fuzzy")
    assert combined["case_error"] < 0.1
    assert (combined["auto_threshold"], combined["auto_filed"]) == (None, 0)
    rows = _rows(predictions.read_text())
    assert [row["id"] for row in rows] == [f"d{number}" for number in range(84, 120)]
    assert {"case", "category", "probability", "reasons"} <= rows[0]["suggestions"][0].keys()
    page = html.fromstring(report.read_text())
    assert corpus.name in page.findtext(".//h1")
    assert len(page.findall(".//svg")) >= 2
    assert not home.exists()


def test_without_a_corpus_it_replays_the_offices_own_history(office):
    assert "no filed documents" in mtc("evaluate", home=office.settings.home, check=False).stderr
    file_cases(office, range(12))
    table = mtc("evaluate", home=office.settings.home).stdout
    assert ["follow_up_top1", "1.000"] in [line.split() for line in table.splitlines()]


@pytest.mark.parametrize(
    ("options", "cause"), [(["--method", "knn"], "no method knn"), (["--auto-file", "2"], "such as 0.02")]
)
def test_a_wrong_option_is_named(corpus, options, cause):
    done = mtc("evaluate", corpus, *options, check=False)
    assert done.returncode
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_results_never_overwrite_the_corpus(corpus):
    before = corpus.read_bytes()
    assert mtc("evaluate", corpus, "--predictions", corpus, check=False).returncode
    assert corpus.read_bytes() == before
