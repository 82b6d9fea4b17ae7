"""KSeF: invoices in the FA(2) and FA(3) schemas, and the ministry's receipt for them."""

from mtc.intake.readers.contract import Content
from mtc.intake.readers.markup import Element, date_at, find_all, text_at, values_in
from mtc.text.heading import Heading

# The rest of an invoice is tax flags and sums that say nothing about its subject.
_INVOICE_LINES = {
    "Data wystawienia": "Fa/P_1",
    "Sprzedawca": "Podmiot1/DaneIdentyfikacyjne/Nazwa",
    "NIP sprzedawcy": "Podmiot1/DaneIdentyfikacyjne/NIP",
    "Adres sprzedawcy": "Podmiot1/Adres/AdresL1",
    "Nabywca": "Podmiot2/DaneIdentyfikacyjne/Nazwa",
    "Odbiorca": "Podmiot3/DaneIdentyfikacyjne/Nazwa",
    "Korekta faktury": "Fa/DaneFaKorygowanej/NrFaKorygowanej",
    "Przyczyna korekty": "Fa/PrzyczynaKorekty",
    "Umowa": "Fa//NrUmowy",
    "Zamówienie": "Fa//NrZamowienia",
    "Pozycja": "Fa/FaWiersz/P_7",
    "Pozycja zamówienia": "Fa/Zamowienie/ZamowienieWiersz/P_7Z",
    "Opis": "Fa/DodatkowyOpis/Wartosc",
    "Kwota": "Fa/P_15",
    "Waluta": "Fa/KodWaluty",
    "Termin płatności": "Fa/Platnosc/TerminPlatnosci/Termin",
    "Uwagi": "Stopka/Informacje/StopkaFaktury",
}


def invoice(root: Element) -> Content:
    number = text_at(root, "Fa/P_2")
    lines = [f"{label}: {values_in(field)}" for label, path in _INVOICE_LINES.items() for field in find_all(root, path)]
    nip = text_at(root, "Podmiot1/DaneIdentyfikacyjne/NIP") or ""
    return Content(
        text="\n".join(lines) or values_in(root),
        fields=Heading(
            title=f"Faktura {number or ''}",
            sender=text_at(root, "Podmiot1/DaneIdentyfikacyjne/Nazwa", "Podmiot1/DaneIdentyfikacyjne/PelnaNazwa"),
            date=date_at(root, "Fa/P_1", "Naglowek/DataWytworzeniaFa"),
        ),
        references=_invoices(root, "Fa/P_2", "Fa/*/NrFaKorygowanej") + ([f"nip:{nip}"] if nip.isdigit() else []),
        is_letter=False,
    )


def receipt(root: Element) -> Content:
    return Content(
        text=values_in(root),
        fields=Heading(
            title=f"Urzędowe poświadczenie odbioru faktury {text_at(root, 'Dokument/NumerFaktury') or ''}",
            sender=text_at(root, "NazwaPodmiotuPrzyjmujacego"),
            date=date_at(root, "Dokument/DataNadaniaNumeruKSeF", "Dokument/DataPrzeslaniaDokumentu"),
        ),
        references=_invoices(root, "Dokument/NumerFaktury"),
        is_letter=False,
    )


def _invoices(root: Element, *paths: str) -> list[str]:
    return [f"invoice:{number}" for path in paths for field in find_all(root, path) if (number := values_in(field))]
