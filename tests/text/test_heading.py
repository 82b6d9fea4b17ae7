from datetime import date

import pytest

from mtc.text.heading import Heading, read_heading

DAY = date(2026, 5, 5)
BODY = "Proszę o zgodę na usunięcie lipy, która zagraża domowi i całej okolicy."
LAW = "Na podstawie ustawy z dnia 16 kwietnia 2004 r. i rozporządzenia w sprawie opłat orzekam jak niżej."


@pytest.mark.parametrize(
    "top",
    [
        "Brzegi, 5 maja 2026 r.\nAnna Lis\nul. Polna 3\n\nWójt Gminy Brzegi",
        "Anna Lis\t\tBrzegi, dnia 05.05.2026 r.\nul. Polna 3\n\nUrząd Gminy\nw Brzegach",
        "Anna Lis Nowe Brzegi, 5 V 2026\nul. Polna 3 Wójt Gminy Brzegi",
        "Brzegi Śląskie dn. 5.05.2026\nAnna Lis Wójt Gminy Brzegi\nul. Polna 3 ul. Długa 1",
        "Brzegi, 2026-05-05 Anna Lis ul. Polna 3 Do Wójta Gminy Brzegi",
        "dr inż. Anna Lis\nul. Polna 3\n\nBrzegi, 5 maja 2026\n\nWójt Gminy Brzegi",
        "Data\t5.05.2026\nNadawca\tAnna Lis",
        "Wpłynęło dnia 7.05.2026\nAnna Lis\nData: 5 maja 2026\nPan Jan Wilk",
        "Wójt Gminy Brzegi\nWnioskodawca: Anna Lis, ul. Polna 3\nBrzegi, 5 maja 2026 r.",
    ],
)
def test_the_sender_is_not_the_addressee(top):
    text = f"{top}\n\nWNIOSEK\no wydanie zezwolenia\n\n{BODY}"
    assert read_heading(text) == Heading("WNIOSEK o wydanie zezwolenia", "Anna Lis", DAY, None)


def test_a_letter_with_only_the_addressee_on_top_is_from_its_signer():
    heading = read_heading(f"Brzegi, 5 maja 2026 r.\n\nWójt Gminy Brzegi\n\n{BODY}\n\nZ poważaniem\nAnna Lis")
    assert heading.sender == "Anna Lis"


def test_an_office_without_a_letterhead_is_not_its_addressee():
    text = f"Brzegi, 5 maja 2026 r.\nOS.6131.4.2026.AB\n\nAnna Lis\n\nD E C Y Z J A\n{LAW}\nZ up. Wójta Gminy Brzegi"
    assert read_heading(text) == Heading("DECYZJA", "Wójt Gminy Brzegi", DAY, "OS.6131.4.2026")


def test_a_reply_has_its_own_sign_and_date():
    text = (
        "Samorządowe Kolegium Odwoławcze\nw Brzegach\nWasz znak: GP.6730.1.2026 z dnia 2 marca 2026 r.\n"
        "Nasz znak: SKO.4100.7.2026\nBrzegi, 5 maja 2026 r.\n"
        f"Dotyczy: odwołania od decyzji o warunkach\nzabudowy dla dz. nr 5.\n\n{BODY}"
    )
    title = "Dotyczy: odwołania od decyzji o warunkach zabudowy dla dz. nr 5"
    assert read_heading(text) == Heading(title, "Samorządowe Kolegium Odwoławcze w Brzegach", DAY, "SKO.4100.7.2026")


def test_what_is_only_quoted_is_not_the_letters_own():
    assert read_heading(f"W odpowiedzi na pismo z 2 marca 2026 r. o numerze\nGP.6730.1.2026\n{LAW}") == Heading()


def test_a_firm_may_have_a_name_of_one_word():
    assert read_heading(f"BUDEX\nul. Długa 5\n\nUrząd Gminy Brzegi\n\n{BODY}").sender == "BUDEX"


def test_a_label_names_the_sender_but_not_a_party_or_a_period():
    top = "Wójt Gminy Brzegi\nOS.6131.4.2026\n"
    assert read_heading(f"{top}Nadawca: Anna Lis").sender == "Anna Lis"
    assert read_heading(f"{top}Wnioskodawca: Anna Lis").sender == "Wójt Gminy Brzegi"
    assert read_heading(f"{top}Od: 1 maja").sender == "Wójt Gminy Brzegi"


def test_an_act_is_dated_in_its_heading():
    assert read_heading(f"ZARZĄDZENIE NR 7\nWÓJTA GMINY BRZEGI\nz dnia 5 maja 2026 r.\n\n{LAW}").date == DAY


def test_a_dateline_may_close_a_long_letter():
    assert read_heading(f"{LAW}\n" * 200 + "Brzegi, dnia 5 maja 2026 r.").date == DAY


def test_a_subject_that_stands_on_its_own_loses_its_label():
    assert read_heading("Dotyczy: wniosek o wycinkę").title == "wniosek o wycinkę"


def test_an_english_letter():
    text = "From: Ann Fox <ann@example.org>\nDate: May 5, 2026\nSubject: Felling a lime\n\nDear Sir,"
    assert read_heading(text) == Heading("Felling a lime", "Ann Fox", DAY, None)


def test_a_letter_without_a_heading_may_say_what_it_is_about():
    assert read_heading("Piszę do Państwa w sprawie dziury w drodze. Jest duża.").title == "w sprawie dziury w drodze"


@pytest.mark.parametrize("stamp", ["Wydrukowano: 2026-06-01", "1.06.2026, 10:12", "# Exported: 2026-06-01"])
@pytest.mark.parametrize("dateline", ["Brzegi, 5 maja 2026 r.", "Data: 05.05.2026"])
def test_the_stamp_of_a_print_out_is_not_the_letters_date(stamp, dateline):
    assert read_heading(f"{stamp}\nAnna Lis\n{dateline}\n\n{BODY}").date == DAY
