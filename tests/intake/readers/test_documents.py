import pytest

from tests.intake.readers import files
from tests.intake.readers.files import SIGN, TEXT, letter


@pytest.mark.parametrize("kind", ["docx", "odt", "doc", "rtf"])
def test_a_text_box_is_read_once(read, kind):
    assert read(letter(kind)).text.count("Naczelnik Wydziału Geodezji") == 1


def test_docx_shows_what_word_shows(read):
    body = """<w:p>
        <w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>
        <w:r><w:t>GN</w:t><w:noBreakHyphen/></w:r>
        <w:del><w:r><w:delText>I.1</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>II.6840</w:t></w:r></w:ins>
        <w:r><w:instrText>MERGEFIELD numer</w:instrText></w:r>
        <w:r><w:t>.12.2026</w:t><w:tab/><w:t>Jaworów</w:t></w:r>
    </w:p>"""
    assert read(files.docx(body)).text == "GN-II.6840.12.2026\tJaworów"


def test_rtf_in_a_code_page_with_pictures_and_links(read):
    picture = r"{\pict\pngblip " + ("89504e47" * 16 + "\n") * 50 + "}"
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{ strona}}}'
    assert read(r"{\rtf1\ansi\ansicpg1250 dzia\'b3ka" + picture + link + "}").text == "działka strona"


def test_rtf_follows_the_charset_of_each_font_and_keeps_a_header_apart(read):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset238 Arial CE;}}"
    body = r"{\header GN.1}\f0 caf\'e8 {\f1 \'b3\'b9ka} \u380\'3f\uc0\u243 {\deleted x}{\pict\bin2 }}}w"
    assert read(r"{\rtf1\ansi\ansicpg1252" + fonts + body + "}").text == "GN.1\ncafè łąka żów"


def test_rtf_cut_short_keeps_its_text_and_says_so(read):
    reading = read(letter("rtf")[:-200])
    assert reading.sender_sign == SIGN
    assert "incomplete" in str(reading.problem)


def test_html_shows_what_a_browser_shows(read):
    page = """<?xml version="1.0"?><!DOCTYPE html><html><head><meta charset="windows-1250"><style>p {}</style></head>
    <body><script>alert(1)</script><p>Znak:
    <b>GN.68</b>40.12.2026<br>Proszę o wycięcie drzewa na działce&nbsp;7<!-- x --> w Żabieńcu</p><pre>a\nb</pre>"""
    expected = f"Znak: {SIGN}\nProszę o wycięcie drzewa na działce\xa07 w Żabieńcu\na\nb"
    assert read(page.encode("cp1250")).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "Jaworów, 5 maja\nSzanowny Panie, dziękuję\nZ poważaniem, Jan",
        "<pilne> proszę o odpowiedź",
        "From: Jan Bąk\nSubject: Dąb\nRef: GN.6840.12.2026\n\nTreść",
        "BMW stoi na chodniku, a plik zaczyna się od %PDF-1.4",
    ],
)
def test_plain_text_is_not_taken_for_another_format(read, text):
    reading = read(text)
    assert (reading.media_type, reading.text) == ("text/plain", text)


@pytest.mark.parametrize("separator", ",;\t")
def test_csv_loses_its_separators_and_quotes(read, separator):
    table = separator.join(["Znak:", SIGN, '\r\n"Dąb ""Bartek"", lipa"', "", "7\r\n"])
    assert read(table).text == f'Znak:\t{SIGN}\nDąb "Bartek", lipa\t7'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_nul_never_reaches_the_database(read, encoding):
    assert read(TEXT.replace("Znak", "Zn\0ak").encode(encoding)).text == TEXT


def test_nul_in_fields_and_names_is_removed_too(read):
    reading = read(files.compound_file(files.msg_storage({"0037": "D\0ąb", "0C1A": "J\0an"}, [("a\0.txt", b"tekst")])))
    assert (reading.title, reading.sender, reading.parts[1]["name"]) == ("Dąb", "Jan", "a.txt")
