"""XML. Forms are told apart by local names, since each template and version has a namespace of its own."""

from dataclasses import replace

from mtc.intake.readers.contract import SIGNED, Content
from mtc.intake.readers.formats import epuap, ksef, xades
from mtc.intake.readers.limits import Budget
from mtc.intake.readers.markup import Element, find_all, local_name, parse_xml, values_in


def read(data: bytes, budget: Budget) -> Content:
    # Attachments make a file large but cost little. It is the elements that take memory, about this much each.
    budget.admit_markup(data.count(b"<") * 20)
    root = parse_xml(data)
    signatures = xades.signatures_in(root)
    enveloped = xades.signed_files(signatures)
    if root in signatures:
        return Content(attachments=enveloped, remarks=[SIGNED], is_letter=bool(enveloped))
    for signature in signatures:
        signature.clear()
    content = _read_form(root)
    remarks = [SIGNED] if signatures else []
    return replace(content, attachments=content.attachments + enveloped, remarks=content.remarks + remarks)


def _read_form(root: Element) -> Content:
    match local_name(root):
        case "Faktura":
            return ksef.invoice(root)
        case "Potwierdzenie" if find_all(root, "NazwaPodmiotuPrzyjmujacego"):
            return ksef.receipt(root)
        case "Dokumenty" if find_all(root, "Dokument/DanePodmiotu"):
            return epuap.descriptor(root)
        case "Dokument" if receipts := find_all(root, "UPP") + find_all(root, "UPD"):
            return epuap.receipt(receipts[0])
        case "stylesheet" | "schema":
            return Content(is_letter=False)
        case _ if find_all(root, "TrescDokumentu") or find_all(root, ".//DaneZalacznika"):
            return epuap.letter(root)
        case _:
            return Content(text=values_in(root))
