import io

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageSequence

from mtc.errors import InputError, NotFoundError
from mtc.intake.previews import attachment_bytes, page_image, split_pages
from mtc.intake.readers import read_file
from tests.intake.readers import files
from tests.intake.readers.files import letter


@pytest.fixture
def stored(tmp_path):
    def store(data):
        (tmp_path / "original").write_bytes(data)
        return tmp_path / "original"

    return store


def size(image):
    return Image.open(io.BytesIO(image)).size


def test_each_part_gives_back_its_bytes(stored):
    archive = files.zipped({"a": letter("pdf"), "b": letter("docx")})
    mail = files.mail(attachments={"broken": b"\0\1", "archive": archive})
    path = stored(mail)
    found = [attachment_bytes(path, part["route"]) for part in read_file(path, "mail").parts]
    assert found == [mail, b"\0\1", archive, letter("pdf"), letter("docx")]


def test_pages_of_attachments_are_drawn(stored):
    path = stored(files.zipped({"a": letter("pdf"), "b": files.image_file("TIFF", *files.blank_pages(30, 60))}))
    drawn = Image.open(io.BytesIO(page_image(path, [0], 1, width=600)))
    assert drawn.width == pytest.approx(600, abs=1)
    assert drawn.convert("L").getextrema()[0] < 100
    assert size(page_image(path, [1], 2)) == (60, 40)


def test_a_photograph_is_turned_as_its_camera_says(stored):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert size(page_image(stored(files.image_file("JPEG", Image.new("RGB", (60, 40)), exif=exif)), [], 1)) == (40, 60)


def test_a_fax_is_stretched_to_square_pixels(stored):
    assert size(page_image(stored(files.image_file("TIFF", *files.blank_pages(60), dpi=(200, 100))), [], 1)) == (60, 80)


def test_an_endless_page_is_drawn_within_bounds(stored):
    assert max(size(page_image(stored(files.pdf(size=(10, 14000))), [], 1, width=100))) <= 301


@pytest.mark.parametrize(("route", "page"), [([0], 1), ([-1], 1), ([], 0), ([], 2)])
def test_what_is_not_there_is_not_found(stored, route, page):
    with pytest.raises(NotFoundError):
        page_image(stored(letter("pdf")), route, page)


@pytest.mark.parametrize("data", [letter("docx"), letter("pdf")[:300]], ids=["no pages", "damaged"])
def test_what_cannot_be_drawn_is_explained(stored, data):
    with pytest.raises(InputError):
        page_image(stored(data), [], 1)


def test_a_pdf_stack_is_split(stored):
    stack = files.joined_pdf(*(files.pdf(files.pdf_lines(name)) for name in "abcd"))
    letters = map(pdfium.PdfDocument, split_pages(stored(stack), [4, 2]))
    assert ["".join(page.get_textpage().get_text_range() for page in pdf) for pdf in letters] == ["a", "bc", "d"]


@pytest.mark.parametrize("options", [{"dpi": (150, 150)}, {}])
def test_a_tiff_stack_is_split(stored, options):
    stack = files.image_file("TIFF", *files.blank_pages(10, 20), Image.new("RGB", (30, 40)), **options)
    letters = [Image.open(io.BytesIO(part)) for part in split_pages(stored(stack), [1, 2])]
    assert [[page.width for page in ImageSequence.Iterator(tiff)] for tiff in letters] == [[10], [20, 30]]
    assert letters[0].info["dpi"] == Image.open(io.BytesIO(stack)).info["dpi"]


def test_a_split_needs_a_second_letter(stored):
    with pytest.raises(InputError, match="at least one page"):
        split_pages(stored(letter("pdf")), [1])
