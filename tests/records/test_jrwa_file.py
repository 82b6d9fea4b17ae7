import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from mtc.errors import InputError
from mtc.records.jrwa_file import PlanRow, parse_plan, read_plan
from tests.intake.readers.files import letter, zipped

PLAN = [
    PlanRow("0", "Zarządzanie gminą"),
    PlanRow("00", "Organy gminy"),
    PlanRow("005", "Działalność wójta"),
    PlanRow("0050", "Zarządzenia, okólniki", "A", "w tym rejestr; także załączniki"),
    PlanRow("2", "Środki rzeczowe"),
    PlanRow("27", "Zamówienia publiczne"),
    PlanRow("271", "Dokumentacja zamówień", "B5"),
]
HEADER = ["symbol", "title", "archival_category", "notes"]
LEVELS = ["I", "II", "III", "IV", "Hasło klasyfikacyjne", "Kat. arch.", "Uwagi"]


def rows(symbol_cells=lambda symbol: [symbol]):
    return [[*symbol_cells(row.symbol), row.title, row.archival_category or "", row.notes] for row in PLAN]


def by_level(cell):
    return rows(lambda symbol: [cell(symbol, level) if level <= len(symbol) else "" for level in range(1, 5)])


def as_csv(table, separator=",", encoding="utf-8", line_end="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(table)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    workbook, file = Workbook(), io.BytesIO()
    for table in sheets:
        sheet = workbook.create_sheet()
        for row in table:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def as_ods(table):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in table)
    content = f'<office:document-content><table:table table:name="JRWA">{body}</table:table></office:document-content>'
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


OWN_COLUMN = by_level(lambda symbol, level: symbol if level == len(symbol) else "")
LAYOUTS = {
    "english": [HEADER, *rows()],
    "polish": [["Symbol klasy", "Nazwa", "Kategoria archiwalna", "Opis"], *rows()],
    "ezd": [["SYMBOL", "NAZWA", "KATARCHMACIERZYSTA", "KATARCHINNAOPIS", "KATARCHINNA"], *rows()],
    "no header": rows(),
    "numbered": [["Lp.", *HEADER], *([number, *row] for number, row in enumerate(rows(), 1))],
    "reordered": [row[::-1] for row in [LEVELS, *OWN_COLUMN]],
    "title and gaps": [["Wykaz akt: symbole i hasła"], [], HEADER, [], *rows(), ["", ""], ["Sporządziła: A. Bąk"]],
    "guarded zeros": [HEADER, *rows(lambda symbol: [f"'{symbol}"])],
    "level column": [["Poziom", *HEADER], *rows(lambda symbol: [len(symbol), int(symbol)])],
    "levels": [LEVELS, *OWN_COLUMN],
    "levels, zeros lost": [LEVELS, *by_level(lambda symbol, level: int(symbol) if level == len(symbol) else "")],
    "ancestors": [LEVELS, *by_level(lambda symbol, level: symbol[:level])],
    "ancestors, zeros lost": [LEVELS, *by_level(lambda symbol, level: int(symbol[:level]))],
    "a digit a level": [LEVELS, *by_level(lambda symbol, level: symbol[level - 1])],
    "printed": [
        ["Symbole klasyfikacyjne", "", "", "", "Hasło", "Oznaczenie kategorii archiwalnej", "Uszczegółowienie hasła"],
        [*LEVELS[:4], "", "", ""],
        list(range(1, 8)),
        *OWN_COLUMN[:4],
        [*LEVELS[:4], "", "", ""],
        *OWN_COLUMN[4:],
    ],
}


@pytest.mark.parametrize("save", [as_csv, as_xlsx, as_ods])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_plan(tmp_path, layout, save):
    (tmp_path / "plan").write_bytes(save(LAYOUTS[layout]))
    assert read_plan(tmp_path / "plan") == PLAN


@given(
    st.sampled_from(list(LAYOUTS.values())),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250", "iso8859-2"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_however_the_csv_was_saved(table, separator, encoding, line_end):
    assert parse_plan(as_csv(table, separator, encoding, line_end)) == PLAN


@pytest.mark.parametrize(
    ("written", "category"), [("B-5", "B5"), ("be 10", "BE10"), ("BC", "Bc"), ("B50*", "B50"), ("B", "B"), ("–", None)]
)
def test_categories_are_normalised(written, category):
    assert parse_plan(as_csv([HEADER, ["271", "Zamówienia", written]]))[0].archival_category == category


@pytest.mark.parametrize(("written", "symbol"), [('="0050"', "0050"), ("271.0", "271"), ("6 840", "6840")])
def test_a_symbol_as_a_spreadsheet_writes_it(written, symbol):
    assert parse_plan(as_csv([HEADER, [written, "Akta"]]))[0].symbol == symbol


def test_text_that_runs_on_is_joined_and_editorial_marks_are_dropped():
    table = [HEADER, ["271", "Zamówienia", "B5", "w tym [category-unread]"], ["", "publiczne", "", "oferty"]]
    assert parse_plan(as_csv(table)) == [PlanRow("271", "Zamówienia publiczne", "B5", "w tym oferty")]


def test_a_class_spread_over_rows_is_one_class(caplog):
    table = [LEVELS, ["", "", "271", "", "Oferty", "B5"], ["", "", "271", "", "Umowy", "B10"]]
    assert parse_plan(as_csv(table)) == [PlanRow("271", "Oferty", None, "Umowy")]
    assert "Row 3" in caplog.text


def test_a_plan_may_go_on_in_further_sheets():
    assert parse_plan(as_xlsx([["Okładka"]], [HEADER, *rows()[:4]], [HEADER, *rows()[4:]])) == PLAN


@pytest.mark.parametrize(
    "symbols", [["6840", "271", "1431"], ["0", "1", "00", "10"], ["000", "00", "0"], ["27", "271"]]
)
def test_an_unusual_order_is_no_sign_of_lost_zeros(symbols):
    assert [row.symbol for row in parse_plan(as_csv([HEADER, *([symbol, "Akta"] for symbol in symbols)]))] == symbols


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (as_xlsx([HEADER, *rows(lambda symbol: [int(symbol)])]), "Row 3 .* leading zeros"),
        (as_xlsx([[], HEADER, [50, "Zarządzenia"], [6840, "Sprzedaż"]]), "Row 3 has the symbol 50, .* leading zeros"),
        (as_csv([HEADER, ["005", "Wójt"], ["50", "Akty"], ["0051", "Posiedzenia"]]), "Row 3 .* leading zeros"),
        (as_csv([LEVELS, *OWN_COLUMN, ["", "", "", "272", "Umowy"]]), "Row 9 has the symbol 272 at level 4"),
        (as_csv([HEADER, ["271", "Oferty"], ["271", "Umowy"]]), "Rows 2 and 3"),
        (as_csv([HEADER, ["27l", "Oferty"]]), "Row 2 .*27l"),
        (as_csv([HEADER, ["271", ""]]), "Row 2 has no title"),
        (as_csv([HEADER, ["271", "Oferty"], ["", "Umowy", "B5"]]), "Row 3 has no symbol"),
        (b"symbol,title,category\n271,Oferty, umowy,B5", "Row 2 .*umowy"),
        (b'symbol,title\n270,Plany\n271,"Oferty\n272,Umowy', "Row 3 has a quotation mark"),
        (as_xlsx([HEADER, ["271", "Oferty"]], [HEADER, ["271", "Umowy"]]), "Two sheets"),
        (as_csv([HEADER]), "No classes"),
        (b"", "No classes"),
        (letter("pdf"), "No classes"),
        (letter("docx"), "not a spreadsheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        parse_plan(data)
