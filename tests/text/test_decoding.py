import pytest

from mtc.text.decoding import decode, encoding_of

NOTE = "Proszę o wycięcie drzewa na działce przy ul. Śląskiej."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "iso8859-2"])
def test_a_short_note_is_decoded_exactly(encoding):
    assert decode(NOTE.encode(encoding)) == NOTE


def test_polish_letters_may_come_late():
    text = "1;2;3\n" * 50_000 + NOTE
    assert decode(text.encode()) == text


@pytest.mark.parametrize("sample", [b"abc" * 100, "zażółć gęślą".encode()[:-1]], ids=["ascii", "cut short"])
def test_the_start_of_a_utf8_stream_is_utf8(sample):
    assert encoding_of(sample) == "utf-8"


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2"])
@pytest.mark.parametrize("text", ['{"id": "a", "text": "Sprzedaż łąki Żółwia"}', "Sprzedaż działki Żółwia"])
def test_few_letters_tell_the_two_central_european_encodings_apart(text, encoding):
    assert decode(text.encode(encoding)) == text
