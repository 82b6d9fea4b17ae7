"""XML signatures: inside a document, around it, or in a file beside it. None is verified."""

from base64 import b64decode
from functools import partial
from urllib.parse import unquote

from lxml import etree

from mtc.intake.readers.contract import Attachment
from mtc.intake.readers.markup import Element, find_all, local_name, text_at

_SIGNATURE = "{http://www.w3.org/2000/09/xmldsig#}Signature"
_ABOUT_THE_SIGNATURE = {"QualifyingProperties", "QualifyingPropertiesReference", "SignatureProperties", "Manifest"}


def signatures_in(root: Element) -> list[Element]:
    """The outermost ones. Any within them belong to the files that they enclose."""
    return [found for found in root.iter(_SIGNATURE) if next(found.iterancestors(_SIGNATURE), None) is None]


def signed_files(signatures: list[Element]) -> list[Attachment]:
    """What the signatures enclose, once, however many people signed it."""
    files: dict[str | bytes, Attachment] = {}
    for signature in signatures:
        for enclosure in find_all(signature, "Object"):
            children = [child for child in enclosure if local_name(child)]
            name = _name(signature, enclosure)
            if not children and (text := (enclosure.text or "").strip()):
                files.setdefault(text, Attachment(name, partial(_file_bytes, text, enclosure.get("Encoding"))))
            for child in children:
                if local_name(child) not in _ABOUT_THE_SIGNATURE:
                    inline = etree.tostring(child, encoding="utf-8", xml_declaration=True, with_tail=False)
                    files.setdefault(inline, Attachment(name, partial(bytes, inline)))
    return list(files.values())


def _file_bytes(text: str, encoding: str | None) -> bytes:
    # Not every signing program declares the encoding. Base64 has no spaces within its lines.
    is_base64 = "base64" in encoding.lower() if encoding else text.isascii() and " " not in text[:64]
    return b64decode(text + "==") if is_base64 else text.encode()


def _name(signature: Element, enclosure: Element) -> str:
    description = text_at(signature, ".//DataObjectFormat/Description") or ""
    _, marked, rest = description.partition('filename="')
    return unquote(rest.partition('"')[0]) if marked else enclosure.get("Id") or "xades"
