import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.text.signs import Sign, find_signs, parse_sign, sign_key

SPELLINGS = [
    ("GN.6840.12.2027", "GN.6840.12.2027"),
    ("gn.6840.12.2027", "GN.6840.12.2027"),
    ("GN. 6840. 012 .2027.JSz", "GN.6840.12.2027"),
    ("GN\xa06840.12.2027", "GN.6840.12.2027"),
    ("GN6840.12.2027AB", "GN.6840.12.2027"),
    ("GN,6840:12.2O27", "GN.6840.12.2027"),
    ("GN.6840.12.2027.AB2.13", "GN.6840.12.2027"),
    ("GN.6840.12.2027.AB/2", "GN.6840.12.2027"),
    ("GN.6840.12.2025/2026.AB", "GN.6840.12.2025"),
    ("GN.6840.12.2025.2026", "GN.6840.12.2025"),
    ("GN.6840.12.2025. 2026", "GN.6840.12.2025"),
    ("SO.5343.2026.2026", "SO.5343.2026.2026"),
    ("OŚiR-II.0050.3.14.2026", "OŚiR-II.0050.3.14.2026"),
    ("GK III.7021.3.2026", "GK-III.7021.3.2026"),
    ("WA.RU.67330.1.2.3.2026", "WA.RU.67330.1.2.3.2026"),
    ("ZD2.653.44.2026", "ZD2.653.44.2026"),
    ("ZD-2.653.44.2026", "ZD-2.653.44.2026"),
    ("OR.10.3.2026", "OR.10.3.2026"),
    ("DZ.271.3.2026", "DZ.271.3.2026"),
    ("WMG - II.6840.3.2026", "WMG-II.6840.3.2026"),
    ("NR. 7125.8.2026", "NR.7125.8.2026"),
    ("B.6730.7.2026", "B.6730.7.2026"),
]


def signs_in(text):
    return [str(sign) for sign, _, _ in find_signs(text)]


@pytest.mark.parametrize(("written", "sign"), SPELLINGS)
def test_a_sign_is_read_alone_and_in_a_sentence(written, sign):
    assert str(parse_sign(written)) == sign
    assert signs_in(f"WÓJT GMINY {written}, z 3 maja") == [sign]
    assert sign_key(written) == sign_key(sign)


@pytest.mark.parametrize(
    "text",
    [
        "sygn.GN.6840.1.2026",
        "L.dz.GN.6840.1.2026",
        "WYKAZ – GN.6840.1.2026",
        "Brzegi.GN.6840.1.2026",
        "2026r.GN.6840.1.2026",
        "Sprawa_GN.6840.1.2026_2.zip",
        "(GN.6840.\n1.2026)",
    ],
)
def test_neighbours_are_not_taken_for_the_unit(text):
    assert signs_in(text) == ["GN.6840.1.2026"]


@pytest.mark.parametrize(
    "text",
    ["DNIA 12.05.2026", "dn.12.05.2026", "ZARZĄDZENIE NR 0050.12.2026", "Wójta 0050.12.2026", "kwota 120.000.2026"],
)
def test_dates_and_bare_numbers_are_not_signs(text):
    assert signs_in(text) == []


@pytest.mark.parametrize(
    "name",
    [
        "Protokół 12.05.2026",
        "Teczka GN.6840.1.2026",
        "EPA-HQ-2021-0317",
        "GN.6840.1.02020.2021",
        "GN.2020 6840.1.2026",
        "",
    ],
)
def test_other_names_do_not_parse(name):
    assert parse_sign(name) is None


def test_a_range_names_each_case_but_is_not_one_sign():
    assert signs_in("GN.6845.3-5.2026") == ["GN.6845.3.2026", "GN.6845.4.2026", "GN.6845.5.2026"]
    assert signs_in("GN.6845.3-90000.2026") == ["GN.6845.3.2026"]
    assert parse_sign("GN.6845.3-5.2026") is None


def test_only_a_longer_sign_has_a_parent():
    parent = parse_sign("OS.6220.3.57.2026").parent
    assert (str(parent), parent.parent) == ("OS.6220.3.2026", None)


def test_keys_join_spellings_and_keep_cases_apart():
    assert sign_key("OŚ-II.6131.1.2026") == sign_key("os.ii.6131.1.2026")
    assert sign_key("GN/6840/12/2026") == sign_key("GN-6840-12-2026") == sign_key("GN.6840.12.2026")
    assert sign_key("GN.6840.7-9.2026") != sign_key("GN.6840.7.9.2026")
    assert sign_key("Teczka Łąkowa 7") == sign_key("teczka  lakowa7")
    different = ["GN.6840.1.12.2026", "GN.6840.11.2.2026", "GN.0684.1.2026", "GN.684.1.2026", "a-1", "a-01", "A_1"]
    assert len(set(map(sign_key, different))) == len(different)


@given(
    st.builds(
        Sign,
        st.from_regex(r"[A-ZŚ][A-Za-zŁ]{0,4}(-[IVX]{1,3})?", fullmatch=True),
        st.from_regex(r"[0-9]{1,4}", fullmatch=True),
        st.lists(st.integers(1, 1900), min_size=1, max_size=3).map(tuple),
        st.integers(1990, 2099),
    )
)
def test_a_written_sign_reads_back(sign):
    assert parse_sign(str(sign)) == sign
