"""Builds the files that the readers' tests read."""

import io
import struct
import zipfile
from base64 import b64encode
from datetime import date
from email.message import EmailMessage
from functools import cache
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

SIGN = "GN.6840.12.2026"
DATE = date(2026, 5, 5)
SENDER = "Starostwo Powiatowe w Jaworowie Dolnym"
TEXT = f"""{SENDER}
Znak sprawy: {SIGN}
Jaworów Dolny, 5 maja 2026 r.
Dotyczy: sprzedaży działki nr 118/4 w obrębie Żabieniec
W odpowiedzi na pismo z dnia 14 kwietnia 2026 r. uprzejmie informuję, że nieruchomość położona przy ulicy
Świętokrzyskiej nie jest obciążona służebnością przejazdu.
Cena wywoławcza: 84 000 zł
Sprawę prowadzi Bożena Źdźbło"""
NOTE = "Dzień dobry, w załączeniu przesyłam pismo."


def letter(extension):
    return saved(f"letter.{extension}")


def saved(name):
    return (Path(__file__).parent / "letter" / name).read_bytes()


@cache
def page_image(dpi=150):
    with pdfium.PdfDocument(letter("pdf")) as pdf:
        return pdf[0].render(scale=dpi / 72).to_pil().convert("L")


def one_bit(image):
    return image.point(lambda value: 255 * (value > 150)).convert("1")


def image_file(kind, *pages, **options):
    file = io.BytesIO()
    more = {"save_all": True, "append_images": pages[1:]} if len(pages) > 1 else {}
    (pages[0] if pages else page_image()).save(file, kind, **more, **options)
    return file.getvalue()


def blank_pages(*widths):
    return [Image.new("1", (width, 40), 1) for width in widths]


def joined_pdf(*files):
    joined = pdfium.PdfDocument.new()
    for file in files:
        joined.import_pages(pdfium.PdfDocument(file))
    written = io.BytesIO()
    joined.save(written)
    return written.getvalue()


