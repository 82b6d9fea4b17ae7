from hypothesis import given
from hypothesis import strategies as st

from mtc.text.analysis import analyzer_for
from mtc.text.sentences import importance, split_sentences, summarise

LETTER = """Nowa Wieś, 3 marca 2026 r.

Anna Zielińska
ul. Polna 4

Dotyczy: usunięcia drzewa

Szanowni Państwo,

piszę do urzędu po raz pierwszy od wielu lat. Proszę o zgodę na usunięcie suchego drzewa
z działki przy ul. Polnej 4, ponieważ drzewo grozi upadkiem na dach budynku sąsiadów, a jego konary sięgają już linii
energetycznej biegnącej wzdłuż naszego ogrodzenia. Odpowiedź odbiorę osobiście w przyszłym tygodniu.

Z poważaniem"""


def test_abbreviations_and_wrapped_lines_end_no_sentence():
    text = "Mieszkam przy ul. Polnej od\n2020 r. Dom jest stary. Czy to pomnik? Tak\n\nPodpis"
    assert split_sentences(text) == [
        "Mieszkam przy ul. Polnej od 2020 r.",
        "Dom jest stary.",
        "Czy to pomnik?",
        "Tak",
        "Podpis",
    ]


def test_a_short_word_ends_a_sentence_and_a_title_or_initial_does_not():
    text = "Czekam od lat. Opinię dał prof. J. Kot, m.in. Radzie. Ul. Polna tonie."
    assert split_sentences(text) == ["Czekam od lat.", "Opinię dał prof. J. Kot, m.in. Radzie.", "Ul. Polna tonie."]


def test_a_letterhead_is_no_summary():
    text = "Gazownia Nadrzeczna\nul. Gazowa 1, 99-900 Turzyn\nNIP 999\n\nZgłaszamy, że przyłącze wykonano."
    assert summarise(None, text, analyzer_for("pl")) == "Zgłaszamy, że przyłącze wykonano."


def test_importance_follows_the_papers_formula():
    weights = {"a": 1.0, "b": 4.0, "c": 0.0}
    assert importance(["a"], [["a", "a"], ["b"], ["c"]], weights.get, 2, 1) == [3.5, 2, 1]


def test_the_summary_is_the_request_with_or_without_a_title():
    for title in "usunięcia drzewa", None:
        assert summarise(title, LETTER, analyzer_for("pl")).startswith("Proszę o zgodę na usunięcie")


@given(st.none() | st.text(), st.text(), st.integers(1, 60))
def test_a_summary_is_one_short_line(title, text, repeats):
    summary = summarise(title, text * repeats, analyzer_for("pl"))
    assert len(summary) <= 240
    assert "\n" not in summary
    assert bool(summary) == bool(text.split())
