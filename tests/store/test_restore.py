import gzip
import io
import json
import random
import tarfile

import pytest
from sqlalchemy import create_engine, inspect

from mtc.errors import InputError, SetupError
from mtc.settings import Settings
from mtc.store import restore as restoring
from mtc.store.backup import back_up
from mtc.store.backup_file import BackupWriter
from mtc.store.office import create_office, home_lock
from mtc.store.restore import restore
from tests.store.small_office import add_plan, all_rows, fill, histories


@pytest.fixture
def backup(office, tmp_path):
    return back_up(fill(office), tmp_path / "backup.tar").path


def resealed(backup, change):
    """What somebody who knows the format could make."""
    with tarfile.open(backup) as tar:
        members = {member.name: tar.extractfile(member).read() for member in tar if member.name != "seal"}
    change(members)
    with backup.open("wb") as file:
        writer = BackupWriter(file)
        for name, data in members.items():
            writer.add_bytes(name, data)
        writer.seal()
    return backup


def change_manifest(**values):
    return lambda members: members.update(
        {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | values).encode()}
    )


def change_documents(**values):
    def change(members):
        name = "tables/documents/000000.jsonl.gz"
        rows = [json.loads(line) | values for line in gzip.decompress(members[name]).splitlines()]
        members[name] = gzip.compress("\n".join(map(json.dumps, rows)).encode())

    return change


def test_a_home_fresh_from_init_is_empty_enough(office, backup, postgres_office):
    restore(postgres_office.settings, backup)

    assert histories(postgres_office) == histories(office)


def test_a_home_with_records_is_refused_untouched(office, backup, postgres_office, tmp_path):
    add_plan(postgres_office)
    (tmp_path / "other").mkdir()
    (tmp_path / "other/notes.txt").touch()
    before = all_rows(office), all_rows(postgres_office)

    for settings in (office.settings, postgres_office.settings, Settings(home=tmp_path / "other")):
        with pytest.raises(SetupError, match="not empty"):
            restore(settings, backup)

    assert (all_rows(office), all_rows(postgres_office)) == before


def test_a_serving_home_is_refused(backup, tmp_path):
    empty = create_office(Settings(home=tmp_path / "new"))
    empty.database.close()
    with home_lock(empty.settings), pytest.raises(SetupError, match="running"):
        restore(empty.settings, backup)


def test_a_cut_or_a_changed_byte_is_refused_and_leaves_nothing(backup, tmp_path):
    whole = backup.read_bytes()
    with tarfile.open(backup) as tar:
        members = tar.getmembers()
    chance = random.Random(7)
    places = [member.offset_data + chance.randrange(member.size) for member in members[::3] + members[-1:]]
    changed = [whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :] for place in places]
    cut = [whole[:length] for length in (0, 100, members[3].offset, members[-1].offset, places[-2])]

    for data in changed + cut:
        backup.write_bytes(data)
        with pytest.raises(InputError, match=r"damaged|not a backup"):
            restore(Settings(home=tmp_path / "new"), backup)
        assert not (tmp_path / "new").exists()


def test_a_failed_restore_leaves_postgres_blank_and_can_be_repeated(backup, postgres_url, tmp_path):
    whole = backup.read_bytes()
    backup.write_bytes(whole[: whole.index(b"Skarga na")])
    settings = Settings(home=tmp_path / "new", database_url=postgres_url)

    with pytest.raises(InputError, match="damaged"):
        restore(settings, backup)

    engine = create_engine(postgres_url)
    assert inspect(engine).get_table_names() == []
    backup.write_bytes(whole)
    restore(settings, backup)
    assert "documents" in inspect(engine).get_table_names()
    engine.dispose()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda members: members.update({"../outside": b"x"}), "a file that no backup has"),
        (lambda members: members.update({"tables/other/0.jsonl.gz": gzip.compress(b"{}")}), "cannot be read"),
        (lambda members: members.update({"tables/units/1.jsonl.gz": gzip.compress(bytes(2 << 20))}), "larger"),
        (change_documents(sha256="../../mtc.toml"), "other than a hash"),
        (change_documents(unit="none"), "cannot be read"),
        (change_manifest(revision="9999"), "newer release"),
        (change_manifest(revision="0000"), "no version"),
        (change_manifest(settings={"language": "xx"}), "cannot be read"),
        (change_manifest(settings=[]), "cannot be read"),
    ],
)
def test_a_forged_backup_is_refused(backup, tmp_path, monkeypatch, change, cause):
    monkeypatch.setattr(restoring, "_MAX_PART_BYTES", 1 << 20)

    with pytest.raises(InputError, match=cause):
        restore(Settings(home=tmp_path / "new"), resealed(backup, change))

    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup.tar", "home"]


def test_a_backup_cannot_set_the_machines_own_settings(backup, tmp_path):
    restore(Settings(home=tmp_path / "new"), resealed(backup, change_manifest(settings={"inbox": str(tmp_path / "x")})))

    assert str(tmp_path) not in (tmp_path / "new/mtc.toml").read_text()


def test_a_link_in_a_backup_is_refused(backup, tmp_path):
    with tarfile.open(backup) as tar:
        manifest = tar.next()
        data = tar.extractfile(manifest).read()
    with tarfile.open(backup, "w") as tar:
        tar.addfile(manifest, io.BytesIO(data))
        link = tarfile.TarInfo("originals/" + "0" * 64)
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "home/mtc.toml")
        tar.addfile(link)

    with pytest.raises(InputError, match="plain files"):
        restore(Settings(home=tmp_path / "new"), backup)