def pdf(content="", *, size=(595, 842), scan=None, catalog="", page="", extra=()):
    """A one-page PDF with this content stream, drawn over a scan if one is given. Extra objects are numbered from 6."""
    picture = scan or Image.new("L", (1, 1))
    if scan:
        content = f"q {size[0]} 0 0 {size[1]} 0 0 cm /Scan Do Q {content}"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R {catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]/Contents 4 0 R {page}"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</Scan 5 0 R>>>>>>",
        pdf_stream(content.encode("latin-1")),
        pdf_stream(
            image_file("JPEG", picture),
            f"/Subtype/Image/Width {picture.width}/Height {picture.height}"
            "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode",
        ),
        *extra,
    ]
    body = "".join(f"{number} 0 obj\n{value}\nendobj\n" for number, value in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("latin-1")


def pdf_stream(data, entries=""):
    return f"<<{entries}/Length {len(data)}>>\nstream\n{data.decode('latin-1')}\nendstream"


def pdf_lines(*lines, hidden=False):
    return f"BT /F 9 Tf {3 * hidden} Tr 12 TL 40 200 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def docx(body, media=None):
    document = f'<w:document xmlns:w="w" xmlns:mc="mc"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document, **(media or {})})


def mail(body=NOTE, attachments=None, **headers):
    message = EmailMessage()
    defaults = {"From": "Bożena Źdźbło <b@example.org>", "Subject": "Działka", "Date": "Thu, 7 May 2026 10:00:00 +0200"}
    for name, value in (defaults | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


def epuap(attachments="", body=NOTE, title="Odpowiedź", sender=None, signature=""):
    sender = sender or "<Instytucja><NazwaInstytucji>Powiat Jaworowski</NazwaInstytucji></Instytucja>"
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <w:Dokument xmlns:w="http://crd.gov.pl/wzor/2017/10/24/4566/" xmlns="urn:parts"><w:DaneDokumentu>
    <Data typDaty="stworzony"><Czas>2026-05-07</Czas></Data><Nadawcy><Podmiot>{sender}</Podmiot></Nadawcy>
    </w:DaneDokumentu><w:TrescDokumentu><w:Tytul>{title}</w:Tytul><w:Informacja>{body}</w:Informacja>
    <Zalaczniki>{attachments}</Zalaczniki></w:TrescDokumentu>{signature}</w:Dokument>""".encode()


def epuap_attachment(name, data, encoding="base64"):
    value = b64encode(data).decode() if isinstance(data, bytes) else data
    return f'<Zalacznik nazwaPliku="{name}" kodowanie="{encoding}"><DaneZalacznika>{value}</DaneZalacznika></Zalacznik>'


def xades(enclosed=""):
    if isinstance(enclosed, bytes):
        enclosed = b64encode(enclosed).decode()
    return (
        '<ds:Signature xmlns:ds="http://www.w3.org/2000/09/xmldsig#"><ds:SignatureValue>c2lnbg==</ds:SignatureValue>'
        "<ds:Object><QualifyingProperties><SigningTime>2026-05-09</SigningTime></QualifyingProperties></ds:Object>"
        f"<ds:Object>{enclosed}</ds:Object></ds:Signature>"
    )


def cades(enclosed=None):
    from asn1crypto.cms import ContentInfo

    inner = {"content_type": "data", "content": enclosed}
    signed = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return ContentInfo({"content_type": "signed_data", "content": signed}).dump()


def msg_storage(texts, attachments=(), *, header=32):
    """A message's streams. Each attachment is a name with bytes, or with another message's streams."""
    sent_on_7_may = struct.pack("<IIQ", 0x00390040, 0, 134226288000000000)
    storage = {f"__substg1.0_{tag}001F": text.encode("utf-16-le") for tag, text in texts.items()}
    for number, (name, data) in enumerate(attachments):
        storage[f"__attach_version1.0_#{number:08X}"] = {
            "__substg1.0_3707001F": name.encode("utf-16-le"),
            "__substg1.0_3701" + ("0102" if isinstance(data, bytes) else "000D"): data,
        }
    return storage | {"__properties_version1.0": bytes(header) + sent_on_7_may}


def compound_file(tree):
    """The container of MSG and DOC files ([MS-CFB]), from nested dictionaries of streams."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries = []

    def store(area, table, data, unit):
        start, count = len(table), -(-len(data) // unit)
        table.extend([*range(start + 1, start + count), end][:count])
        area.extend(data.ljust(count * unit, b"\0"))
        return start

    def add(name, value, sibling, kind=None):
        entry = {"name": name, "sibling": sibling, "child": free, "start": end, "size": 0}
        entries.append(entry)
        position = len(entries) - 1
        entry["kind"] = kind or (1 if isinstance(value, dict) else 2)
        if isinstance(value, dict):
            for child_name, child in value.items():
                entry["child"] = add(child_name, child, entry["child"])
        else:
            where = (small, small_table, value, 64) if len(value) < 4096 else (large, table, value, 512)
            entry.update(start=store(*where), size=len(value))
        return position

    def packed(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers) + b"\xff" * (-4 * len(numbers) % 512)

    small, small_table, large, table = bytearray(), [], bytearray(), []
    add("Root Entry", tree, free, kind=5)
    entries[0].update(start=store(large, table, bytes(small), 512), size=len(small))
    small_table_at = store(large, table, packed(small_table), 512)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(entry["name"].encode("utf-16-le"), 2 * len(entry["name"]) + 2, entry["kind"], 1, free),
            *(entry["sibling"], entry["child"], entry["start"], entry["size"]),
        )
        for entry in entries
    )
    directory_at = store(large, table, directory, 512)
    table_sectors = range(len(table), len(table) + len(table) // 127 + 1)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I",
        *(0x3E, 3, 0xFFFE, 9, 6, len(table_sectors), directory_at, 0, 4096),
        *(small_table_at, len(packed(small_table)) // 512, end, 0),
    )
    return (header + packed(table_sectors))[:512] + large + packed(table + [0xFFFFFFFD] * len(table_sectors))
