from datetime import date

import pytest

from mtc.intake.readers.contract import SIGNED
from tests.intake.readers import files
from tests.intake.readers.files import SIGN, epuap, epuap_attachment, letter, xades

SENT = date(2026, 5, 7)
DESCRIPTOR = """<?xml version="1.0"?><Dokumenty><Dokument><DanePodmiotu><ImieSkrot>Jan</ImieSkrot>
<NazwiskoNazwa>Bąk</NazwiskoNazwa></DanePodmiotu><DataNadania>08.05.2026T14:34:19.549</DataNadania></Dokument></Dokumenty>"""


def receipt(kind, dates):
    return f"""<Dokument xmlns="http://crd.gov.pl/xml/schematy/UPO/2008/05/09/"><{kind}><Adresat><Nazwa>Gmina</Nazwa>
    </Adresat><Nadawca><Nazwa>Jan Bąk</Nazwa></Nadawca>{dates}<IdentyfikatorSprawy>OS.6131.4.2026</IdentyfikatorSprawy>
    </{kind}>{xades()}</Dokument>"""


def heading(reading):
    return reading.title, reading.sender, reading.date


def test_an_epuap_letter_gives_its_own_fields(read):
    person = '<Osoba><Imie>Anna</Imie><Nazwisko rodzajCzlonu="pierwszy">Bąk</Nazwisko></Osoba>'
    reading = read(epuap(body="Na podstawie ustawy z dnia 8 marca 1990 r. wnoszę", sender=person, signature=xades()))
    assert heading(reading) == ("Odpowiedź", "Anna Bąk", SENT)
    assert reading.text == "Odpowiedź\nNa podstawie ustawy z dnia 8 marca 1990 r. wnoszę"
    assert "signature present, not verified" in str(reading.remarks[0])


def test_a_template_name_gives_way_to_the_subject_of_the_letter(read):
    reading = read(epuap(epuap_attachment("pismo.pdf", letter("pdf")), title="Pismo ogólne"))
    assert "sprzedaży działki" in reading.title


def test_a_linked_attachment_is_named_and_not_fetched(read, tmp_path):
    (tmp_path / "linked.txt").write_text("sekret")
    reading = read(epuap(epuap_attachment("mapa.pdf", (tmp_path / "linked.txt").as_uri(), encoding="URI")))
    assert [str(remark) for remark in reading.remarks] == ["The attachment mapa.pdf is a link and was not fetched."]
    assert "sekret" not in reading.text


def test_entities_are_neither_fetched_nor_expanded(read, tmp_path):
    (tmp_path / "linked.txt").write_text("sekret")
    external = f'<!ENTITY e SYSTEM "{(tmp_path / "linked.txt").as_uri()}">'
    nested = '<!ENTITY e0 "sekret">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities, name in ((external, "e"), (nested, "e9")):
        reading = read(f'<?xml version="1.0"?><!DOCTYPE a [{entities}]><a>treść &{name};</a>')
        assert "sekret" not in reading.text
        assert "treść" in reading.text or reading.problem


def test_an_attachment_may_exceed_the_parsers_default_size(read):
    assert read(epuap(epuap_attachment("pismo.pdf", letter("pdf") + b" " * 8_000_000))).sender_sign == SIGN


def test_a_package_is_headed_by_its_form_and_the_letter_beside_it(read):
    members = {"Deskryptor.xml": DESCRIPTOR, "upp.xml": receipt("UPP", ""), "a.txt": files.TEXT, "pismo.xml": epuap()}
    reading = read(files.zipped(members))
    assert (*heading(reading), reading.sender_sign) == ("Odpowiedź", "Powiat Jaworowski", files.DATE, SIGN)


def test_a_descriptor_fills_what_the_letter_leaves_out(read):
    reading = read(files.zipped({"Deskryptor.xml": DESCRIPTOR, "a.txt": "Dotyczy: wycinki dębu"}))
    assert heading(reading) == ("Dotyczy: wycinki dębu", "Jan Bąk", date(2026, 5, 8))


@pytest.mark.parametrize(
    ("kind", "dates", "word"),
    [
        ("UPD", "<DataOdbioru>2026-05-07T09:00:00</DataOdbioru>", "doręczenia"),
        (
            "UPP",
            "<DataDoreczenia/><DataWytworzeniaPoswiadczenia>0001-01-01T00:00:00</DataWytworzeniaPoswiadczenia>"
            "<InformacjaUzupelniajaca>2026-05-07 09:53:23</InformacjaUzupelniajaca>",
            "przedłożenia",
        ),
    ],
)
def test_a_receipt_gives_its_sender_date_and_case(read, kind, dates, word):
    reading = read(receipt(kind, dates))
    assert heading(reading) == (f"Urzędowe poświadczenie {word}", "Jan Bąk", SENT)
    assert (reading.sender_sign, reading.remarks) == ("OS.6131.4.2026", [SIGNED])


@pytest.mark.parametrize(
    "wrapped",
    [
        xades(epuap().decode().partition("?>")[2]),
        f'<?xml version="1.0"?><Signatures>{xades(epuap()) * 2}</Signatures>',
        f'<podpisanyPlik xmlns="urn:epuap">{epuap_attachment("a.xml", epuap())}{xades()}</podpisanyPlik>',
        files.zipped({"a.xml.xades": xades(), "a.xml": epuap()}),
    ],
    ids=["inline", "base64, signed twice", "signed file", "detached"],
)
def test_every_signature_wrapper_is_opened(read, wrapped):
    reading = read(wrapped)
    assert heading(reading) == ("Odpowiedź", "Powiat Jaworowski", SENT)
    assert (reading.text, reading.remarks) == (f"Odpowiedź\n{files.NOTE}", [SIGNED])


def test_an_invoice_gives_its_number_seller_and_lines(read):
    reading = read("""<Faktura xmlns="http://crd.gov.pl/wzor/2025/06/25/13775/"><Podmiot1><DaneIdentyfikacyjne>
    <NIP>1234563218</NIP><Nazwa>Papirus</Nazwa></DaneIdentyfikacyjne></Podmiot1><Fa><P_1>2026-05-07</P_1><P_2>FV/1/2026</P_2>
    <FaWiersz><P_7>Papier A4</P_7></FaWiersz><WarunkiTransakcji><Umowy><NrUmowy>ZP.272.3.2026</NrUmowy></Umowy>
    </WarunkiTransakcji></Fa></Faktura>""")
    assert heading(reading) == ("Faktura FV/1/2026", "Papirus", SENT)
    assert reading.references == ["invoice:FV/1/2026", "nip:1234563218"]
    assert "Papier A4" in reading.text
    assert "ZP.272.3.2026" in reading.text


def test_a_ksef_receipt_points_at_its_invoice(read):
    reading = read("""<Potwierdzenie xmlns="urn:ksef"><NazwaPodmiotuPrzyjmujacego>MF</NazwaPodmiotuPrzyjmujacego>
    <Dokument>
    <NumerFaktury>FV/1</NumerFaktury><DataNadaniaNumeruKSeF>2026-05-07T11:05:41+02:00</DataNadaniaNumeruKSeF>
    </Dokument></Potwierdzenie>""")
    assert (reading.sender, reading.date, reading.references) == ("MF", SENT, ["invoice:FV/1"])


def test_an_unknown_form_gives_its_values_without_encoded_data(read):
    assert read(f'<a xmlns="urn:a"><b>Wniosek</b><c>{"QUJD" * 99}</c><d>{SIGN}</d></a>').text == f"Wniosek\n{SIGN}"
