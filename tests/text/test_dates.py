from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.text.dates import find_dates, parse_date


@pytest.mark.parametrize(
    "written",
    [
        "5 października 2026 r.",
        "dnia 05 PAZDZIERNIKA 2026roku",
        "5-go października 2026",
        "5 październik 2026",
        "5\xa0paź\xa02026",
        "05.10.2026r.",
        "5. 10. 2026",
        "05-10-2026",
        "5/10/2026",
        "05.10.26 r.",
        "5 X 2026",
        "5.X.2026",
        "2026-10-05",
        "2026.10.05",
        "2026-10-05T14:30:00+02:00",
        "05.10.2026 14:30",
        "5th October 2026",
        "October 5, 2026",
        "Oct. 5, 2026",
    ],
)
def test_every_spelling_gives_the_same_day(written):
    assert parse_date(written) == date(2026, 10, 5)
    assert [found.date for found in find_dates(f"Pismo, {written} doszło")] == [date(2026, 10, 5)]


@pytest.mark.parametrize("text", ["31.02.2026", "GN.6840.2.11.2026", "Nr 124/11/2020", "5 osób 2026", "maj 2026", ""])
def test_what_is_no_date(text):
    assert find_dates(text) == []


def test_a_field_must_hold_one_date_and_nothing_else():
    assert parse_date("5.10.26") == date(2026, 10, 5)
    assert parse_date("po 5.10.2026") is None
    assert parse_date("5.10.2026, 6.10.2026") is None


@given(st.dates(date(1800, 1, 1), date(2099, 12, 31)), st.sampled_from(["%d.%m.%Y", "%Y-%m-%d", "%d %B %Y"]))
def test_spans_point_at_the_date(day, spelling):
    text = f"Łódź, {day:{spelling}} r."
    (found,) = find_dates(text)
    assert (found.date, text[found.start : found.end]) == (day, f"{day:{spelling}}")
