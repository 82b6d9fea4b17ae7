"""Scans and photographs: TIFF with any number of pages, JPEG, PNG and the like."""

import io
import math

from PIL import Image, ImageOps

from mtc.errors import SetupError
from mtc.intake.readers.contract import Content
from mtc.intake.readers.detection import detect
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.ocr import BEST_DPI, Sheet, recognise, scale_to_fit

# Smaller images are the logos and icons of mail footers.
_FEWEST_PIXELS = 150_000
_A4_SQUARE_INCHES = 96.7
_SUBFILE_TYPE = 254


def read(data: bytes, budget: Budget) -> Content:
    with open_image(data) as image:
        frames = page_frames(image, budget)
        if all(math.prod(_turn_to(image, frame).size) < _FEWEST_PIXELS for frame in frames) or not budget.allows_ocr():
            return Content(pages=len(frames))
        try:
            texts = recognise(_sheet(_turn_to(image, frame), budget) for frame in frames)
        except SetupError as error:
            return Content(pages=len(frames), problem=error.message)
    return Content(text="\n\n".join(filter(None, texts)), pages=len(frames))


def open_image(data: bytes) -> Image.Image:
    # The budget's pixel limit stands in for Pillow's, which is lower and only warns.
    Image.MAX_IMAGE_PIXELS = None
    return Image.open(io.BytesIO(data), formats=[detect(data).label.upper()])


def page_frames(image: Image.Image, budget: Budget) -> list[int]:
    """The frames that are pages, and not thumbnails or animation. Nothing is decoded yet."""
    frames: list[int] = []
    while True:
        budget.admit_image(*image.size)
        if not (image.tell() and image.getexif().get(_SUBFILE_TYPE, 0) & 1):
            budget.spend_pages(1)
            frames.append(image.tell())
        if image.format != "TIFF":
            return frames
        try:
            image.seek(image.tell() + 1)
        except EOFError:
            return frames


def as_seen(image: Image.Image) -> Image.Image:
    """A copy of the current frame as a viewer shows it: turned by its tag, on white, with square pixels."""
    across, down = _stated_resolution(image) or (1, 1)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    if across != down:
        # A fax has half as many lines as columns to the inch.
        image = image.convert("L").resize((image.width, round(image.height * min(across / down, 2))))
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("1", "L", "RGB") else image.convert("RGB")


def _turn_to(image: Image.Image, frame: int) -> Image.Image:
    image.seek(frame)
    return image


def _stated_resolution(image: Image.Image) -> tuple[int, int] | None:
    """A scanner's, across and down. Cameras and screenshots state none, or a screen's."""
    across, down = (float(value) for value in image.info.get("dpi", (0, 0)))
    return (round(across), round(down)) if across > 97 and down > 95 else None


def _sheet(frame: Image.Image, budget: Budget) -> Sheet:
    stated = _stated_resolution(frame)
    dpi = stated[0] if stated else math.sqrt(math.prod(frame.size) / _A4_SQUARE_INCHES)
    frame.draft("L", None)
    image = as_seen(frame)
    # Never below an A4 sheet's worth of pixels, whatever resolution is stated.
    enough = max(BEST_DPI / dpi, scale_to_fit(*image.size, round(_A4_SQUARE_INCHES * BEST_DPI**2)))
    scale = min(enough, scale_to_fit(*image.size, budget.limits.ocr_pixels))
    if scale < 0.9:
        size = (math.ceil(image.width * scale), math.ceil(image.height * scale))
        image, dpi = image.convert("L").resize(size, Image.Resampling.BOX), dpi * scale
    is_photograph = not stated and frame.format in ("JPEG", "MPO")
    return Sheet(image if image.mode == "1" else image.convert("L"), dpi, is_photograph)
