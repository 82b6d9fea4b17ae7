import os
from datetime import date

import pytest

from mtc.errors import InputError
from mtc.records.browsing import case_documents, class_documents
from mtc.records.cases import reopen_case
from mtc.records.erasure import erase_document
from mtc.records.importing import history
from mtc.records.importing.history import Imported
from mtc.records.plan import get_class
from mtc.records.regrouping import merge_cases
from mtc.records.search import search_cases, search_documents
from mtc.service.importing import import_path
from mtc.store.check import check
from tests.records.town_hall import corpus_file
from tests.store.small_office import all_rows

FIRST, SECOND = "GN.6840.1.2026", "GN.6840.2.2026"
LINES = (
    {"case": FIRST, "title": "Wycena", "date": "2026-02-01"},
    {"case": "gn. 6840. 1. 2026", "title": "Wniosek o łąkę", "date": "2026-01-02", "closed": True},
    {"case": SECOND, "title": "Plan", "id": "wspólny", "unit": "OŚ"},
    {"case": FIRST, "title": "Plan", "id": "wspólny"},
    {"category": "3220", "title": "Faktura"},
)


def test_a_corpus_file_gives_cases_in_order_of_date(hall):
    assert hall.import_lines(*LINES) == Imported(documents=4, cases=2, closed=1)

    first, second = hall.signed(FIRST), hall.signed(SECOND)
    assert (hall.titles(first), hall.titles(second)) == (["Wniosek o łąkę", "Plan", "Wycena"], ["Plan"])
    assert (first.title, first.opened_on, first.closed_on) == ("Wniosek o łąkę", date(2026, 1, 2), date(2026, 2, 1))
    assert (second.is_open, second.sign_unit, second.unit) == (True, "GN", "OŚ")
    assert [document.title for document in class_documents(hall.office, None, "3220").items] == ["Faktura"]
    assert len(search_documents(hall.office, None, "laka").items) == len(search_cases(hall.office, None, "laka")) == 1


def test_importing_again_changes_nothing_and_undoes_no_clerks_work(hall):
    hall.import_lines(*LINES)
    first = reopen_case(hall.office, None, hall.signed(FIRST).id)
    erase_document(hall.office, None, hall.ids(first)[0])
    merge_cases(hall.office, None, hall.signed(SECOND).id, first.id)
    before = all_rows(hall.office)

    assert hall.import_lines(*LINES) == Imported(known=4)
    assert all_rows(hall.office) == before

    longer = (*LINES, {"case": SECOND, "title": "Akt", "date": "2026-03-01"})
    assert [hall.import_lines(*longer).documents for _ in range(2)] == [1, 0]
    assert hall.titles(first) == ["Plan", "Wycena", "Akt"]


def test_a_later_export_may_put_a_known_document_in_one_more_case(hall):
    invoice = {"id": "f", "category": "3220", "title": "Faktura"}
    hall.import_lines(*LINES[:3], invoice)

    assert hall.import_lines(*LINES[:4], invoice | {"case": "FK.3220.1.2026"}) == Imported(cases=1, known=4)

    assert hall.titles(hall.signed(FIRST)) == ["Wniosek o łąkę", "Plan", "Wycena"]
    assert [hall.document(each).state for each in hall.ids(hall.signed("FK.3220.1.2026"))] == ["filed"]


def test_an_import_that_was_cut_short_is_finished_by_the_next(hall, monkeypatch):
    lines = [{"case": f"GN.6840.{day % 2 + 1}.2026", "date": f"2026-01-{day:02}"} for day in range(9, 0, -1)]
    write = history._write

    def write_one_batch(office, batch, terms, imported):
        if imported.documents:
            raise KeyboardInterrupt
        write(office, batch, terms, imported)

    monkeypatch.setattr(history, "_BATCH", 4)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(history, "_write", write_one_batch)
        hall.import_lines(*lines)

    assert hall.import_lines(*lines) == Imported(documents=5, known=4)
    case = hall.signed(SECOND)
    assert (len(hall.ids(case)), case.opened_on.day, case.last_activity_on.day) == (5, 1, 9)
    assert len(search_documents(hall.office, None, "tresc").items) == 9


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"category": "9999"}, "Line 6 is in class 9999, which the filing plan does not have"),
        ({"category": "68"}, "not a final class"),
        ({"category": None}, "Line 6 has no category"),
        ({"date": "wczoraj"}, "is not a date"),
        ({"case": "x" * 300}, "too long"),
    ],
)
def test_one_bad_line_changes_nothing(sqlite_hall, line, cause):
    before = all_rows(sqlite_hall.office)

    with pytest.raises(InputError, match=cause):
        sqlite_hall.import_lines(*LINES, line)

    assert all_rows(sqlite_hall.office) == before


