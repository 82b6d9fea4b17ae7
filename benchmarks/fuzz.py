"""Coverage-guided fuzzing of the parsers, with Atheris: python benchmarks/fuzz.py TARGET [SECONDS]

An input that raises, fails an assertion or takes over ten seconds stops the run, and is saved in the current folder.
"""

import logging
import sys
import tempfile
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mtc"]):
    from lxml.etree import XMLSyntaxError

    from mtc.errors import InputError
    from mtc.intake.readers.contract import Attachment
    from mtc.intake.readers.formats import xml
    from mtc.intake.readers.limits import DEFAULT_LIMITS, Budget
    from mtc.intake.readers.reading import read_pieces
    from mtc.intake.readers.unwrapping import unwrap
    from mtc.records.jrwa_file import parse_plan
    from mtc.text.dates import find_dates, parse_date
    from mtc.text.folding import clean
    from mtc.text.heading import read_heading
    from mtc.text.references import find_references
    from mtc.text.signs import parse_sign, sign_key

LETTER = """Starostwo Powiatowe w Jaworowie\tJaworów, dnia 5 maja 2026 r.
Znak: GN-III.6840.12.2026.BŹ, wasz znak BZP- 341/26/2008, IG.6845.34-38.2026
Dotyczy: sprzedaży dz. nr 118/4, obręb Żabieniec, KW JG1K/00018134/6, lokal nr 6 przy ul. Długiej 12a
Pismo z 05.05.2026, 5 V 2026, 2026-05-05; sygn. akt II SA/Gd 202/12; 2025/BZP 00465667/01
NIP 526-587-76-35, faktura nr FV/1/2026"""
SIGNATURE = '<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"><Object{}>{}</Object></Signature>'
ENCLOSED = b64encode(LETTER.encode()).decode()
FORMS = [
    f"""<Dokument xmlns="e"><OpisDokumentu><Identyfikator><Wartosc>GN.6840.1.2026</Wartosc></Identyfikator>
    </OpisDokumentu><DaneDokumentu><Data typDaty="stworzony"><Czas>2026-05-05</Czas></Data><Nadawcy><Podmiot><Osoba>
    <Imie>Jan</Imie><Nazwisko>Bąk</Nazwisko></Osoba></Podmiot></Nadawcy></DaneDokumentu><TrescDokumentu><Tytul>T</Tytul>
    <Zalacznik nazwaPliku="a" kodowanie="base64"><DaneZalacznika>{ENCLOSED}</DaneZalacznika></Zalacznik>
    <Zalacznik kodowanie="URI"><DaneZalacznika>a.pdf</DaneZalacznika></Zalacznik></TrescDokumentu></Dokument>""",
    f"""<Dokument xmlns="u"><UPP><Nadawca><Nazwa>N</Nazwa></Nadawca><DataDoreczenia>2026-05-05T10:00:00</DataDoreczenia>
    <InformacjaUzupelniajaca TypInformacjiUzupelniajacej="Id 0">1</InformacjaUzupelniajaca></UPP>
    {SIGNATURE.format("", "<QualifyingProperties/>")}</Dokument>""",
    """<Faktura xmlns="f"><Podmiot1><DaneIdentyfikacyjne><NIP>5265877635</NIP><Nazwa>N</Nazwa></DaneIdentyfikacyjne>
    </Podmiot1><Fa><P_1>2026-05-05</P_1><P_2>FV/1</P_2><FaWiersz><P_7>Papier</P_7></FaWiersz></Fa></Faktura>""",
    """<Potwierdzenie xmlns="p"><NazwaPodmiotuPrzyjmujacego>M</NazwaPodmiotuPrzyjmujacego><Dokument>
    <NumerFaktury>FV/1</NumerFaktury></Dokument></Potwierdzenie>""",
    """<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e "x">]><Dokumenty><Dokument><DanePodmiotu><NazwiskoNazwa>N&e;
    </NazwiskoNazwa></DanePodmiotu><DataNadania>23.05.2026T14:34</DataNadania></Dokument></Dokumenty>""",
    SIGNATURE.format(' Encoding="base64"', ENCLOSED),
    SIGNATURE.format("", SIGNATURE.format("", "<pismo>treść<?pi?></pismo>")),
]
PLANS = [
    'symbol,title,archival_category,notes\n0,Gmina,,\n00,Rada,,\n000,"Sesje, uchwały",A,x [a-b]\n271,Zamówienia,B-5,\n',
    "Wykaz\nSymbole;;;;Hasło;Kat.;Uwagi\nI;II;III;IV;;;\n1;2;3;4;5;6;7\n0;;;;Gmina;;\n;;;50;Akty;BE10;\n;;;;wójta;;\n",
    "Poziom\tSymbol\tNazwa\n1\t0\tGmina\nIV\t50.0\tAkty\n",
    "50;Akty;Bc\n6 840;Sprzedaż;A\n",
]


def signs(data: bytes) -> None:
    text = clean(data.decode(errors="ignore"))
    for reference in find_references(text):
        assert 0 <= reference.start < reference.end <= len(text)
        assert reference.key.startswith(reference.kind + ":")
    sign_key(text)
    if sign := parse_sign(text):
        assert parse_sign(str(sign)) == sign


def dates(data: bytes) -> None:
    text = clean(data.decode(errors="ignore"))
    for found in find_dates(text):
        assert 0 <= found.start < found.end <= len(text)
    parse_date(text)
    read_heading(text)


def forms(data: bytes) -> None:
    # The reader is called directly first, because unwrapping would report its faults as a damaged file.
    with suppress(XMLSyntaxError):
        xml.read(data, Budget(DEFAULT_LIMITS, ocr=False))
        pieces = list(unwrap(Attachment("form.xml", lambda: data), Budget(DEFAULT_LIMITS, ocr=False)))
        reading = read_pieces(pieces, needs_ocr=False)
        assert reading.text or reading.problem
        assert all(0 <= part["start"] <= part["end"] <= len(reading.text) for part in reading.parts)


def plans(data: bytes) -> None:
    with suppress(InputError):
        rows = parse_plan(data)
        assert all(row.symbol.isdigit() and row.title for row in rows)
        assert len({row.symbol for row in rows}) == len(rows) > 0


TARGETS = {
    "signs": (signs, [LETTER, *LETTER.splitlines(), "GN.6840.12.2026", "WRM.DG.6840.5.16.2026.JSz"]),
    "dates": (dates, [LETTER, *LETTER.splitlines(), "5 maja 2026 r.", "05.05.2026"]),
    "xml": (forms, FORMS),
    "jrwa": (plans, PLANS),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"Name a target: {', '.join(TARGETS)}.")
    target, seeds = TARGETS[sys.argv[1]]
    seconds = sys.argv[2] if len(sys.argv) > 2 else "600"
    logging.disable()
    corpus = Path(tempfile.gettempdir(), f"mtc-fuzz-{sys.argv[1]}")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    options = [f"-max_total_time={seconds}", "-timeout=10", "-max_len=8192", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *options, str(corpus)], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
