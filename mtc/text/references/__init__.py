"""Numbers and addresses that tie a letter to a case."""

from collections.abc import Iterator

from mtc.text.folding import compose, fold
from mtc.text.references.addresses import find_addresses
from mtc.text.references.land_registers import find_land_registers
from mtc.text.references.numbers import (
    find_court_files,
    find_invoices,
    find_other_signs,
    find_tax_numbers,
    find_tenders,
)
from mtc.text.references.parcels import find_parcels
from mtc.text.references.reference import Reference, reference_key
from mtc.text.signs import find_signs

__all__ = ["Reference", "find_references", "reference_key"]


def find_references(text: str) -> list[Reference]:
    """Every mention, in text order. Spans count the characters of NFC text, which is what `clean` returns."""
    text = compose(text)
    folded = fold(text)
    found = dict.fromkeys(reference for finder in _FINDERS for reference in finder(text, folded))
    taken = {position for reference in found for position in range(reference.start, reference.end)}
    # Any code can pass for somebody's sign, so it is one only where it is nothing else.
    for reference in find_other_signs(text, folded):
        if taken.isdisjoint(span := range(reference.start, reference.end)):
            taken.update(span)
            found[reference] = None
    return sorted(found, key=lambda reference: reference.start)


def _find_case_signs(text: str, folded: str) -> Iterator[Reference]:
    return (Reference("sign", str(sign), start, end) for sign, start, end in find_signs(text))


_FINDERS = (
    _find_case_signs,
    find_land_registers,
    find_parcels,
    find_addresses,
    find_tenders,
    find_court_files,
    find_tax_numbers,
    find_invoices,
)
