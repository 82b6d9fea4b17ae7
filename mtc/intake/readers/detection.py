"""Which format some bytes are in."""

import io
import re
import zipfile
from dataclasses import dataclass
from importlib import import_module

from mtc.errors import InputError
from mtc.intake.readers.contract import Reader, encrypted


@dataclass(frozen=True)
class Format:
    label: str
    media_type: str
    module: str

    @property
    def reader(self) -> Reader:
        return import_module(f"mtc.intake.readers.formats.{self.module}")


PDF = Format("PDF", "application/pdf", "pdf")
TIFF = Format("TIFF", "image/tiff", "scan")
JPEG = Format("JPEG", "image/jpeg", "scan")
PNG = Format("PNG", "image/png", "scan")
GIF = Format("GIF", "image/gif", "scan")
BMP = Format("BMP", "image/bmp", "scan")
WEBP = Format("WebP", "image/webp", "scan")
DOCX = Format("DOCX", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx")
ODT = Format("ODT", "application/vnd.oasis.opendocument.text", "odt")
DOC = Format("DOC", "application/msword", "doc")
RTF = Format("RTF", "application/rtf", "rtf")
XLSX = Format("XLSX", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "workbook")
ODS = Format("ODS", "application/vnd.oasis.opendocument.spreadsheet", "workbook")
XLS = Format("XLS", "application/vnd.ms-excel", "workbook")
HTML = Format("HTML", "text/html", "html")
TEXT = Format("TXT", "text/plain", "plain")
EML = Format("EML", "message/rfc822", "eml")
MSG = Format("MSG", "application/vnd.ms-outlook", "msg")
ZIP = Format("ZIP", "application/zip", "archive")
XML = Format("XML", "application/xml", "xml")
CMS = Format("CAdES", "application/pkcs7-mime", "cades")

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
HEAD_BYTES = 8192

_SIGNATURES = (
    (rb"II[*+]\0|MM\0[*+]", TIFF),
    (rb"\xff\xd8\xff", JPEG),
    (rb"\x89PNG\r\n", PNG),
    (rb"GIF8[79]a", GIF),
    (rb"BM.{4}\0{4}", BMP),
    (rb"RIFF.{4}WEBP", WEBP),
    (rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", RTF),
    (rb"\x30.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02", CMS),
)
_OTHER_ARCHIVES = {b"7z\xbc\xaf": "7z", b"Rar!\x1a": "RAR", b"\x1f\x8b\x08": "gzip"}
_OLE_STREAMS = {"WordDocument": DOC, "Workbook": XLS, "Book": XLS, "__properties_version1.0": MSG}
_PDF_HEADER = re.compile(rb"(?m)^\W{0,8}%PDF-\d")
_HTML_START = re.compile(rb"(?i)<(?:!doctype\s+html|html|head|body|meta|title|div|p|h[1-6]|table|span|font|br)[\s/>]")
_XML_PROLOG = re.compile(rb"(?s)(?:<\?.*?\?>|<!--.*?-->|\s)*+")
_XML_START = re.compile(rb"<\?xml|<[\w:.-]+\s[^<>]*xmlns")
_HEADER_BLOCK = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)+")
# A typed memo may begin with "From:" and "Subject:" too.
_MAIL_HEADER = re.compile(rb"(?im)^(?:from:.*@|received:\s*(?:from|by) |message-id:|mime-version:|return-path:)")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def detect(data: bytes) -> Format:
    if not data:
        raise InputError("The file is empty.")
    if data.startswith(ZIP_MAGIC):
        return _zipped_format(data)
    if data.startswith(OLE_MAGIC):
        return _compound_format(data)
    for magic, label in _OTHER_ARCHIVES.items():
        if data.startswith(magic):
            raise InputError("{format} archives are not read. Unpack it and deliver the files.", format=label)
    if found := format_by_head(data[:HEAD_BYTES]):
        return found
    raise InputError("The file is in a format that cannot be read.")


def format_by_head(head: bytes) -> Format | None:
    """Any format that its first bytes are enough to tell."""
    for signature, found in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return found
    # Dropping the zero bytes lets the same patterns see UTF-16.
    narrow = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if _is_mail(narrow):
        return EML
    # Some producers put a few bytes before the header, and PDF viewers accept that.
    if _PDF_HEADER.search(head[:1024]):
        return PDF
    if _HTML_START.match(_XML_PROLOG.sub(b"", narrow, count=1)):
        return HTML
    if _XML_START.match(narrow):
        return XML
    return TEXT if _is_utf16(head) or len(_CONTROLS.findall(head)) <= len(head) // 20 else None


def _is_utf16(head: bytes) -> bool:
    """By its mark or, in Latin script, by every other byte being zero."""
    fewer, more = sorted((head[::2].count(0), head[1::2].count(0)))
    return head.startswith((b"\xff\xfe", b"\xfe\xff")) or more - fewer > len(head) / 3


def _is_mail(head: bytes) -> bool:
    block = _HEADER_BLOCK.match(b"\n".join([*head.splitlines(), b""]))
    return block is not None and _MAIL_HEADER.search(block[0]) is not None


def _zipped_format(data: bytes) -> Format:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = set(archive.namelist())
            declared = archive.open("mimetype").read(100).decode("latin-1") if "mimetype" in names else ""
    except zipfile.BadZipFile:
        return ZIP
    if "[Content_Types].xml" in names:
        if any(name.startswith("word/document") for name in names):
            return DOCX
        if "xl/workbook.xml" in names:
            return XLSX
    if declared.startswith(ODS.media_type):
        return ODS
    return ODT if declared.startswith("application/vnd.oasis.opendocument.") else ZIP


def _compound_format(data: bytes) -> Format:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as compound:
        if compound.exists("EncryptedPackage"):
            raise encrypted()
        for stream, found in _OLE_STREAMS.items():
            if compound.exists(stream):
                return found
    raise InputError("The file is in a format that cannot be read.")
