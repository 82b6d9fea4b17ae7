from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from mtc.errors import ConflictError, InputError
from mtc.records.filing import open_case, undo
from mtc.records.numbering import NewCase
from mtc.records.plan import set_class_deadline
from mtc.store.connecting import connect
from mtc.store.tables import State


def test_each_unit_class_and_year_counts_from_one(hall):
    signs = [hall.open().sign, hall.open().sign, hall.open(unit="oś").sign, hall.open(symbol="0050").sign]
    # Already New Year's Day in Warsaw.
    hall.now = datetime(2026, 12, 31, 23, 30, tzinfo=UTC)

    assert signs == ["GN.6840.1.2026", "GN.6840.2.2026", "OŚ.6840.1.2026", "GN.0050.1.2026"]
    assert hall.open().sign == "GN.6840.1.2027"


def test_new_cases_opened_at_once_get_different_signs(hall):
    def open_on_its_own_connection(document):
        with closing(connect(hall.office.settings)) as database:
            return open_case(replace(hall.office, database=database), None, document, NewCase("6840", unit="GN"))

    with ThreadPoolExecutor(6) as pool:
        opened = list(pool.map(open_on_its_own_connection, [hall.letter() for _ in range(6)]))

    assert sorted(each.case.sign for each in opened) == [f"GN.6840.{number}.2026" for number in range(1, 7)]


def test_numbers_continue_from_imported_ones(hall):
    signs = ("gn. 6840. 9 .2026", "GN.6840.11.3.2026.AB", "GN.6840.70.2025", "OŚ.6840.40.2026", "teczka 99")
    hall.import_lines(*({"case": sign} for sign in signs))

    assert hall.open().sign == "GN.6840.12.2026"


def test_numbers_continue_from_a_sign_written_with_slashes(hall):
    hall.import_lines({"case": "GN/6840/7/2026"})

    assert hall.open().sign == "GN.6840.8.2026"


def test_the_number_of_a_cancelled_case_is_not_issued_again(hall):
    hall.open(document := hall.letter())
    undo(hall.office, None, document)

    assert hall.open(document).sign == "GN.6840.2.2026"


def test_a_typed_sign_is_normalised_and_names_its_unit(hall):
    case = hall.open(sign=" oś. 6840 .07. 2026.AB")

    assert (case.sign, case.unit) == ("OŚ.6840.7.2026", "OŚ")
    assert hall.open(unit="OŚ").sign == "OŚ.6840.8.2026"
    with pytest.raises(ConflictError, match="already a case"):
        hall.open(sign="OS.6840.7.2026")


def test_an_office_whose_system_issues_signs_types_any_name(sqlite_hall):
    sqlite_hall.configure(issue_signs=False)
    document = sqlite_hall.letter()

    with pytest.raises(InputError, match="type the new case's sign"):
        sqlite_hall.open(document)
    case = sqlite_hall.open(document, sign="EZD/17/A")
    undo(sqlite_hall.office, None, document)
    assert sqlite_hall.open(document, sign="ezd/17/a").id == case.id
    assert sqlite_hall.signed("EZD/17/A").is_open


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ({"symbol": "68"}, "not final"),
        ({"symbol": "9999"}, "no class 9999"),
        ({"unit": "XX"}, "no unit XX"),
        ({"sign": "sprawa Nowaka"}, "not a case sign"),
        ({"sign": "GN.6131.1.2026"}, "not in class 6840"),
        ({"title": "x" * 501}, "longer than 500"),
    ],
)
def test_a_refused_case_takes_no_number(sqlite_hall, new, cause):
    document = sqlite_hall.letter()

    with pytest.raises(InputError, match=cause):
        sqlite_hall.open(document, **new)

    assert sqlite_hall.document(document).state == State.WAITING
    assert sqlite_hall.open(document).sign == "GN.6840.1.2026"


def test_a_deadline_runs_from_receipt_and_ends_on_a_working_day(sqlite_hall):
    set_class_deadline(sqlite_hall.office, None, "6840", 14)

    # 1 May 2026 is a holiday and a Friday.
    assert sqlite_hall.open(sqlite_hall.letter(day="2026-04-17")).deadline == date(2026, 5, 4)
