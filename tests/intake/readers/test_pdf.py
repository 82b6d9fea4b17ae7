import codecs

import pytest

from mtc.intake.readers.contract import SIGNED
from mtc.intake.readers.legibility import is_garbage
from mtc.text.folding import fold
from tests.intake.readers import files
from tests.intake.readers.files import SIGN, TEXT, letter, page_image, pdf, pdf_lines

SCRAMBLED = codecs.encode(fold(TEXT), "rot13")


def signed(content, signature="/V<</Type/Sig/SubFilter/ETSI.CAdES.detached/Contents<3082>>>", **options):
    field = f"<</FT/Sig/T(Podpis)/Subtype/Widget/Rect[0 0 0 0]{signature}>>"
    return pdf(content, catalog="/AcroForm<</Fields[6 0 R]>>", page="/Annots[6 0 R]", extra=[field], **options)


def test_a_signed_scan_is_recognised_and_left_untouched(read, tesseract, tmp_path):
    data = signed(pdf_lines("Podpisano: RPW/17/2026"), scan=page_image())
    reading = read(data)
    assert reading.sender_sign == SIGN
    assert "Podpisano: RPW/17/2026" in reading.text
    assert reading.remarks == [SIGNED]
    assert (tmp_path / "file.bin").read_bytes() == data


def test_an_empty_signature_field_is_no_signature(read):
    assert read(signed(pdf_lines("Wniosek"), signature="")).remarks == []


def test_a_password_is_named_as_the_cause(read):
    assert "encrypted" in str(read(files.saved("password.pdf")).problem)


def test_a_garbage_text_layer_gives_way_to_ocr(read, tesseract):
    reading = read(pdf(pdf_lines(*SCRAMBLED.splitlines() * 2, hidden=True), scan=page_image()))
    assert reading.sender_sign == SIGN
    assert SCRAMBLED.split()[0] not in reading.text


@pytest.mark.parametrize(
    "text",
    [
        SCRAMBLED,
        " ".join(TEXT),
        "".join(chr(max(ord(character) - 29, 3)) for character in TEXT),
        "".join(chr(0xE000 + ord(character)) for character in TEXT),
        TEXT.encode("cp1250").decode("cp1252", "ignore"),
        "!\"#$ %&' ()*+ !#% &$\"' " * 10,
    ],
    ids=["scrambled", "spaced", "shifted", "private", "western", "symbols"],
)
def test_garbage_is_told_from_words(text):
    assert is_garbage(text)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.upper(),
        "D E C Y Z J A\n" + TEXT,
        "The council will consider the application for planning permission at its next meeting on Thursday. " * 3,
        "Hiermit beantragen wir die Ausstellung einer Geburtsurkunde für unseren verstorbenen Großvater. " * 3,
        "Прошу видати довідку про реєстрацію місця проживання. " * 5,
        "1. 118/4 0,1250 84 000,00 23%\n" * 40,
        "Imię: ................................ Podpis: ______________________\n" * 9,
    ],
    ids=["polish", "capitals", "spaced heading", "english", "german", "ukrainian", "numbers", "form"],
)
def test_ordinary_pages_are_not_garbage(text):
    assert not is_garbage(text)


def test_ocr_is_decided_page_by_page_and_not_by_tags(read, tesseract):
    tagged_scan = pdf(scan=page_image(), catalog="/MarkInfo<</Marked true>>/StructTreeRoot<</Type/StructTreeRoot>>")
    assert read(tagged_scan, ocr=False).needs_ocr
    reading = read(files.joined_pdf(pdf(pdf_lines("Pierwsza")), tagged_scan, pdf(pdf_lines("Ostatnia"))))
    assert reading.pages == 3
    assert reading.text.index("Pierwsza") < reading.text.index(SIGN) < reading.text.index("Ostatnia")


def test_text_and_blank_pages_need_no_ocr(read):
    reading = read(files.joined_pdf(letter("pdf"), pdf()), ocr=False)
    assert (reading.needs_ocr, reading.pages, reading.sender_sign) == (False, 2, SIGN)


def test_without_tesseract_the_text_pages_are_kept_and_garbage_is_not(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    reading = read(files.joined_pdf(letter("pdf"), pdf(pdf_lines(*SCRAMBLED.splitlines()))))
    assert "tesseract-ocr-pol" in str(reading.problem)
    assert reading.text == read(letter("pdf")).text


def test_what_was_typed_into_a_form_is_read(read):
    field = f"<</FT/Tx/T(znak)/V({SIGN})/DA(/Helv 9 Tf)/Subtype/Widget/F 4/Rect[90 190 300 210]>>"
    form = pdf(pdf_lines("Znak:"), catalog="/AcroForm<</Fields[6 0 R]>>", page="/Annots[6 0 R]", extra=[field])
    assert SIGN in read(form).text


def test_the_notice_of_a_dynamic_form_does_not_pass_for_its_text(read):
    catalog = "/NeedsRendering true/AcroForm<</Fields[]/XFA 6 0 R>>"
    reading = read(pdf(pdf_lines("Please wait..."), catalog=catalog, extra=[files.pdf_stream(b"<xdp/>")]))
    assert not reading.text
    assert "dynamic PDF form" in str(reading.problem)


def test_a_word_broken_across_lines_is_joined(read):
    assert "nieruchomosci" in read(pdf(pdf_lines("Wycena nierucho-", "mosci gminnej"))).text


def test_an_embedded_file_is_an_attachment(read):
    catalog = "/Names<</EmbeddedFiles<</Names[(a)<</Type/Filespec/F(pismo.docx)/EF<</F 6 0 R>>>>]>>>>"
    reading = read(pdf(pdf_lines("Portfolio"), catalog=catalog, extra=[files.pdf_stream(letter("docx"))]))
    assert (reading.sender_sign, reading.parts[1]["name"]) == (SIGN, "pismo.docx")


def test_a_damaged_page_does_not_lose_the_others(read):
    reading = read(pdf(pdf_lines("Pierwsza")).replace(b"[3 0 R]/Count 1", b"[3 0 R 99 0 R]/Count 2"))
    assert (reading.text, str(reading.problem)) == ("Pierwsza", "Page 2 is damaged.")
