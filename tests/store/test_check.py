import io
import json
import os
import sqlite3
from contextlib import closing

from sqlalchemy import delete

from mtc.records.erasure import erase_document
from mtc.store import check as checking
from mtc.store.check import check
from mtc.store.tables import Filing
from tests.store.small_office import fill, receive
from tests.support import mtc


def test_each_missing_damaged_and_stray_file_is_named(office):
    fill(office)
    lost, changed = (office.originals.path(receive(office, name, name).sha256) for name in ("a.txt", "b.txt"))
    lost.unlink()
    changed.write_bytes(b"B.txt")
    (office.originals.root / os.fsdecode(b"obcy\xff")).touch()

    done = mtc("check", "--json", home=office.settings.home, check=False)

    found = {line["kind"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert {kind: line["path"] for kind, line in found.items()} == {
        "missing": str(lost),
        "damaged": str(changed),
        "foreign": f"{office.originals.root}/obcy\\xff",
    }
    assert "document 6 (a.txt)" in found["missing"]["detail"]
    assert (done.returncode, done.stderr) == (1, "The check found 3 faults.\n")


def test_what_a_crash_leaves_is_no_fault(office):
    fill(office)
    (office.originals.staging / "tmp123").write_text("half a copy")
    orphan = office.originals.path(office.originals.put(io.BytesIO(b"copied, never committed")).sha256)

    printed = mtc("check", home=office.settings.home).stdout

    assert f"orphaned: {orphan}" in printed
    assert "tmp123" not in printed


def test_deliveries_and_erasures_during_the_check_are_not_findings(any_office, monkeypatch):
    fill(any_office)

    def after_the_snapshot(items, _label):
        erase_document(any_office, None, 5)
        os.utime(any_office.originals.path(receive(any_office, "Nowe pismo").sha256), (0, 0))
        return items

    monkeypatch.setattr(checking, "track", after_the_snapshot)

    assert list(check(any_office)) == []


def test_a_filed_document_must_be_in_a_case(any_office):
    with fill(any_office).database.write() as session:
        session.execute(delete(Filing).where(Filing.document_id == 2))

    assert [finding.detail for finding in check(any_office)] == ["document 2 is marked as filed but is in no case"]


def test_a_broken_link_in_sqlite_is_found(office):
    with closing(sqlite3.connect(fill(office).settings.home / "mtc.db")) as connection, connection:
        connection.execute("UPDATE filings SET case_id = 99 WHERE document_id = 1")

    [finding] = check(office)

    assert finding.is_fault
    assert "filings points at a missing row of cases" in finding.detail
