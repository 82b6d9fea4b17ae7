import json
import lzma
from datetime import UTC, date, datetime

import pytest

from mtc.errors import InputError
from mtc.text.corpus import read_corpus

LINE = {
    "id": "a",
    "case": "GN.6840.1.2026",
    "category": "6840",
    "date": "2026-03-14",
    "text": "Sprzedaż łąki Żółwia",
}


@pytest.fixture
def read(tmp_path):
    def lines_of(data):
        (tmp_path / "history.jsonl").write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_corpus(tmp_path / "history.jsonl"))

    return lines_of


def written(*changes):
    return "".join(json.dumps(LINE | change, ensure_ascii=False) + "\n" for change in changes)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1250"),
        lambda text: text.replace("\n", "\r\n") + " \r\n",
        lambda text: text.replace('"case"', '"Case "').replace('"6840"', "6840"),
        lambda text: lzma.compress(text.encode()),
    ],
)
def test_however_it_was_saved(read, save):
    assert read(save(written({}, {}))) == read(written({}, {}))


@pytest.mark.parametrize("day", ["14.03.2026", "14 marca 2026 r.", "14/03/2026", "2026/03/14", "2026-03-14T00:00:00Z"])
def test_however_a_date_is_spelled(read, day):
    assert read(written({"date": day}))[0].date == datetime(2026, 3, 14, tzinfo=UTC)


def test_one_late_day_settles_the_order_of_dates_with_slashes(read):
    assert read(written({"date": "02/03/2026"}, {"date": "14/03/2026"}))[0].date.month == 3


@pytest.mark.parametrize(("said", "closed"), [(True, True), ("NIE", False), ("1.04.2026", date(2026, 4, 1))])
def test_a_case_is_closed_by_a_word_or_a_date(read, said, closed):
    assert read(written({"closed": said}))[0].closed == closed


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (written({}, {"date": "02/03/2026"}), "line 2, “02/03/2026” may have its day or its month first"),
        (written({"date": "3/14/2026"}), "is not a date"),
        (written({"date": "0001-01-01"}), "is not a date"),
        (written({"id": None}), "Line 1 has no id"),
        (written({"text": ["a"]}), "text must be text"),
        (written({}) + '{"id": ', "Line 2 is not one whole JSON object"),
        (json.dumps([LINE], indent=1), "starts a JSON array"),
        (lzma.compress(written({}).encode())[:-20], "damaged or cut short"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)
