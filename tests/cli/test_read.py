import json

from tests.intake.readers import files
from tests.support import mtc


def test_each_file_gets_a_line_and_a_bad_one_stops_nothing(tmp_path):
    (tmp_path / "locked").write_bytes(files.saved("password.pdf"))
    (tmp_path / "mail\udcb3").write_bytes(
        files.mail(attachments={"pismo.pdf": files.letter("pdf")}, Message_ID="<a@x>")
    )

    done = mtc("read", tmp_path / "locked", tmp_path / "mail\udcb3", "--json", home=tmp_path / "home")

    locked, mail = map(json.loads, done.stdout.splitlines())
    assert (locked["file"], locked["text"]) == (str(tmp_path / "locked"), "")
    assert "password" in locked["problem"]
    assert (mail["title"], mail["sender"], mail["date"]) == ("Działka", "Bożena Źdźbło", "2026-05-05")
    assert {files.SIGN, "<a@x>"} <= set(mail["references"])
    assert "Świętokrzyskiej" in mail["text"]
    assert mail["problem"] is None
    assert not (tmp_path / "home").exists()


def test_a_missing_file_fails_after_the_others_are_shown(tmp_path):
    (tmp_path / "letter").write_text(files.TEXT, encoding="utf-8")
    done = mtc("read", tmp_path / "missing", tmp_path / "letter", home=tmp_path, check=False)
    assert (done.returncode, done.stderr) == (1, f"{tmp_path / 'missing'} is not a file.\n")
    assert files.SIGN in done.stdout
