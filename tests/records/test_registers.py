import csv
import io
import zipfile
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from mtc.intake.readers import Reading
from mtc.records import filing, registers
from mtc.records.cases import assign_case, close_case
from mtc.records.corrections import correct_document
from mtc.records.regrouping import merge_cases
from mtc.records.spreadsheets import write_csv, write_xlsx
from mtc.service.reading import keep_readings
from mtc.store.tables import Direction

AWKWARD = ("=1+1", "@SUMA(A1)", "-2+3", "0050", "12/3", "1E5", '<r>a;"b"</r>', "http://example.org", "Żółć")


def table(register):
    names = [column.render("en") for column in register.columns]
    return [dict(zip(names, (registers.cell_text(c, "en") for c in row), strict=True)) for row in register.rows]


def column(register, name):
    return [row[name] for row in table(register)]


def saved(write, hall):
    write(registers.incoming_register(hall.office, None, year=2026), file := io.BytesIO(), "pl")
    return io.BytesIO(file.getvalue())


def test_a_letter_with_no_subject_is_registered_by_its_summary(hall):
    keep_readings(
        hall.office, {hall.deliver("skan", day="2026-03-02").id: Reading(text="Proszę o naprawę naszej drogi.")}
    )
    register = registers.incoming_register(hall.office, None, year=2026)
    assert column(register, "Title") == ["Proszę o naprawę naszej drogi."]


def test_the_register_of_incoming_mail(hall):
    hall.letter("Zeszłoroczne", day="2025-12-31")
    document = hall.letter("Wniosek", sender="Anna Lis", day="2026-03-02")
    correct_document(hall.office, None, document, letter_date=date(2026, 2, 27), sender_sign="AL/1")
    hall.open(document)
    hall.letter("Odpowiedź", direction=Direction.OUTGOING)
    filing.file_in_class(hall.office, None, hall.letter("Faktura"), "3220")
    filing.reject(hall.office, None, hall.letter("Reklama"))

    first, *others = table(registers.incoming_register(hall.office, None, year=2026))

    assert list(first.values()) == [
        *("RPW/1/2026", "2026-03-02", "Wniosek", "Anna Lis", "2026-02-27", "AL/1", "GN", "GN.6840.1.2026", "0", "")
    ]
    assert [(row["Number"], row["Remarks"]) for row in others] == [
        ("RPW/2/2026", "class 3220, no case"),
        ("RPW/3/2026", "not for registration"),
    ]
    in_march = registers.incoming_register(hall.office, None, year=2026, until=date(2026, 3, 2))
    assert column(in_march, "Title") == ["Wniosek"]


def test_it_sorts_by_each_column_and_by_the_polish_alphabet(hall):
    senders = ["adam", "Lucyna", "Łukasz", "Marek", "Zenon", "Źrebak", "Żaneta"]
    for sender in (None, *reversed(senders)):
        hall.letter(sender=sender)

    by = {key: registers.incoming_register(hall.office, None, year=2026, sort=key) for key in registers.INCOMING_SORTS}

    assert column(by.pop("sender"), "Sender") == [*senders, ""]
    assert {len(table(register)) for register in by.values()} == {8}


def test_the_list_of_cases(hall):
    kept = hall.open(hall.letter("Łąka", sender="Anna Lis", day="2026-03-02"))
    merged, cancelled = hall.open(), hall.open()
    hall.open(symbol="0050")
    merge_cases(hall.office, None, merged.id, kept.id)
    filing.undo(hall.office, None, hall.ids(cancelled)[0])
    assign_case(hall.office, None, kept.id, unit="OŚ", assignee_id=hall.os_clerk.id)
    close_case(hall.office, None, kept.id, date(2026, 6, 1))

    first, *others = table(registers.case_list(hall.office, None, year=2026, class_symbol="6", unit="GN"))

    assert list(first.values()) == [
        *("1", "GN.6840.1.2026", "Łąka", "Anna Lis", "", "", "2026-03-02", "2026-06-01", "Olga Żubr", "")
    ]
    assert [row["Remarks"] for row in others] == ["moved to case sign GN.6840.1.2026", "cancelled"]
    in_spring = registers.case_list(hall.office, None, year=2020, since=date(2026, 3, 1), until=date(2026, 5, 1))
    assert column(in_spring, "Case sign") == [kept.sign]


def test_a_unit_is_named_in_any_letter_case(hall):
    hall.open(unit="OŚ")

    assert column(registers.case_list(hall.office, None, year=2026, unit="os"), "Case sign") == ["OŚ.6840.1.2026"]


def test_the_case_record_says_who_did_what(hall):
    case = hall.open(hall.letter(by=hall.registry), by=hall.registry)
    assign_case(hall.office, hall.registry, case.id, unit="GN", assignee_id=hall.gn_clerk.id)
    close_case(hall.office, hall.gn_clerk, case.id)

    rows = table(registers.case_record(hall.office, None, case.id))

    assert [(row["Person"], row["Action"], row["Document identifier"]) for row in rows] == [
        ("Renata Kos", "Registered the document", "RPW/1/2026"),
        ("Renata Kos", "Opened the case", ""),
        ("Renata Kos", "Filed the document in the case", "RPW/1/2026"),
        ("Renata Kos", "Assigned the case to Grażyna Lis (GN)", ""),
        ("Grażyna Lis", "Closed the case", ""),
    ]
    assert {(row["Date"], row["Position"]) for row in rows} == {("2026-06-10", "inspektor")}


def test_pages_and_the_whole_list_agree(hall):
    hall.import_lines(*({"case": f"GN.6840.{number}.2026"} for number in range(130, 0, -1)))

    first, second, whole = (registers.case_list(hall.office, None, year=2026, page=page) for page in (1, 2, None))

    assert (first.has_more, second.has_more) == (True, False)
    assert table(first) + table(second) == table(whole)
    assert (table(second)[-1]["No."], table(second)[-1]["Case sign"]) == ("130", "GN.6840.130.2026")


@pytest.fixture
def awkward(sqlite_hall):
    for title in AWKWARD:
        sqlite_hall.letter(title)
    return sqlite_hall


def test_xlsx_keeps_text_as_text_and_dates_as_dates(awkward):
    rows = (
        CalamineWorkbook.from_filelike(saved(write_xlsx, awkward))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    markup = zipfile.ZipFile(saved(write_xlsx, awkward)).read("xl/worksheets/sheet1.xml")

    assert [(row[1], row[2].strip()) for row in rows[-len(AWKWARD) :]] == [(date(2026, 6, 10), t) for t in AWKWARD]
    assert b"<f>" not in markup
    assert b"<hyperlink" not in markup


def test_csv_opens_in_a_polish_excel_with_no_formula_or_conversion(awkward):
    text = saved(write_csv, awkward).read().decode()
    rows = list(csv.reader(io.StringIO(text), delimiter=";"))

    assert text.startswith("\ufeffRejestr")
    assert [row[2] for row in rows[-len(AWKWARD) :]] == [
        *("'=1+1", "'@SUMA(A1)", "'-2+3", "\t0050", "\t12/3", "\t1E5", *AWKWARD[-3:])
    ]
