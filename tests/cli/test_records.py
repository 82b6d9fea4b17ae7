import json

import pytest
from typer.testing import CliRunner

from mtc.cli.main import app
from mtc.errors import MtcError
from mtc.records.credentials import authenticate, token_user
from tests.records.town_hall import TownHall, case_suggestion, corpus_file, no_case_suggestion
from tests.support import mtc


@pytest.fixture
def hall(office):
    return TownHall(office)


@pytest.fixture
def run(office):
    """Runs a command in this process, which is far quicker than starting one."""

    def output_of(*arguments, typed=None, status=0):
        variables = {"MTC_HOME": str(office.settings.home)}
        done = CliRunner().invoke(app, list(map(str, arguments)), typed, variables, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else done.output

    return output_of


def test_importing_and_looking_up(run, tmp_path):
    (tmp_path / "jrwa.csv").write_text("Symbol;Hasło\n6;Rozwój\n6840;Sprzedaż\n", encoding="cp1250")
    history = corpus_file(
        tmp_path,
        {"case": "GN.6840.1.2026", "title": "Wycena", "date": "2026-02-01", "closed": True},
        {"case": "GN.6840.1.2026", "title": "Wniosek", "text": "Sprzedaż działki"},
        {"case": "OŚ.6840.1.2025", "title": "Inne"},
    )

    assert run("import", "jrwa", tmp_path / "jrwa.csv") == "2 classes: 2 added, 0 changed, 0 retired.\n"
    assert run("import", "history", history) == "Documents imported: 3, already here: 0, new cases: 2, closed: 1.\n"

    shown = run("history", "gn 6840.1.2026", "--json")
    assert [(row["title"], row["date"]) for row in shown] == [("Wniosek", "2026-01-05"), ("Wycena", "2026-02-01")]
    assert "(closed on 2026-02-01)" in run("history", "GN.6840.1.2026")
    for only in (["--open"], ["--unit", "os"], ["--year", 2025, "--class", 6]):
        assert [row["sign"] for row in run("cases", *only, "--json")] == ["OŚ.6840.1.2025"]
    (hit,) = run("search", "dzialka", "--unit", "gn", "--json")
    assert (hit["cases"], hit["snippet"]) == (["GN.6840.1.2026"], "Sprzedaż działki")
    assert run("search", "kot") == "Nothing was found.\n"


def test_filing(hall, run):
    case = hall.case("Wniosek")
    letter = hall.letter("Wycena", suggestions=[case_suggestion(case), no_case_suggestion("6131")])
    (waiting,) = run("documents", "--state", "waiting", "--json")
    assert [each["case"] for each in waiting["suggestions"]] == [case.sign, None]
    assert f"Wycena  → {case.sign}" in run("documents")

    for choice, place in (
        (["--case", case.sign.lower(), "--as", "renata"], f"in case {case.sign}"),
        (["--new", "6131", "--sign", "oś.6131.5.2026", "--title", "Lipa"], "in case OŚ.6131.5.2026"),
        (["--class-only", "3220"], "in class 3220"),
        (["--reject"], "set aside"),
    ):
        assert run("file", letter, *choice) == f"Document {letter} is {place}.\n"
        assert "back in the queue" in run("file", letter, "--undo")
    assert "give one of" in run("file", letter, "--reject", "--undo", status=2)


def test_registers_are_written_to_new_files_only(hall, run, tmp_path):
    sign = hall.case("Wniosek").sign

    for kind, *options in (("rpw", "--year", 2026), ("spis-spraw", "--year", 2026), ("metryka", "--case", sign)):
        run("register", kind, tmp_path / f"{kind}.csv", *options)
        assert sign in (tmp_path / f"{kind}.csv").read_text(encoding="utf-8")
    with pytest.raises(FileExistsError):
        run("register", "rpw", tmp_path / "rpw.csv")
    assert ".xlsx or .csv" in run("register", "rpw", tmp_path / "rpw.pdf", status=2)


def test_units_users_and_tokens(office, run):
    run("unit", "add", "gn", "Nieruchomości")
    run("user", "add", "Ewa", "--unit", "gn", "--name", "Ewa Żuk", typed="pierwsze hasło\n")
    run("user", "password", "ewa", typed="drugie hasło Ewy\r\n")
    secret = run("token", "add", "ewa", "skaner").strip()

    assert run("unit", "list", "--json") == [{"symbol": "GN", "name": "Nieruchomości"}]
    assert (authenticate(office, "ewa", "pierwsze hasło"), token_user(office, secret).unit) == (None, "GN")
    run("token", "revoke", run("token", "list", "--json")[0]["id"])
    assert (authenticate(office, "EWA", "drugie hasło Ewy").full_name, token_user(office, secret)) == ("Ewa Żuk", None)
    run("user", "change", "ewa", "--disable")
    assert authenticate(office, "ewa", "drugie hasło Ewy") is None
    assert "disabled" in run("user", "list")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cases", "--unit", "XX"], "no unit XX"),
        (["search", "kot", "--class", "999"], "no class 999"),
        (["file", 99, "--reject"], "no such document"),
        (["import", "history", __file__], "is not a corpus file"),
        (["user", "add", "ewa", "--role", "registry"], "from 10 to 1000 characters"),
        (["user", "change", "adam", "--disable"], "one active administrator"),
        (["unit", "add", "12 3"], "must look like GN"),
    ],
)
def test_a_mistake_is_named(hall, run, arguments, cause):
    with pytest.raises(MtcError, match=cause):
        run(*arguments, typed="krótkie\n")


def test_a_failure_is_one_sentence(office):
    done = mtc("history", "GN.6840.9.2026", "--json", home=office.settings.home, check=False)

    assert (done.returncode, done.stdout, done.stderr) == (1, "", "There is no case GN.6840.9.2026.\n")
