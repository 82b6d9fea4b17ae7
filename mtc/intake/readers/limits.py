"""How much one delivery may ask for, attachments included."""

from dataclasses import dataclass

from mtc.errors import InputError


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 500 << 20
    unpacked_bytes: int = 1000 << 20
    # Text and markup take several times their size once parsed.
    markup_bytes: int = 100 << 20
    characters: int = 10_000_000
    pages: int = 2000
    attachments: int = 1000
    nesting: int = 5
    # A stored image is decoded whole; an A0 sheet at 300 dpi has 139 million pixels.
    image_pixels: int = 150_000_000
    # Larger pages are scaled down for OCR; an A3 sheet at 300 dpi has 17 million.
    ocr_pixels: int = 20_000_000


DEFAULT_LIMITS = Limits()


class Budget:
    """What one delivery has used of its limits. Readers ask before they spend, so a refusal is quick."""

    def __init__(self, limits: Limits, *, ocr: bool) -> None:
        self.limits = limits
        self.needs_ocr = False
        self._ocr = ocr
        self._unpacked = self._characters = self._pages = self._attachments = 0

    def allows_ocr(self) -> bool:
        self.needs_ocr = not self._ocr
        return self._ocr

    def admit_file(self, size: int) -> None:
        if size > self.limits.file_bytes:
            raise InputError("The file is larger than the limit of {limit} MB.", limit=self.limits.file_bytes >> 20)

    def admit_markup(self, size: int) -> None:
        if size > self.limits.markup_bytes:
            raise InputError("The text is larger than the limit of {limit} MB.", limit=self.limits.markup_bytes >> 20)

    def admit_image(self, width: int, height: int) -> None:
        if width * height > self.limits.image_pixels:
            limit = self.limits.image_pixels // 1_000_000
            raise InputError("The image is larger than the limit of {limit} million pixels.", limit=limit)

    def spend_unpacked(self, size: int) -> None:
        if self._unpacked + size > self.limits.unpacked_bytes:
            limit = self.limits.unpacked_bytes >> 20
            raise InputError("Unpacked, the delivery is larger than the limit of {limit} MB.", limit=limit)
        self._unpacked += size

    def spend_characters(self, count: int) -> None:
        if self._characters + count > self.limits.characters:
            raise InputError("The text is longer than the limit of {limit} characters.", limit=self.limits.characters)
        self._characters += count

    def spend_pages(self, count: int) -> None:
        if self._pages + count > self.limits.pages:
            raise InputError("There are more pages than the limit of {limit}.", limit=self.limits.pages)
        self._pages += count

    def spend_attachments(self, count: int, depth: int) -> None:
        if depth > self.limits.nesting:
            raise InputError("Attachments are nested deeper than the limit of {limit}.", limit=self.limits.nesting)
        if self._attachments + count > self.limits.attachments:
            raise InputError("There are more attachments than the limit of {limit}.", limit=self.limits.attachments)
        self._attachments += count
