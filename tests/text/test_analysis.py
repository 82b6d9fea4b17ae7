import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtc.errors import InputError
from mtc.text import analysis
from mtc.text.analysis import Analyzer, analyzer_for
from mtc.text.folding import fold
from mtc.text.spellings import Spellings

LETTER = "Proszę o podział nieruchomości położonej przy ul. Źródlanej 12/3 w Łodzi, złożony przez współwłaściciela."


@pytest.fixture
def polish():
    pytest.importorskip("morfeusz2")
    return analyzer_for("pl")


@pytest.mark.parametrize(
    "forms",
    [
        "działka działki działek działce DZIAŁKĄ dzialki dzialek",
        "nieruchomość nieruchomości nieruchomościami nieruchomosci",
        "opłata opłaty opłacie oplata",
        "niepełnosprawność niepelnosprawnosci",
        "droga drogi dróg drodze",
        "obręb obrębie obrębu",
        "Kowalski Kowalskiego Kowalska Kowalskiej",
        "Nowak Nowaka Nowakowi",
        "Brzdękliński Brzdęklińskiego Brzdeklinskiej",
    ],
)
def test_the_forms_of_a_word_share_a_lemma(polish, forms):
    assert len(set(polish.lemmas(forms))) == 1


@pytest.mark.parametrize("words", ["Kowalski Kowalczyk Kowal", "zabudowana niezabudowana", "działka dział", "PKO PKP"])
def test_different_words_stay_apart(polish, words):
    assert len(set(polish.lemmas(words))) == len(words.split())


def test_a_letter_reads_the_same_however_it_is_typed(polish):
    for typed in fold(LETTER), LETTER.upper(), unicodedata.normalize("NFD", LETTER), LETTER.replace("ru", "\xadru"):
        assert polish.lemmas(typed) == polish.lemmas(LETTER)


def test_tokens_with_digits_stay_whole():
    text = "(12/3,12/4) GN.6840.1.2027. 45,20 m² x-y"
    assert analyzer_for("pl").lemmas(text) == ["12/3", "12/4", "gn.6840.1.2027", "45,20", "m2", "x", "y"]


def test_english_is_stemmed_and_keeps_its_stop_words():
    english = analyzer_for("en")
    assert english.lemmas("The ﬁled permits") == ["the", "file", "permit"]
    assert "the" in english.stop_words


def test_a_lemma_is_shown_as_the_letter_first_writes_it(polish):
    spellings = Spellings("Łamie się konar dębu, a dąb od 5 maja chwieje się.", polish)
    assert list(spellings.of(polish.lemmas("dąb łamać maj 5 topola"))) == ["dębu", "Łamie"]


def test_the_dictionary_marks_obsolete_words(polish):
    assert polish.entry("azaliż").is_obsolete
    assert not polish.entry("wniosek").is_obsolete


def test_without_morfeusz_stems_serve_and_the_name_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "morfeusz2", None)
    fallback = Analyzer("pl")
    assert len(set(fallback.lemmas("działka działki dzialki"))) == 1
    assert "snowball" in fallback.name


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="pl or en"):
        Analyzer("de")


def test_threads_and_a_full_cache_change_nothing(monkeypatch):
    expected = analyzer_for("pl").lemmas(LETTER)
    monkeypatch.setattr(analysis, "_CACHE_SIZE", 5)
    small = Analyzer("pl")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(small.lemmas, [LETTER] * 40)) == [expected] * 40
    assert len(small._chunks) < 10


@given(st.text(st.characters(exclude_categories=())), st.text())
def test_any_text_is_read_word_by_word(first, second):
    analyzer = analyzer_for("pl")
    lemmas = analyzer.lemmas(f"{first} {second}")
    assert lemmas == analyzer.lemmas(first) + analyzer.lemmas(second)
    assert all(lemma.encode() and " " not in lemma for lemma in lemmas)
