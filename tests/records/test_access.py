import pytest

from mtc.errors import ForbiddenError, NotFoundError
from mtc.records import browsing, cases, filing, registers, regrouping, search
from mtc.records.corrections import add_note, correct_document
from mtc.records.documents import document_view, list_documents
from mtc.records.plan import class_branch, import_plan
from mtc.records.queue import list_queue
from mtc.records.suggestions import stored_suggestions
from tests.records.town_hall import PLAN, case_suggestion, no_case_suggestion


def seen_by(hall, actor):
    office = hall.office
    return {
        "cases": len(browsing.list_cases(office, actor).items),
        "documents": len(list_documents(office, actor)),
        "queue": len(list_queue(office, actor).items),
        "found documents": len(search.search_documents(office, actor, "pismo").items),
        "found cases": len(search.search_cases(office, actor, "pismo")),
        "incoming": len(list(registers.incoming_register(office, actor, year=2026).rows)),
        "list of cases": len(list(registers.case_list(office, actor, year=2026).rows)),
        "tree": sum(each.cases + each.loose_documents for each in class_branch(office, actor).children),
    }


def test_every_list_shows_a_clerk_only_the_unit(hall):
    hall.open()
    hall.letter(by=hall.gn_clerk)
    filing.file_in_class(hall.office, hall.gn_clerk, hall.letter(by=hall.gn_clerk), "3220")
    everything = seen_by(hall, hall.registry)

    assert all(everything.values())
    assert seen_by(hall, hall.gn_clerk) == everything
    assert seen_by(hall, hall.os_clerk) == dict.fromkeys(everything, 0)


def test_another_units_records_do_not_exist_for_a_clerk(hall):
    office, clerk = hall.office, hall.os_clerk
    case, waiting = hall.case("a", "b"), hall.letter(by=hall.gn_clerk)
    own, own_letter, filed = hall.case("c", unit="OŚ"), hall.letter(by=clerk), hall.ids(case)[0]

    for attempt in (
        lambda: browsing.case_view(office, clerk, case.id),
        lambda: browsing.find_case(office, clerk, case.sign),
        lambda: registers.case_record(office, clerk, case.id),
        lambda: document_view(office, clerk, filed),
        lambda: document_view(office, clerk, 2**70),
        lambda: hall.file(own_letter, case, by=clerk),
        lambda: hall.file(waiting, own, by=clerk),
        lambda: filing.undo(office, clerk, filed),
        lambda: correct_document(office, clerk, waiting, unit="OŚ"),
        lambda: add_note(office, clerk, case.id, "Notatka"),
        lambda: cases.close_case(office, clerk, case.id),
        lambda: regrouping.add_to_case(office, clerk, filed, own.id),
        lambda: regrouping.merge_cases(office, clerk, own.id, case.id),
    ):
        with pytest.raises(NotFoundError):
            attempt()
    for attempt in (
        lambda: hall.open(own_letter, unit="GN", by=clerk),
        lambda: hall.open(own_letter, unit="OŚ", sign="GN.6840.9.2026", by=clerk),
        lambda: cases.assign_case(office, clerk, own.id, unit="GN"),
        lambda: import_plan(office, hall.registry, PLAN),
    ):
        with pytest.raises(ForbiddenError):
            attempt()


def test_suggestions_leave_out_other_units_cases(hall):
    document = hall.letter(by=hall.os_clerk, suggestions=[case_suggestion(hall.open()), no_case_suggestion("6131")])

    assert [each.case for each in stored_suggestions(hall.office, hall.os_clerk, document).suggestions] == [None]
    assert list_queue(hall.office, hall.os_clerk).items[0].case is None


def test_documents_go_with_their_case_to_another_unit(hall):
    case = hall.open(hall.letter(by=hall.gn_clerk))

    cases.assign_case(hall.office, hall.registry, case.id, unit="OŚ")

    assert not any(seen_by(hall, hall.gn_clerk).values())
    assert seen_by(hall, hall.os_clerk) == seen_by(hall, hall.registry)
    assert hall.fresh(case).sign == "GN.6840.1.2026"


def test_a_shared_document_shows_each_unit_only_its_own_case(hall):
    ours, theirs = hall.case("a", unit="OŚ"), hall.case("b")
    (shared,) = hall.ids(theirs)
    regrouping.add_to_case(hall.office, hall.registry, shared, ours.id)

    assert [case.id for case in document_view(hall.office, hall.os_clerk, shared).cases] == [ours.id]
    with pytest.raises(ForbiddenError, match="another unit's case"):
        filing.undo(hall.office, hall.os_clerk, shared)
