"""What holds for every format."""

import json
import pickle
import random
import shutil
import subprocess
import sys
import unicodedata
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

import pytest

from mtc.intake.readers import looks_incomplete
from mtc.service.adviser import Adviser
from mtc.service.reading import letter_from
from mtc.settings import load_settings
from mtc.store.office import open_office
from mtc.text.folding import clean
from tests.intake.readers import files
from tests.intake.readers.files import DATE, SIGN, TEXT, letter
from tests.store.small_office import add_plan, new_case

SAVED_BY_LIBREOFFICE = ("pdf", "docx", "odt", "doc", "rtf", "html", "xlsx", "ods", "xls", "csv")
TYPED = {
    **{kind: partial(letter, kind) for kind in SAVED_BY_LIBREOFFICE},
    **{name: partial(TEXT.encode, name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1250", "iso8859-2")},
    "decomposed": lambda: unicodedata.normalize("NFD", TEXT).encode(),
    "cr": lambda: TEXT.replace("\n", "\r").encode(),
    "owner-locked": lambda: files.saved("owner-locked.pdf"),
    "eml": lambda: files.mail(TEXT),
    "eml-attached": lambda: files.mail(attachments={"pismo": letter("pdf")}),
    "msg": lambda: files.compound_file(files.msg_storage({"0037": "Działka", "1000": TEXT})),
    "msg-attached": lambda: files.compound_file(files.msg_storage({"1000": files.NOTE}, [("pismo", letter("docx"))])),
    "zip": lambda: files.zipped({"a.txt": "Spis treści", "b.zip": files.zipped({"pismo": letter("odt")})}),
    "epuap": lambda: files.epuap(files.epuap_attachment("pismo", letter("pdf"))),
    "xades": lambda: files.xades(letter("docx")).encode(),
    "cades": lambda: files.cades(letter("pdf")),
}
SCANNED = {
    "tiff": lambda: files.image_file("TIFF", files.one_bit(files.page_image()), compression="group4", dpi=(150, 150)),
    "jpeg": lambda: files.image_file("JPEG", dpi=(150, 150)),
    "png": lambda: files.image_file("PNG"),
    "scanned-pdf": lambda: files.pdf(scan=files.page_image()),
}
EVERY = TYPED | SCANNED


@pytest.fixture(scope="module")
def adviser(_blank_home, tmp_path_factory):
    """For an office that is selling three plots, none under the letter's sign."""
    home = shutil.copytree(_blank_home, tmp_path_factory.mktemp("office") / "home")
    office = open_office(load_settings({"MTC_HOME": str(home)}))
    add_plan(office)
    for plot in ("77/1 w obrębie Żabieniec", "118/4 w obrębie Żabieniec", "9 w obrębie Brzegi"):
        new_case(office, f"Wniosek o wycenę i sprzedaż działki nr {plot}")
    with closing(office.database), closing(Adviser(office)) as adviser:
        yield adviser


@pytest.mark.parametrize("kind", EVERY)
def test_one_letter_reads_the_same_in_every_format(read, request, adviser, kind):
    if kind in SCANNED:
        request.getfixturevalue("tesseract")
    reading = read(EVERY[kind](), name="misleading.xls")

    assert (reading.sender_sign, reading.date, reading.problem) == (SIGN, DATE, None)
    for words in ("działki nr 118/4", "Świętokrzyskiej", "84 000 zł", "Sprawę prowadzi"):
        assert reading.text.count(words) == 1
    assert adviser.suggest(letter_from(reading, datetime.now(UTC)))[0].case.startswith("GN.6840.2.")
    assert reading.text == clean(reading.text)
    assert pickle.loads(pickle.dumps(reading)) == reading
    assert json.loads(json.dumps(reading.parts)) == reading.parts


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("kind", EVERY)
def test_a_damaged_file_gives_text_or_a_reason(read, kind):
    data, chance = EVERY[kind](), random.Random(kind)
    for _ in range(8):
        damaged = bytearray(data[: chance.choice([len(data), chance.randrange(1, len(data))])])
        for _ in range(5):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        reading = read(bytes(damaged), ocr=False)
        assert reading.text or reading.problem or reading.needs_ocr


@pytest.mark.parametrize("kind", EVERY)
def test_a_whole_file_does_not_look_incomplete(tmp_path, kind):
    (tmp_path / "file").write_bytes(EVERY[kind]())
    assert not looks_incomplete(tmp_path / "file")


@pytest.mark.filterwarnings("ignore:Corrupt EXIF", "ignore:Truncated")
@pytest.mark.parametrize("kind", ["pdf", "docx", "doc", "msg-attached", "zip", "tiff", "jpeg", "png", "scanned-pdf"])
@pytest.mark.parametrize("share", [0, 0.4, 0.9])
def test_a_file_cut_short_looks_incomplete(tmp_path, kind, share):
    data = EVERY[kind]()
    (tmp_path / "file").write_bytes(data[: int(len(data) * share) // 512 * 512])
    assert looks_incomplete(tmp_path / "file")


@pytest.mark.parametrize(
    "data",
    [bytes(5000), letter("pdf") + b"9 0 obj\n<</Type/Page", letter("pdf")[:9000] + bytes(9000), files.epuap()[:-5]],
    ids=["placeholder", "next page begun", "preallocated", "xml"],
)
def test_a_file_that_is_still_being_filled_looks_incomplete(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert looks_incomplete(tmp_path / "file")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "is empty"),
        (b" \n ", "No text"),
        (b"\0\5\x16\7\0\2\0\0Mac OS X        " + bytes(4000), "format that cannot be read"),
        (random.Random(1).randbytes(3000), "format that cannot be read"),
        (b"7z\xbc\xaf\x27\x1c", "7z archives"),
        (letter("pdf")[:500], "not a valid PDF"),
        (letter("docx")[:500], "not a valid ZIP"),
        (files.compound_file({"EncryptedPackage": b"x"}), "password"),
    ],
    ids=["empty", "blank", "sidecar", "noise", "7z", "pdf", "docx", "encrypted"],
)
def test_an_unreadable_file_says_why(read, data, reason):
    reading = read(data, name="._pismo.pdf")
    assert reason in str(reading.problem)
    assert not reading.text


def test_a_sign_in_a_file_name_is_a_reference(read):
    assert read("Treść", name="Sprawa_GN-III.7541.7.2018_20210301.txt").references == ["sign:GN-III.7541.7.2018"]


def test_format_libraries_wait_until_they_are_needed():
    script = "import sys, mtc.intake.readers; print({'pypdfium2', 'PIL', 'lxml', 'olefile'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