def test_a_class_that_lost_its_zeros_gets_them_back_from_the_sign(sqlite_hall):
    sqlite_hall.import_lines({"case": "OR.0050.1.2026", "category": 50}, {"case": "OR.50.1.2026", "category": 50})

    assert [sqlite_hall.signed(f"OR.{symbol}.1.2026").class_symbol for symbol in ("0050", "50")] == ["0050", "50"]


def test_with_no_plan_the_categories_become_one(any_office, tmp_path):
    import_path(any_office, corpus_file(tmp_path, {"category": "mienie/lokale", "case": "a"}, {"category": "drogi"}))

    flats, estate = get_class(any_office, "mienie/lokale"), get_class(any_office, "mienie")
    assert (flats.title, flats.parent, flats.is_final, estate.is_final) == ("lokale", "mienie", True, False)


def write_tree(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode("cp1250"))
        os.utime(root / name, (1_775_000_000, 1_775_000_000))  # 1 April 2026


def test_a_folder_tree(hall, tmp_path):
    folder = f"6/68/6840 Sprzedaż/{FIRST} Łąka nad rzeką"
    files = {
        f"{folder}/a.txt": "Brzegi, 5 marca 2026 r.\nWycena gruntu",
        f"{folder}/2026-01-07 wniosek.txt": "Wnoszę o sprzedaż łąki.",
        f"{folder}/Wychodzące/odpowiedź.txt": "Uprzejmie informuję.",
        f"{folder}/zamknięta.txt": "2.05.2026",
        f"{folder}/Thumbs.db": "x",
        "6/6131/Nowak/skan.pdf": b"%PDF-1.4 broken",
        "0050/Nowak/a.txt": "Zarządzenie",
        "3220/faktura.txt": "Faktura",
    }
    write_tree(root := tmp_path / "akta", files)

    assert import_path(hall.office, root) == Imported(6, cases=3, closed=1, unreadable=["6/6131/Nowak/skan.pdf"])

    case = hall.signed(FIRST)
    assert (case.title, case.closed_on) == ("Łąka nad rzeką", date(2026, 5, 2))
    assert [
        (document.name, str(hall.office.day_of(document.received_at)), document.direction)
        for document in case_documents(hall.office, None, case.id)
    ] == [
        ("2026-01-07 wniosek.txt", "2026-01-07", "incoming"),
        ("a.txt", "2026-03-05", "incoming"),
        ("odpowiedź.txt", "2026-04-01", "outgoing"),
    ]
    assert hall.signed("6131/Nowak").id != hall.signed("0050/Nowak").id
    assert list(check(hall.office)) == []

    (root / folder / "a.txt").rename(root / folder / "wycena.txt")
    assert import_path(hall.office, root) == Imported(known=6)


@pytest.mark.parametrize(
    ("above", "chosen"),
    [
        ("6840/2026", "."),
        ("6840/Łąki/Nowe", "."),
        ("2026/GN/6840 Zbyt", "."),
        ("50/6840", "."),
        ("6840", "6840"),
    ],
)
def test_folders_that_only_group_cases_are_looked_through(sqlite_hall, tmp_path, above, chosen):
    files = {f"{above}/{FIRST}/a.txt": "a", f"{above}/{FIRST}/SKO.50.7.2026/b.txt": "b", f"{above}/{SECOND}/c.txt": "c"}
    write_tree(root := tmp_path / "akta", files)

    assert import_path(sqlite_hall.office, root / chosen) == Imported(documents=3, cases=2)

    case = sqlite_hall.signed(FIRST)
    assert (case.class_symbol, len(sqlite_hall.ids(case))) == ("6840", 2)


def test_a_year_is_no_case(sqlite_hall, tmp_path):
    files = {"6131/2025/Nowak/a.txt": "a", "6131/2026/Nowak/b.txt": "b", "3220/2026/faktura.txt": "c"}
    write_tree(root := tmp_path / "akta", files)

    assert import_path(sqlite_hall.office, root) == Imported(documents=3, cases=2)

    assert sqlite_hall.signed("2025/Nowak").title == "Nowak"
    assert len(class_documents(sqlite_hall.office, None, "3220").items) == 1


def test_a_folder_may_spell_its_sign_without_dots(sqlite_hall, tmp_path):
    write_tree(root := tmp_path / "akta", {"6840/GN_6840_1_2026/a.txt": "a", "6840/GN-6840-2-2026/b.txt": "b"})

    import_path(sqlite_hall.office, root)

    assert [sqlite_hall.signed(sign).sign for sign in (FIRST, SECOND)] == [FIRST, SECOND]
