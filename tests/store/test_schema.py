import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import text

from mtc.errors import SetupError
from mtc.resources import bundled
from mtc.settings import Settings
from mtc.store import connecting, schema
from mtc.store.connecting import connect
from mtc.store.office import create_office, home_lock, open_office
from tests.store.small_office import all_rows, fill, structure
from tests.support import mtc


def test_the_program_knows_the_newest_migration():
    assert ScriptDirectory(str(bundled("migrations"))).get_heads() == [schema.REVISION]


def test_migrations_build_what_the_tables_declare(any_office, request, tmp_path):
    url = "sqlite:///other.db" if any_office.database.is_sqlite else request.getfixturevalue("postgres_url")
    with closing(connect(Settings(home=tmp_path, database_url=url))) as migrated:
        with migrated.write() as session:
            schema.migrate(session.connection(), "head")

        assert structure(migrated) == structure(any_office.database)
        schema.require_current(migrated)


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Makes this program a later one, with one more migration that ends in the given statement."""

    def release(last_statement="pass"):
        folder = shutil.copytree(bundled("migrations"), tmp_path / "migrations")
        (folder / "versions/9000_later.py").write_text(
            f"from alembic import op\nrevision, down_revision = '9000', '{schema.REVISION}'\n"
            f"def upgrade():\n    op.execute('ALTER TABLE units ADD COLUMN later TEXT')\n    {last_statement}\n"
        )
        monkeypatch.setattr(schema, "bundled", lambda _: folder)
        monkeypatch.setattr(schema, "REVISION", "9000")

    return release


def test_an_older_database_is_refused_until_init_upgrades_it(any_office, next_release):
    before, settings = all_rows(fill(any_office)), any_office.settings
    next_release()

    with pytest.raises(SetupError, match="run mtc init"):
        open_office(settings)
    with home_lock(settings), pytest.raises(SetupError, match="stop it first"):
        create_office(settings)
    create_office(settings).database.close()

    open_office(settings).database.close()
    assert "later" in str(structure(any_office.database)["units"])
    assert all_rows(any_office) == before


def test_sqlite_is_copied_before_an_upgrade(office, next_release):
    fill(office)
    earlier = schema.REVISION
    next_release()

    create_office(office.settings).database.close()

    with closing(sqlite3.connect(office.settings.home / f"mtc.db.before-upgrade-from-{earlier}")) as copy:
        assert copy.execute("SELECT version_num, (SELECT count(*) FROM documents) FROM alembic_version").fetchall() == [
            (earlier, 5)
        ]


def test_a_failed_upgrade_changes_nothing(any_office, next_release):
    before = structure(any_office.database)
    next_release("raise KeyboardInterrupt")

    with pytest.raises(KeyboardInterrupt):
        create_office(any_office.settings)

    assert structure(any_office.database) == before


def test_a_newer_database_is_refused(any_office):
    with any_office.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9000'"))

    for opening in (open_office, create_office):
        with pytest.raises(SetupError, match="newer than this program"):
            opening(any_office.settings)


def test_starting_does_not_load_alembic(office):
    code = "import sys, mtc.cli.common as common; common.current_office(); sys.exit('alembic' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], env={"MTC_HOME": str(office.settings.home)}).returncode == 0


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "mtc.db")) as connection:
        connection.execute("CREATE TABLE users (name)")

    with pytest.raises(SetupError, match="another program's table users"):
        create_office(Settings(home=tmp_path))


def test_postgres_must_hold_polish_letters(postgres, tmp_path):
    with (
        postgres.database(template="template0 ENCODING SQL_ASCII LOCALE 'C'") as name,
        pytest.raises(SetupError, match="not in UTF-8"),
    ):
        create_office(Settings(home=tmp_path, database_url=postgres.url(name)))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgres://mtc:Tajne1@127.0.0.1:{port}/mtc", "Cannot open the database mtc on 127.0.0.1"),
        ("postgresql://mtc:x@Tajne1@127.0.0.1:{port}/mtc", "%40"),
        ("postgresql://mtc:Tajne1/mtc", "must look like"),
        ("mysql://mtc:Tajne1@127.0.0.1:{port}/mtc", "postgresql://"),
    ],
)
def test_a_database_out_of_reach_is_one_sentence_without_the_password(tmp_path, url, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = mtc("init", home=tmp_path, check=False, MTC_DATABASE_URL=url.format(port=deaf.getsockname()[1]))

    assert done.returncode == 1
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert "Tajne1" not in done.stderr


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(connecting, "find_spec", lambda _: None)

    with pytest.raises(SetupError, match=r"\[postgres\]"):
        connect(Settings(home=tmp_path, database_url=f"postgresql:///mtc?host={tmp_path}"))


def test_a_file_that_is_no_database_is_one_sentence(office):
    office.database.close()
    (office.settings.home / "mtc.db").write_text("Szanowni Państwo! " * 100)

    with pytest.raises(SetupError, match="not a database"):
        open_office(office.settings)
