import pytest

from mtc.errors import InputError
from mtc.records.cases import close_case
from mtc.records.filing import file_in_class
from mtc.records.jrwa_file import PlanRow
from mtc.records.plan import PlanChanges, class_branch, get_class, import_plan, set_class_deadline
from mtc.records.search import search_classes
from tests.records.town_hall import PLAN


def counts(hall, symbol=None):
    children = class_branch(hall.office, None, symbol).children
    return {each.jrwa_class.symbol: (each.open_cases, each.cases, each.loose_documents) for each in children}


def test_the_tree_counts_what_is_below_each_class(hall):
    hall.open(symbol="6131")
    close_case(hall.office, None, hall.open().id)
    file_in_class(hall.office, None, hall.letter(), "3220")

    assert counts(hall) == {"0": (0, 0, 0), "3220": (0, 0, 1), "50": (0, 0, 0), "6": (1, 2, 0)}
    assert counts(hall, "6") == {"6131": (1, 1, 0), "68": (0, 1, 0)}
    assert [each.symbol for each in class_branch(hall.office, None, "6840").path] == ["6", "68", "6840"]


def test_the_same_plan_again_changes_nothing(hall):
    before = hall.events()

    assert import_plan(hall.office, None, PLAN) == PlanChanges(0, 0, 0)
    assert hall.events() == before


def test_a_changed_plan_keeps_the_cases_of_classes_that_are_gone(hall):
    case = hall.case("Lipa", symbol="6131")
    set_class_deadline(hall.office, None, "6840", 30)
    kept = [row for row in PLAN if row.symbol not in ("6131", "0050", "6840")]

    changes = import_plan(hall.office, None, [*kept, PlanRow("6840", "Zbywanie", "A"), PlanRow("6845", "Dzierżawa")])

    assert changes == PlanChanges(added=1, changed=2, retired=2)
    assert (get_class(hall.office, "6840").title, get_class(hall.office, "6840").deadline_days) == ("Zbywanie", 30)
    assert (counts(hall, "6")["6131"], counts(hall, "0")) == ((1, 1, 0), {})
    assert hall.file(hall.letter(), case).id == case.id
    assert search_classes(hall.office, "drzewa") == []
    with pytest.raises(InputError, match="no class 6131"):
        hall.open(symbol="6131")

    import_plan(hall.office, None, PLAN)
    assert hall.open(symbol="6131").sign == "GN.6131.2.2026"
