import io
import shutil
import tarfile
import zipfile
from contextlib import closing
from datetime import UTC, date, datetime
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from mtc.errors import InputError, NotFoundError
from mtc.intake.readers import read_file
from mtc.records import archive_containers
from mtc.records.archive_export import _safe_name, export_cases
from mtc.records.archive_import import is_package, read_package
from mtc.records.browsing import CaseFilter, case_documents, list_cases
from mtc.records.cases import close_case
from mtc.records.corrections import add_note, correct_document
from mtc.records.filing import file_in_case
from mtc.records.importing.history import import_history
from mtc.records.regrouping import add_to_case
from mtc.settings import Settings
from mtc.store.office import create_office
from mtc.store.tables import Direction
from tests.store.small_office import fill, histories, receive
from tests.support import mtc

WARSAW = ZoneInfo("Europe/Warsaw")
SIGN = "GN.6840.7.2020"


def take_in(office, package):
    return import_history(office, partial(read_package, package, WARSAW), read_file)


def case_files(office):
    def letter(document):
        return document.direction, document.received_at, document.title, document.sha256 and document.name

    return {
        (case.sign, case.class_symbol, case.title, case.unit, case.closed_on): [
            letter(document)[:3] if document.direction is Direction.NOTE else (*letter(document), document.sha256)
            for document in case_documents(office, None, case.id)
        ]
        for case in list_cases(office, None, CaseFilter()).items
    }


@pytest.fixture
def busy_office(office):
    fill(office)
    same_moment = datetime(2026, 5, 4, 22, 30, tzinfo=UTC)
    for number in range(12):
        name = ["../a:b*c?.PDF", "ż" * 200 + ".txt", "bez nazwy"][number % 3]
        direction = Direction.OUTGOING if number % 2 else Direction.INCOMING
        document = receive(
            office, f"Pismo <{12 - number}> & odpowiedź", name, received_at=same_moment, direction=direction
        )
        file_in_case(office, None, document.id, 1)
    add_to_case(office, None, 2, 2)
    correct_document(office, None, 1, sender_sign="AB.1.2.2026", letter_date=date(2026, 1, 2))
    add_note(office, None, 1, "Rozmowa z wnioskodawcą", "Notatka")
    close_case(office, None, 2)
    return office


@pytest.mark.parametrize("name", ["paczka", "paczka.zip", "paczka.TAR"])
def test_export_then_import_keeps_cases_order_and_bytes(busy_office, tmp_path, name):
    exported = export_cases(busy_office, tmp_path / name, [], CaseFilter())
    other = create_office(Settings(home=tmp_path / "other"))

    with closing(other.database):
        take_in(other, tmp_path / name)
        assert case_files(other) == case_files(busy_office)
        first = next(each for each in case_documents(other, None, 1) if each.sender_sign)
        assert (first.sender, first.sender_sign, first.letter_date) == ("Józef Żółw", "AB.1.2.2026", date(2026, 1, 2))
        assert take_in(other, tmp_path / name).documents == 0
    assert (exported.cases, exported.documents) == (2, 17)
    assert (tmp_path / name).stat().st_mode & 0o077 == 0


def test_an_offices_own_package_doubles_nothing(any_office, tmp_path):
    before = histories(fill(any_office))
    export_cases(any_office, tmp_path / "paczka.zip", [], CaseFilter())

    take_in(any_office, tmp_path / "paczka.zip")

    assert histories(any_office) == before


def test_descriptions_keep_the_schemas_order_and_are_never_blank(busy_office, tmp_path):
    order = [
        "data",
        "dostep",
        "format",
        "grupowanie",
        "identyfikator",
        "kwalifikacja",
        "status",
        "tematyka",
        "tworca",
        "typ",
        "tytul",
    ]
    export_cases(busy_office, tmp_path / "p", [], CaseFilter())

    for path in (tmp_path / "p").glob("[ms]*/*.xml"):
        root = etree.parse(path).getroot()
        names = [etree.QName(child).localname for child in root]
        assert names == sorted(names, key=order.index)
        assert {"data", "dostep", "format", "identyfikator", "tworca", "typ", "tytul"} <= set(names)
        assert all(len(node) or (node.text.strip() and "\n" not in node.text) for node in root.iter())
    described = {path.name.removesuffix(".xml") for path in (tmp_path / "p/metadane").iterdir()}
    assert described == {path.name for path in (tmp_path / "p/dokumenty").iterdir()}


@given(st.text())
def test_any_name_becomes_one_that_the_regulation_allows(name):
    safe = _safe_name(1, name)

    assert not set(safe) & set('\\/*?:=,;"<>| \0')
    assert len(f"{safe}.xml".encode()) <= 255


