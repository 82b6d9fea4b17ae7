import struct
import zlib

import pytest
from openpyxl import Workbook

from mtc.intake.readers import Limits, read_file
from tests.intake.readers import files
from tests.intake.readers.files import SIGN, letter, zipped


def nested(levels):
    return zipped({"a": nested(levels - 1)}) if levels else b"tekst"


def flagged_encrypted(archive):
    directory = archive.index(b"PK\x01\x02")
    return archive[: directory + 8] + b"\1" + archive[directory + 9 :]


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    png = files.image_file("PNG", *files.blank_pages(1))
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def test_each_part_knows_its_place_and_its_text(read):
    reading = read(zipped({"a.txt": "Pierwszy", "b.zip": zipped({"c.txt": "Drugi"}), "__MACOSX/._a.txt": b"\0\5"}))
    assert [(part["name"], part["route"], reading.text[part["start"] : part["end"]]) for part in reading.parts] == [
        ("file.bin", [], ""),
        ("a.txt", [0], "Pierwszy"),
        ("b.zip", [1], ""),
        ("c.txt", [1, 0], "Drugi"),
    ]


def test_bad_attachments_do_not_lose_the_rest(read):
    bad = {"a": files.saved("password.pdf"), "b": letter("docx")[:900], "c": b""}
    reading = read(flagged_encrypted(zipped({"locked": "tajne", **bad, "pismo": letter("pdf")})))
    assert (reading.sender_sign, reading.problem) == (SIGN, None)
    assert [len(part["remarks"]) for part in reading.parts] == [0, 1, 1, 1, 1, 0]
    assert "password" in str(reading.remarks[0])


def test_an_archive_with_nothing_readable_gives_the_cause(read):
    assert "password" in str(read(flagged_encrypted(zipped({"a": "tajne"}))).problem)


def test_names_from_polish_windows_are_decoded(read):
    archive = bytearray(zipped({"XXXX.txt": "tekst"}).replace(b"XXXX", "żółć".encode("cp852")))
    archive[archive.index(b"PK\x01\x02") + 5] = 0
    assert read(bytes(archive)).parts[1]["name"] == "żółć.txt"


def test_five_levels_of_nesting_are_read(read):
    assert read(nested(5)).text == "tekst"


PAST_A_LIMIT = {
    "larger than the limit of 1 MB": (lambda: b"a" * (2 << 20), Limits(file_bytes=1 << 20)),
    "Unpacked": (lambda: zipped({"a": b"a" * (2 << 20)}), Limits(unpacked_bytes=1 << 20)),
    "The text is larger": (lambda: files.docx(" " * (2 << 20)), Limits(markup_bytes=1 << 20)),
    "100 characters": (lambda: letter("odt"), Limits(characters=100)),
    "more pages than the limit of 1": (lambda: files.joined_pdf(letter("pdf"), letter("pdf")), Limits(pages=1)),
    "more pages than the limit of 2": (lambda: files.image_file("TIFF", *files.blank_pages(1, 1, 1)), Limits(pages=2)),
    "more attachments": (lambda: zipped({str(number): "a" for number in range(1001)}), Limits()),
    "nested deeper": (lambda: nested(6), Limits()),
    "150 million pixels": (lambda: png_claiming(50_000, 40_000), Limits()),
    "1 million pixels": (lambda: files.pdf(scan=files.page_image()), Limits(image_pixels=1_000_000)),
}


@pytest.mark.parametrize("reason", PAST_A_LIMIT)
def test_past_a_limit_the_limit_is_named(read, reason):
    make, limits = PAST_A_LIMIT[reason]
    reading = read(make(), limits=limits)
    assert reason in str(reading.problem)
    assert not reading.text


def test_limits_hold_for_the_delivery_as_a_whole(read):
    reading = read(zipped({"a": letter("pdf"), "b": letter("pdf")}), limits=Limits(pages=1))
    assert reading.text.count(SIGN) == 1
    assert "more pages" in str(reading.remarks[0])


def test_a_stray_cell_far_away_is_refused(tmp_path):
    workbook = Workbook()
    workbook.active["Z1000000"] = "x"
    workbook.save(tmp_path / "far.xlsx")
    assert "cells" in str(read_file(tmp_path / "far.xlsx", "far.xlsx").problem)
