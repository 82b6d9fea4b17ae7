from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from sqlalchemy import delete, update
from sqlalchemy.exc import DBAPIError

from mtc.errors import ConflictError
from mtc.records import filing
from mtc.records.cases import close_case
from mtc.records.corrections import add_note, correct_document
from mtc.records.deliveries import separate_repeat
from mtc.records.learning import changes_since, count_decisions, last_event
from mtc.records.quality import quality_figures
from mtc.records.queue import list_queue, next_document
from mtc.store.tables import Direction, Event, State
from tests.records.town_hall import TODAY, case_suggestion, no_case_suggestion


def test_the_four_outcomes_and_their_undoing(hall):
    office, case = hall.office, hall.case("Wniosek")
    documents = joins, opens, invoice, spam = [hall.letter(title) for title in ("Wycena", "Nowy", "Faktura", "Spam")]

    filing.accept(office, None, joins, case_suggestion(case))
    opened = filing.accept(office, None, opens, no_case_suggestion("6131")).case
    filing.accept(office, None, invoice, no_case_suggestion("3220", "class_only"))
    filing.reject(office, None, spam)

    places = [(document.state, document.class_symbol) for document in map(hall.document, documents)]
    assert places == [("filed", "6840"), ("filed", "6131"), ("class_only", "3220"), ("rejected", None)]
    assert (hall.titles(case), opened.sign, opened.title) == (["Wniosek", "Wycena"], "UG.6131.1.2026", "Nowy")
    assert (list_queue(office, None).items, count_decisions(office)) == ([], 4)

    seen = last_event(office)
    for document in documents:
        filing.undo(office, None, document)

    assert [item.document.id for item in list_queue(office, None).items] == documents
    assert (hall.titles(case), hall.fresh(opened).voided, count_decisions(office)) == (["Wniosek"], True, 1)
    assert changes_since(office, seen).removed == documents
    with pytest.raises(ConflictError, match="no decision"):
        filing.undo(office, None, joins)


def test_of_two_clerks_on_one_document_the_second_is_told(hall):
    document = hall.letter(by=hall.gn_clerk)
    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(hall.open, document, by=clerk) for clerk in (hall.gn_clerk, hall.registry)]

    (refusal,) = [each.exception() for each in tries if each.exception()]
    winner = hall.registry if tries[0].exception() else hall.gn_clerk
    assert str(refusal) == f"{winner.full_name} has already dealt with this document."
    assert hall.open().sign == "GN.6840.2.2026"


def test_a_late_arrival_takes_its_place_by_date(hall):
    case = hall.open(hall.letter("marzec", day="2026-03-01"))
    hall.file(may := hall.letter("maj", day="2026-05-01"), case)
    hall.file(hall.letter("kwiecień", day="2026-04-01", direction=Direction.OUTGOING), case)
    add_note(hall.office, None, case.id, "notatka\nz rozmowy")
    assert hall.titles(case) == ["marzec", "kwiecień", "maj", "notatka"]

    correct_document(hall.office, None, may, received_on=date(2026, 2, 1))

    assert hall.titles(case) == ["maj", "marzec", "kwiecień", "notatka"]
    assert (hall.fresh(case).opened_on, hall.fresh(case).last_activity_on) == (date(2026, 2, 1), TODAY)


def test_a_filing_reopens_a_closed_case_and_its_undoing_closes_it_again(hall):
    case = hall.open(hall.letter(day="2026-03-01"))
    close_case(hall.office, None, case.id, date(2026, 4, 1))

    late = hall.letter()
    assert hall.file(late, case).is_open
    filing.undo(hall.office, None, late)

    assert hall.fresh(case).closed_on == date(2026, 4, 1)


def test_an_automatic_filing_teaches_nothing_until_it_is_confirmed(hall):
    office, case, right, wrong = hall.office, hall.case("Wniosek"), hall.letter("dobrze"), hall.letter("źle")
    seen = last_event(office)
    for document in (right, wrong):
        filing.file_automatically(office, document, case.id)
    assert last_event(office) == seen

    filing.confirm(office, hall.registry, right)
    filing.undo(office, hall.registry, wrong)

    assert [decision.document for decision in changes_since(office, seen).decisions] == [right]
    with pytest.raises(ConflictError, match="a person must file it"):
        filing.file_automatically(office, wrong, case.id)


def test_undo_goes_back_through_the_clerks_own_decisions(hall):
    first, second, theirs = hall.letter(), hall.letter(), hall.letter()
    for clerk, document in ((hall.registry, first), (hall.registry, second), (hall.administrator, theirs)):
        filing.reject(hall.office, clerk, document)

    undone = []
    while document := filing.last_decided(hall.office, hall.registry):
        undone.append(filing.undo(hall.office, hall.registry, document.id).id)

    assert undone == [second, first]


def test_a_repeat_gets_no_number_unless_it_is_a_letter_of_its_own(hall):
    first, again = hall.deliver("to samo"), hall.deliver("to samo")
    outgoing = hall.deliver("odpowiedź", direction=Direction.OUTGOING)

    assert (first.rpw, outgoing.rpw) == ("RPW/1/2026", None)
    assert (again.state, again.repeat_of_id, again.rpw) == (State.REPEAT, first.id, None)
    with pytest.raises(ConflictError, match="repeat delivery"):
        hall.open(again.id)
    assert separate_repeat(hall.office, None, again.id).rpw == "RPW/2/2026"


def test_the_queue_goes_by_date_and_starts_again_at_its_end(hall):
    newer, older = hall.letter(day="2026-05-02"), hall.letter(day="2026-05-01")

    assert [next_document(hall.office, None, after=each) for each in (None, older, newer)] == [older, newer, older]


def test_quality_counts_the_decisions_that_stand(hall):
    case, other = hall.case("a"), hall.case("b")
    taken, missed, undone = (hall.letter(suggestions=[case_suggestion(case)]) for _ in range(3))
    for document, chosen in ((taken, case), (missed, other), (undone, case)):
        hall.file(document, chosen)
    filing.undo(hall.office, None, undone)

    (week,) = quality_figures(hall.office, None).by_week
    assert (week.key, week.decisions, week.took_first) == (date(2026, 6, 8), 2, 1)


@pytest.mark.parametrize("change", [update(Event).values(kind="filed"), delete(Event)], ids=["update", "delete"])
def test_the_database_refuses_to_rewrite_the_log(hall, change):
    with pytest.raises(DBAPIError, match="append-only"), hall.office.database.write() as session:
        session.execute(change)
