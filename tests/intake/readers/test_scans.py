import io
import shutil

import pytest
from PIL import Image, ImageChops, ImageOps

from mtc.intake.readers import Limits
from tests.intake.readers import files
from tests.intake.readers.files import DATE, SIGN, image_file, one_bit, page_image


def top():
    return page_image().crop((0, 0, 1240, 520))


@pytest.fixture
def tesseract_runs(tesseract, tmp_path, monkeypatch):
    """Notes the size of each bitmap on its way to the real program."""
    (bitmaps := tmp_path / "bitmaps").mkdir()
    script = tmp_path / "tesseract"
    script.write_text(f'#!/bin/sh\n{shutil.which("cp")} "$1" {bitmaps}\n{tesseract} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda: [Image.open(io.BytesIO(path.read_bytes())).size for path in bitmaps.iterdir()]


def test_an_upright_page_takes_one_run_at_its_own_size(read, tesseract_runs):
    assert read(image_file("PNG", top(), dpi=(150, 150))).sender_sign == SIGN
    assert tesseract_runs() == [top().size]


def test_a_huge_drawing_is_scaled_to_the_pixel_budget(read, tesseract_runs):
    read(files.pdf("0 0 m 14000 14000 l S", size=(14400, 14400)), limits=Limits(ocr_pixels=1_000_000))
    [(width, height)] = tesseract_runs()
    assert width * height == pytest.approx(1_000_000, rel=0.01)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_rotated_scan_is_set_upright(read, tesseract, angle):
    reading = read(image_file("PNG", top().rotate(angle, expand=True), dpi=(150, 150)))
    assert (reading.sender_sign, reading.date) == (SIGN, DATE)


def test_the_pages_of_a_tiff_stay_in_order(read, tesseract):
    heading, body = (one_bit(page_image().crop((0, start, 1240, start + 260))) for start in (0, 260))
    reading = read(image_file("TIFF", body, *files.blank_pages(50), heading, compression="group4", dpi=(150, 150)))
    assert reading.pages == 3
    assert reading.text.index("Rzeczoznawca") < reading.text.index(SIGN)


def transparent():
    ink = Image.new("LA", top().size)
    ink.putalpha(ImageOps.invert(top()))
    return image_file("PNG", ink)


def sixteen_bits():
    return image_file("PNG", top().convert("I").point(lambda value: value * 200 + 9000).convert("I;16"))


def photographed_in_shadow():
    shadow = Image.linear_gradient("L").rotate(-90).resize(top().size).point(lambda value: 80 + value * 0.68)
    return image_file("JPEG", ImageChops.multiply(top(), shadow), quality=90)


@pytest.mark.parametrize("make", [transparent, sixteen_bits, photographed_in_shadow])
def test_an_image_is_read_as_a_person_sees_it(read, tesseract, make):
    reading = read(make())
    assert (reading.sender_sign, reading.date) == (SIGN, DATE)


def test_a_scan_pasted_into_a_document_is_read(read, tesseract):
    assert read(files.docx("<w:p/>", {"word/media/image1.png": image_file("PNG", top())})).sender_sign == SIGN


@pytest.mark.parametrize("missing", ["PATH", "TESSDATA_PREFIX"])
def test_the_clerk_is_told_what_to_install(read, tmp_path, monkeypatch, missing):
    monkeypatch.setenv(missing, str(tmp_path))
    for data in (image_file("PNG"), files.mail(attachments={"skan": image_file("PNG")})):
        assert "tesseract-ocr-pol" in str(read(data).problem)


def test_a_scan_can_be_left_for_later(read):
    reading = read(image_file("TIFF", top(), top()), ocr=False)
    assert (reading.needs_ocr, reading.pages, reading.problem) == (True, 2, None)


def test_a_logo_in_a_mail_needs_no_ocr(read):
    logo = image_file("PNG", Image.new("RGB", (300, 100)))
    assert not read(files.mail(attachments={"logo.png": logo}), ocr=False).needs_ocr
