from hypothesis import given
from hypothesis import strategies as st

from mtc.web.marking import Piece, excerpts, mark

TEXTS = st.text("ab1/.( \n\u00a0", max_size=30)


@given(TEXTS, st.lists(st.lists(TEXTS.map(lambda text: text[:4]), max_size=3), max_size=3))
def test_marking_loses_no_text(text, passages):
    assert "".join(piece.text for piece in mark(text, passages)) == text


def test_a_passage_is_found_across_lines_and_never_inside_a_number():
    pieces = mark("112/35, działka\n12/3", [["działka 12/3"], ["12/3", "działka  12/3"]])
    assert pieces == [Piece("112/35, "), Piece("działka\n12/3", (1, 2))]


def test_passages_that_lie_close_share_one_excerpt():
    filler = "słowo " * 20
    found = excerpts(f"{filler}lipa i klon {filler}dąb", ["lipa", "klon", "lipa", "dąb", "buk"])
    assert [[piece.text for piece in excerpt if piece.ranks] for excerpt in found] == [["lipa", "klon"], ["dąb"]]
