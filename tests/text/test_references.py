import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.text.dates import find_dates
from mtc.text.folding import clean
from mtc.text.heading import read_heading
from mtc.text.references import find_references, reference_key


def values(text, kind):
    return [reference.value for reference in find_references(text) if reference.kind == kind]


@pytest.mark.parametrize(
    "written",
    [
        "GZ1B/00012345/2",
        "gz1b / 00012345 / 2",
        "GZ1B/\n00012345/2",
        "GZIB/OOO12345/2",
        "6Z1B/00012345/2",
        "GZ1B/12345/2",
        "GZ1B/000012345/2",
        "GZ1B-00012345-2",
        "GZ1B/00012345",
    ],
)
def test_a_land_register_is_repaired(written):
    assert values(f"księga nr {written}, dział III", "land_register") == ["GZ1B/00012345/2"]


def test_the_check_digit_decides_on_repairs_only():
    assert values("GZIB/00012345/7", "land_register") == []
    assert values("GZ1B/00012345/7", "land_register") == ["GZ1B/00012345/7"]


@pytest.mark.parametrize(
    ("text", "parcels"),
    [
        ("dz. nr 12/3", ["12/3"]),
        ("DZIAŁKA EWIDENCYJNA NR 12", ["12"]),
        ("dz. ewid. 12 / 3, obręb 4", ["12/3"]),
        ("na dzialce o numerze geod. 7.", ["7"]),
        ("działki nr: 4, 10/1 (cz.), 11 i 12 oraz nr 13 w obrębie 2", ["4", "10/1", "11", "12", "13"]),
        ("działki nr 4 o pow. 0,12 ha i nr 5 o pow. 300 m2", ["4", "5"]),
        ("działka nr 4, 300 m2", ["4"]),
        ("999901_2.0004.12/3", ["999901_2.0004.12/3", "12/3"]),
        ("Dz. U. z 2024 r., Dz.U. nr 5, L.dz. 44, godz. 10", []),
        ("opis działki. 4. Cena działki 120 000,00 zł, pow. działki 0,15 ha, z udziałem 1/2", []),
    ],
)
def test_parcels(text, parcels):
    assert values(text, "parcel") == parcels


@pytest.mark.parametrize(
    "text",
    [
        "lokal mieszkalny nr 6",
        "lokalu oznaczonego numerem 6,",
        "LOKALU UŻYTKOWEGO NR 6",
        "w mieszkaniu nr 6.",
        "ul. Polna 3/6",
        "ul. Polna 3 m. 6",
        "ul. Polna 3a lok. 6",
        "Polna 3/6, 99-100 Brzegi",
    ],
)
def test_flats(text):
    assert values(text, "flat") == ["6"]


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "ul. Polna 3",
            "przy ulicy Polnej 3 w",
            "UL.POLNA 3/6",
            "ul. polna 3",
            "ul. Polnej nr 3",
            "Polna 3\n99-100 Brzegi",
        ],
        ["ul. Długa 12A", "ul. Długiej 12 a, ", "ul. Dluga 12a/4"],
        ["ul. gen. Józefa Bema 8", "ul. J. Bema 8", "ulica Bema 8,99-100"],
        ["ul. 3 Maja 5", "ul. 3-go Maja 5", "ul. Konstytucji 3 Maja 5"],
        ["pl. Zamkowy 2", "na placu Zamkowym 2", "ul. Plac Zamkowy 2"],
        ["Rynek 1", "przy Rynku 1", "ul. Rynek 1"],
        ["al. Jana Pawła II 22", "w alei Jana Pawła II 22."],
    ],
)
def test_an_address_has_one_key(spellings):
    keys = [[found.key for found in find_references(text) if found.kind == "address"] for text in spellings]
    assert len(keys[0]) == 1
    assert keys == [keys[0]] * len(keys)


def test_addresses_stay_apart_and_readable():
    found = find_references("ul. 1 Maja 5, ul. 3 Maja 5, przy ul. Polnej 3, ul. Polna 3a, ul. Konopnickiej 3")
    assert len({reference.key for reference in found}) == 5
    assert [found[2].value, found[4].value] == ["ul. Polna 3", "ul. Konopnickiej 3"]
    assert values("przy ul. Polnej. 4. Cena; www.gmina.pl. Strona 2; ul. Polna 99-100 Brzegi", "address") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nr 2026/BZP 00123456/02", [("tender", "2026/BZP 00123456")]),
        ("plan 2026/BZP 00123456/02/P", []),
        ("nr 512345-N-2019", [("tender", "512345-N-2019")]),
        ("sygn. akt II SA/Ol 12/2026", [("court", "II SA/Ol 12/26")]),
        ("sprawa I Ns 7/25 i KIO 123/26", [("court", "I Ns 7/25"), ("court", "KIO 123/26")]),
        ("NIP: PL 999-000-00-14", [("nip", "9990000014")]),
        ("NIP 999-000-00-16", []),
        ("Faktura VAT nr fv/12/2026 z 3 maja", [("invoice", "FV/12/2026")]),
        ("faktury za maj, faktura z 12.05.2026", []),
        ("decyzja GK.II-7020/14/09", [("other_sign", "GK.II-7020/14/09")]),
        ("w sprawie GN-6840-12-2026", [("other_sign", "GN-6840-12-2026")]),
        ("Nasz znak: TD/OB/2026/0412", [("other_sign", "TD/OB/2026/0412")]),
        ("Znak: GN.6840.1.2026.AB", [("sign", "GN.6840.1.2026")]),
        ("uchwała nr XII/104/11/2020, pismo 12.05.2026", []),
    ],
)
def test_other_numbers(text, expected):
    assert [(found.kind, found.value) for found in find_references(text)] == expected


def test_a_reference_outside_the_text_has_the_same_key():
    assert find_references("faktura nr FV/1/2026")[0].key == reference_key("invoice:fv/1/2026")


PIECES = [
    "ul. ",
    "Polna ",
    "dz. nr ",
    "GN",
    ".",
    "/",
    "-",
    " ",
    "\n",
    "12",
    "2026",
    "٣",
    "²",
    "İ",
    "ſ",
    "NIP ",
    "GZ1B",
    "000",
]


@given(st.lists(st.sampled_from([*PIECES, "Dotyczy:", "WNIOSEK", "Wójt ", "maja ", ", "]), max_size=60).map("".join))
def test_any_text_gives_ordered_spans_within_it(text):
    found = find_references(text)
    assert all(0 <= reference.start < reference.end <= len(clean(text)) and reference.key for reference in found)
    assert found == sorted(found, key=lambda reference: reference.start)
    assert read_heading(text).date in [None, *(day.date for day in find_dates(text))]
