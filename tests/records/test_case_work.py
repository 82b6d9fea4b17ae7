from datetime import date

import pytest

from mtc.errors import ConflictError, InputError
from mtc.records import cases, regrouping
from mtc.records.browsing import CaseFilter, case_view, list_cases
from mtc.records.calendar import retention
from mtc.records.corrections import add_note, correct_document
from mtc.records.filing import undo
from mtc.records.numbering import NewCase
from mtc.records.search import search_cases
from tests.records.town_hall import TODAY


def listed(hall, **wanted):
    return [case.id for case in list_cases(hall.office, None, CaseFilter(**wanted)).items]


def test_a_moved_document_takes_the_class_of_its_new_case(hall):
    source, target = hall.case("a", "b"), hall.case("c", symbol="6131")
    first, second = hall.ids(source)

    regrouping.move_document(hall.office, None, second, source.id, target.id)
    assert (hall.titles(source), hall.titles(target)) == (["a"], ["b", "c"])
    assert hall.document(second).class_symbol == "6131"

    regrouping.move_document(hall.office, None, first, source.id, target.id)
    assert hall.fresh(source).voided
    assert listed(hall) == [target.id]
    with pytest.raises(ConflictError, match="cancelled"):
        hall.file(hall.letter(), source)


def test_a_document_may_be_in_several_cases_but_not_in_none(hall):
    first, second = hall.case("a", "wspólne"), hall.case("b", symbol="6131")
    shared = hall.ids(first)[1]

    regrouping.add_to_case(hall.office, None, shared, second.id)
    assert (hall.titles(first), hall.titles(second)) == (["a", "wspólne"], ["wspólne", "b"])
    with pytest.raises(ConflictError, match="already in case"):
        regrouping.add_to_case(hall.office, None, shared, second.id)

    regrouping.remove_from_case(hall.office, None, shared, first.id)
    assert (hall.titles(first), hall.document(shared).class_symbol) == (["a"], "6131")
    with pytest.raises(ConflictError, match="only case"):
        regrouping.remove_from_case(hall.office, None, shared, second.id)


def test_a_merged_case_leads_to_the_one_that_took_it_over(hall):
    source, target = hall.case("a", "b"), hall.case("c")
    regrouping.add_to_case(hall.office, None, hall.ids(source)[1], target.id)
    cases.assign_case(hall.office, None, source.id, unit="GN", deadline=date(2026, 7, 1))
    with pytest.raises(InputError, match="another case"):
        regrouping.merge_cases(hall.office, None, source.id, source.id)

    regrouping.merge_cases(hall.office, None, source.id, target.id)

    assert hall.file(hall.letter("d"), source).id == target.id
    assert (hall.titles(source), hall.titles(target)) == ([], ["a", "b", "c", "d"])
    assert hall.fresh(target).deadline == date(2026, 7, 1)
    with pytest.raises(ConflictError, match="continues under another sign"):
        cases.reopen_case(hall.office, None, source.id)


def test_a_split_opens_a_case_with_some_of_the_documents(hall):
    source = hall.open(hall.letter("a", day="2026-01-01"))
    hall.file(hall.letter("b", day="2026-02-01"), source)
    with pytest.raises(InputError, match="but not all"):
        regrouping.split_case(hall.office, None, source.id, hall.ids(source), NewCase("6840"))

    target = regrouping.split_case(hall.office, None, source.id, hall.ids(source)[:1], NewCase("6840"))

    assert (target.sign, target.title, hall.titles(target)) == ("GN.6840.2.2026", "a", ["a"])
    assert (hall.titles(source), hall.fresh(source).opened_on) == (["b"], date(2026, 2, 1))


def test_a_case_and_its_old_sign_point_at_each_other(hall):
    old = hall.case("a")
    cases.close_case(hall.office, None, old.id)

    new = regrouping.reregister_case(hall.office, None, old.id, NewCase("6131", unit="OŚ"))

    assert (new.sign, new.is_open, hall.titles(new)) == ("OŚ.6131.1.2026", True, ["a"])
    assert case_view(hall.office, None, old.id).successor.sign == new.sign
    (back,) = case_view(hall.office, hall.os_clerk, new.id).predecessors
    assert (back.sign, back.visible) == (old.sign, False)


def test_a_closed_case_is_locked_until_it_is_reopened(hall):
    office, case, other = hall.office, hall.case("a", "b"), hall.case("c")
    document = hall.ids(case)[0]
    cases.close_case(office, None, case.id)
    before = hall.events()

    for change in (
        lambda: cases.rename_case(office, None, case.id, "Inny tytuł"),
        lambda: cases.assign_case(office, None, case.id, unit="OŚ"),
        lambda: add_note(office, None, case.id, "Notatka"),
        lambda: correct_document(office, None, document, title="Inny tytuł"),
        lambda: undo(office, None, document),
        lambda: regrouping.move_document(office, None, document, case.id, other.id),
        lambda: regrouping.merge_cases(office, None, other.id, case.id),
    ):
        with pytest.raises(ConflictError, match="reopen it first"):
            change()

    assert hall.events() == before
    assert case_view(office, None, case.id).retention.until == date(2036, 12, 31)
    cases.reopen_case(office, None, case.id)
    cases.rename_case(office, None, case.id, "Łąka nad rzeką")
    assert [found.id for found in search_cases(office, None, "laka")] == [case.id]


def test_idle_cases_close_in_bulk_and_due_ones_are_listed(hall):
    idle, busy = hall.open(hall.letter(day="2025-01-01")), hall.open()
    cases.assign_case(hall.office, None, busy.id, unit="GN", assignee_id=hall.gn_clerk.id, deadline=TODAY)
    assert listed(hall, due_by=TODAY) == listed(hall, assignee_id=hall.gn_clerk.id) == [busy.id]
    assert listed(hall, due_by=date(2026, 6, 9)) == []

    assert cases.close_cases(hall.office, None, listed(hall, idle_days=365) * 2) == 1

    assert (listed(hall, is_open=False), listed(hall, is_open=True, class_symbol="6")) == ([idle.id], [busy.id])


def test_a_case_goes_only_to_a_person_who_can_see_it(sqlite_hall):
    with pytest.raises(InputError, match="does not work on the cases of unit GN"):
        cases.assign_case(
            sqlite_hall.office, None, sqlite_hall.open().id, unit="GN", assignee_id=sqlite_hall.os_clerk.id
        )


@pytest.mark.parametrize(
    ("category", "until"),
    [("B5", date(2029, 12, 31)), ("BE10", date(2034, 12, 31)), ("A", None), ("Bc", None), ("B", None), (None, None)],
)
def test_years_of_keeping_count_from_the_next_january(category, until):
    assert retention(category, date(2024, 3, 3)).until == until
