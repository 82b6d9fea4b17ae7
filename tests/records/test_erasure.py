import pytest

from mtc.errors import ConflictError, ForbiddenError
from mtc.messages import Message
from mtc.records.erasure import erase_document
from mtc.records.learning import changes_since, last_event
from mtc.records.numbering import NewCase
from mtc.records.regrouping import reregister_case
from mtc.records.search import search_cases, search_documents
from mtc.store.check import check
from mtc.store.tables import State
from tests.records.town_hall import case_suggestion
from tests.store.small_office import all_rows

SECRET = "Chrzaszczewski"


def test_an_erased_document_leaves_its_number_and_nothing_that_it_said(hall):
    office, document = hall.office, hall.letter(f"Choroba {SECRET}", sender=SECRET)
    case = hall.open(document)
    hall.file(hall.letter("Inne pismo"), case)
    hall.letter(suggestions=[case_suggestion(case, reasons=[Message("Shares {word}", word=SECRET)])])
    renewed, seen = reregister_case(office, None, case.id, NewCase("6840")), last_event(office)
    with pytest.raises(ForbiddenError):
        erase_document(office, hall.registry, document)

    assert erase_document(office, hall.administrator, document)

    assert (hall.document(document).state, hall.document(document).rpw) == (State.ERASED, "RPW/1/2026")
    assert (hall.titles(renewed), changes_since(office, seen).removed) == (["Inne pismo"], [document])
    assert (hall.events()[-1].kind, hall.events()[-1].user_id) == ("erased", hall.administrator.id)
    assert search_documents(office, None, SECRET).items == search_cases(office, None, SECRET) == []
    assert SECRET not in str(all_rows(office))
    files = [path for path in office.settings.home.rglob("*") if path.is_file()]
    assert [path.name for path in files if SECRET[1:10].encode() in path.read_bytes()] == []
    assert list(check(office)) == []
    with pytest.raises(ConflictError, match="erased"):
        erase_document(office, None, document)


def test_the_file_stays_while_another_delivery_has_the_same_bytes(hall):
    first, again = hall.deliver("to samo"), hall.deliver("to samo")
    path = hall.office.originals.path(first.sha256)

    assert (erase_document(hall.office, None, first.id), path.exists()) == (False, True)
    assert (erase_document(hall.office, None, again.id), path.exists()) == (True, False)