def test_the_commands_move_a_chosen_case_of_a_corpus(office, tmp_path):
    lines = [
        '{"id": "1", "case": "a/1", "category": "drogi/remonty", "date": "2020-01-02", "text": "Dziura w jezdni"}',
        '{"id": "2", "case": "b", "category": "drogi/znaki", "date": "2020-01-03", "text": "Znak stop"}',
    ]
    (tmp_path / "corpus.jsonl").write_text("\n".join(lines))
    mtc("import", "history", tmp_path / "corpus.jsonl", home=office.settings.home)

    mtc("export", tmp_path / "paczka.tar", "a/1", home=office.settings.home)

    [(entry, content)] = [(each, each.open().read()) for each in read_package(tmp_path / "paczka.tar", WARSAW)]
    assert (entry.case, entry.category, content) == ("a/1", "drogi/remonty", b"Dziura w jezdni")


def test_a_failed_export_leaves_nothing(office, tmp_path):
    office.originals.path(histories(fill(office)).popitem()[1][0]).write_text("zmienione")

    with pytest.raises(InputError, match="mtc check"):
        export_cases(office, tmp_path / "paczka", [], CaseFilter())
    with pytest.raises(NotFoundError, match="No case"):
        export_cases(office, tmp_path / "paczka.zip", [], CaseFilter(year=1999))
    with pytest.raises(InputError, match="already exists"):
        export_cases(office, office.settings.home, [], CaseFilter())

    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def described(*elements):
    return f'<dokument xmlns="http://www.mswia.gov.pl/standardy/ndap">{"".join(elements)}</dokument>'


def in_case(sign=SIGN):
    return f"<grupowanie><typ>znak sprawy</typ><kod>{sign}</kod><opis>-</opis></grupowanie>"


def dated(text, kind="otrzymany"):
    return f"<data><typ>{kind}</typ><czas>{text}</czas></data>"


def identified(value, kind="ID"):
    return f"<identyfikator><typ>{kind}</typ><wartosc>{value}</wartosc></identyfikator>"


LETTER = described(dated("2020-06-05T12:20:28.1234567"), in_case(), "<tytul><oryginalny>Wniosek</oryginalny></tytul>")
CASE = described(
    "<data><typ>daty skrajne</typ><od>2020-06</od><do>2021-02-03+01:00</do></data>",
    identified(SIGN, "Znak sprawy"),
    "<kwalifikacja><kategoria>B5</kategoria></kwalifikacja><tytul><oryginalny>Działka</oryginalny></tytul>",
)
PACKAGE = {"dokumenty/a.txt": "Proszę o sprzedaż", "metadane/a.txt.xml": LETTER, "sprawy/1.xml": CASE}


def packed(folder, files, name="paczka.zip"):
    contents = {member: data.encode() if isinstance(data, str) else data for member, data in files.items()}
    if name.endswith(".zip"):
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in contents.items():
                archive.writestr(member, data)
        return folder / name
    with tarfile.open(folder / name, "w:gz" if name.endswith("gz") else "w") as archive:
        for member, data in contents.items():
            info = tarfile.TarInfo(member)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return folder / name


def entries(folder, files):
    return list(read_package(packed(folder, files), WARSAW))


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("p.zip", PACKAGE),
        ("p.tar.gz", {f"./Dokumenty/eksport/{member}": data for member, data in PACKAGE.items()}),
        ("p.tar", {member.capitalize().replace("/", "\\"): data for member, data in PACKAGE.items()}),
        ("p.zip", PACKAGE | {"metadane/a.txt.xml": "\ufeff" + LETTER, "sprawy/1.xml": CASE.encode("utf-16")}),
        ("p.zip", {member.replace("a.txt.xml", "A.XML"): data for member, data in PACKAGE.items()}),
        ("p.zip", PACKAGE | {"dokumenty/Thumbs.db": "", "__MACOSX/metadane/._a": "", "metadane/schemat.xsd": "<a/>"}),
        ("p.zip", PACKAGE | {"sprawy/1.xml": CASE.replace(SIGN, "gn. 6840.7.2020")}),
    ],
)
def test_real_exports_variations_read_alike(tmp_path, name, files):
    package = packed(tmp_path, files, name)

    [(entry, content)] = [(each, each.open().read()) for each in read_package(package, WARSAW)]

    assert is_package(package)
    assert (entry.case, entry.category, entry.title, content.decode()) == (SIGN, "6840", "Wniosek", "Proszę o sprzedaż")
    assert (entry.case_title, entry.closed, entry.archival_category) == ("Działka", date(2021, 2, 3), "B5")
    assert entry.date == datetime(2020, 6, 5, 10, 20, 28, 123456, UTC)


