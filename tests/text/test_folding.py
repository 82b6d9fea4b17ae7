import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from mtc.text.folding import clean, fold


def test_folding_drops_case_and_accents():
    assert fold("ZAŻÓŁĆ gęślą jaźń, Müller, İzmir") == "zazolc gesla jazn, muller, izmir"
    assert fold(unicodedata.normalize("NFD", "Łąka")) == "laka"


def test_folding_keeps_the_position_of_every_character():
    alphabet = unicodedata.normalize("NFC", " ".join(map(chr, range(0x2FFF))))
    assert len(fold(alphabet)) == len(alphabet)


def test_cleaning_removes_what_cannot_be_seen_or_stored():
    assert clean("\ufeffdzia\xadł\x00ka\r\nnr\t5\udc80\rz\u0307\f") == "działka\nnr\t5\nż\n"


def test_a_pile_of_combining_marks_is_cut_short():
    text = "a" + "\u0301\u0323" * 50_000 + " " + "─" * 80
    assert len(clean(text)) == len(fold(text)) < 120
    assert clean(text).endswith("─" * 80)


@given(st.text(st.characters()))
def test_clean_text_is_storable_and_stays_as_it_is(text):
    cleaned = clean(text)
    assert clean(cleaned.encode().decode()) == cleaned
