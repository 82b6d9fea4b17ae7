"""PDF. Each page gives its text layer or, where that is missing or broken, is recognised from its image."""

import math
import re
from contextlib import closing
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from pypdfium2 import raw

from mtc.errors import MtcError
from mtc.intake.readers.contract import SIGNED, Attachment, Content, encrypted
from mtc.intake.readers.legibility import is_garbage
from mtc.intake.readers.limits import Budget
from mtc.messages import Message

if TYPE_CHECKING:
    from PIL.Image import Image

    from mtc.intake.readers.ocr import Sheet

# Its pages hold only a notice that asks for another viewer.
_XFA = Message("This is a dynamic PDF form, which only Adobe Reader can show.")
_POINTS_PER_INCH = 72
# A registry's stamp or a signature's caption laid over a scan is no longer than this.
_STAMP_LENGTH = 400
_SCANNED_SHARE = 0.3
# A4 at 150 dpi. Coarser scans are enlarged; finer ones are drawn as they are, which is quicker and no worse.
_FEWEST_PIXELS = 2_170_000
# PDFium's mark for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("[\x02\ufffe](?=[a-ząćęłńóśźż])")


def read(data: bytes, budget: Budget) -> Content:
    with open_pdf(data) as pdf:
        budget.spend_pages(len(pdf))
        # Asked first, because flattening a form removes its fields.
        remarks = [SIGNED] if _is_signed(pdf) else []
        text, problem = ("", _XFA) if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL else _text(pdf, budget)
        return Content(
            text=text,
            attachments=[_embedded_file(data, pdf, number, budget) for number in range(pdf.count_attachments())],
            pages=len(pdf),
            remarks=remarks,
            problem=problem,
        )


def _text(pdf: pdfium.PdfDocument, budget: Budget) -> tuple[str, Message | None]:
    """All the text that could be had, and why some could not."""
    texts, scanned, problem = {}, [], None
    for number in range(len(pdf)):
        try:
            texts[number], needs_ocr = _text_layer(pdf, number)
        except pdfium.PdfiumError:
            problem = problem or Message("Page {page} is damaged.", page=number + 1)
            continue
        if needs_ocr:
            scanned.append(number)
    if scanned and budget.allows_ocr():
        from mtc.intake.readers.ocr import recognise

        try:
            recognised = recognise(_sheet(pdf, number, budget) for number in scanned)
        except MtcError as error:
            # The stamps on a scan must not pass for the letter.
            kept = texts.values() if len(scanned) < len(texts) else ()
            return "\n\n".join(kept), error.message
        for number, text in zip(scanned, recognised, strict=True):
            texts[number] = _with_lines_missed(text, texts[number])
    return "\n\n".join(filter(None, texts.values())), problem


def open_pdf(data: bytes) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise
    if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        pdf.init_forms()
    return pdf


def draw(page: pdfium.PdfPage, scale: float, *, grey: bool = False) -> "Image":
    with closing(page.render(scale=scale, grayscale=grey)) as bitmap:
        image: Image = bitmap.to_pil().copy()
    return image


def _text_layer(pdf: pdfium.PdfDocument, number: int) -> tuple[str, bool]:
    """The page's usable text, and whether it needs OCR."""
    if pdf.formenv:
        # What was typed into a form is not page text until the form is flattened, which happens in memory only.
        with closing(pdf[number]) as page:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(pdf[number]) as page:
        text = _BROKEN_WORD.sub("", page.get_textpage().get_text_range()).replace("\ufffe", "-").strip()
        if is_garbage(text):
            return "", True
        if not text:
            return "", raw.FPDFPage_CountObjects(page) > 0
        return text, len(text) < _STAMP_LENGTH and _scan_dpi(page) is not None


def _scan_dpi(page: pdfium.PdfPage) -> float | None:
    """The finest resolution of the page's images, if they cover enough of it to be a scan."""
    covered = finest = 0.0
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        area, holder = 1.0, image
        while holder is not None:
            a, b, c, d, _, _ = holder.get_matrix().get()
            area, holder = area * abs(a * d - b * c), holder.container
        if area:
            covered += area
            finest = max(finest, math.sqrt(math.prod(image.get_px_size()) / area) * _POINTS_PER_INCH)
    return finest if covered > _SCANNED_SHARE * math.prod(page.get_size()) else None


def _sheet(pdf: pdfium.PdfDocument, number: int, budget: Budget) -> "Sheet":
    from mtc.intake.readers.ocr import BEST_DPI, Sheet, scale_to_fit

    with closing(pdf[number]) as page:
        for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
            budget.admit_image(*image.get_px_size())
        width, height = page.get_size()
        own_scale = min(_scan_dpi(page) or BEST_DPI, BEST_DPI) / _POINTS_PER_INCH
        lowest, highest = (scale_to_fit(width, height, pixels) for pixels in (_FEWEST_PIXELS, budget.limits.ocr_pixels))
        scale = min(max(own_scale, lowest), highest)
        return Sheet(draw(page, scale, grey=True), scale * _POINTS_PER_INCH)


def _with_lines_missed(recognised: str, layer: str) -> str:
    """The text layer is exact where OCR may have misread, so none of it is given up."""
    return "\n".join([recognised, *(line for line in layer.splitlines() if line.strip() not in recognised)]).strip()


def _is_signed(pdf: pdfium.PdfDocument) -> bool:
    fields = (raw.FPDF_GetSignatureObject(pdf, number) for number in range(raw.FPDF_GetSignatureCount(pdf)))
    return any(raw.FPDFSignatureObj_GetContents(field, None, 0) for field in fields)


def _embedded_file(data: bytes, pdf: pdfium.PdfDocument, number: int, budget: Budget) -> Attachment:
    def load() -> bytes:
        with open_pdf(data) as reopened:
            embedded = bytes(reopened.get_attachment(number).get_data())
        budget.spend_unpacked(len(embedded))
        return embedded

    return Attachment(pdf.get_attachment(number).get_name(), load)