def test_schema_2_and_a_sign_that_starts_with_the_offices_number(tmp_path):
    letter = described(
        "<data><typDaty>data na piśmie</typDaty><czas>2024-03-01</czas></data>",
        "<data><typDaty>wysłany</typDaty><czas>04.03.2024</czas></data>",
        "<grupowanie><typGrupy>znak sprawy</typGrupy><kodGrupy>0401-IEW.4253.2.2024</kodGrupy></grupowanie>",
        "<nadawca><podmiot><osoba><nazwisko>Sowa</nazwisko><imie>Ewa</imie></osoba></podmiot></nadawca>",
    )

    [entry] = entries(tmp_path, {"dokumenty/a.pdf": "", "metadane/a.pdf.xml": letter})

    assert (entry.category, entry.sender, entry.direction) == ("4253", "Ewa Sowa", Direction.OUTGOING)
    assert (entry.letter_date, entry.date.date()) == (date(2024, 3, 1), date(2024, 3, 4))


def test_instructions_folders_paper_and_documents_of_no_case(office, tmp_path):
    pointer = f"<relacja>{identified('D1')}<typ>maDekretację</typ></relacja>"
    invoices = "<grupowanie><typ>klasa z wykazu akt</typ><kod>3220</kod><opis>Faktury</opis></grupowanie>"
    files = {
        "dokumenty/1/pismo.txt": "Wniosek",
        "dokumenty/1/mapa.txt": "Mapa działki",
        "metadane/1.xml": described(dated("2020-01-01"), in_case(), pointer),
        "dokumenty/2.txt": "Do załatwienia",
        "metadane/2.txt.xml": described(dated("2020-01-02", "stworzony"), identified("D1")),
        "metadane/10.xml": described(dated("2020-01-02"), in_case(), "<tytul><oryginalny>Papier</oryginalny></tytul>"),
        "dokumenty/f.txt": "Faktura",
        "metadane/f.txt.xml": described(dated("2020"), invoices),
    }

    assert take_in(office, packed(tmp_path, files)).documents == 4

    letter, instruction, paper = case_documents(office, None, 1)
    assert zipfile.ZipFile(office.originals.path(letter.sha256)).namelist() == ["mapa.txt", "pismo.txt"]
    assert (instruction.direction, paper.title, paper.sha256) == (Direction.NOTE, "Papier", None)


def test_a_folder_is_a_package_only_with_its_descriptions(tmp_path):
    shutil.unpack_archive(packed(tmp_path, PACKAGE), tmp_path / "top/eksport")
    (tmp_path / "tree/6840/GN.6840.1.2020").mkdir(parents=True)

    assert [is_package(tmp_path / name) for name in ("top", "top/eksport", "tree")] == [True, True, False]
    assert len(list(read_package(tmp_path / "top", WARSAW))) == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"6840/a.txt": ""}, "not an archival package"),
        (PACKAGE | {"dokumenty/b.txt": ""}, "dokumenty/b.txt has no description"),
        (PACKAGE | {"dokumenty\\a.txt": ""}, "twice"),
        (PACKAGE | {"metadane/a.txt.xml": LETTER[:-5]}, "a.txt.xml is not valid XML"),
        (PACKAGE | {"metadane/a.txt.xml": "<html/>"}, "does not describe"),
        (PACKAGE | {"metadane/a.txt.xml": described(dated("wczoraj"))}, "wczoraj in place of a date"),
        (PACKAGE | {"metadane/a.txt.xml": described(in_case("teczka 5"))}, "names no JRWA class"),
        (PACKAGE | {"dokumenty/a.txt": bytes(5 << 20)}, "times its size"),
    ],
)
def test_a_bad_package_changes_nothing_and_names_the_cause(office, tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(archive_containers, "_ALWAYS_ALLOWED_BYTES", 1 << 20)

    with pytest.raises(InputError, match=cause):
        take_in(office, packed(tmp_path, files))

    assert histories(office) == {}


@pytest.mark.parametrize(("name", "kept"), [("p.zip", 300), ("p.tar", 1024), ("p.tar", 1700), ("p.tar.gz", 200)])
def test_a_package_cut_short_is_refused(tmp_path, name, kept):
    package = packed(tmp_path, PACKAGE, name)
    package.write_bytes(package.read_bytes()[:kept])

    with pytest.raises(InputError, match="damaged"):
        list(read_package(package, WARSAW))


def test_nothing_outside_the_package_is_read(tmp_path):
    (tmp_path / "secret").write_text("tajne")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{tmp_path}/secret">]>' + LETTER.replace("Wniosek", "&e;")
    assert entries(tmp_path, PACKAGE | {"metadane/a.txt.xml": entity})[0].title is None

    shutil.unpack_archive(packed(tmp_path, PACKAGE), tmp_path / "p")
    (tmp_path / "p/dokumenty/b.txt").symlink_to(tmp_path / "secret")
    with pytest.raises(InputError, match="is a link"):
        list(read_package(tmp_path / "p", WARSAW))
