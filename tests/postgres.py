"""A throw-away PostgreSQL server, reachable only through a socket in its own folder."""

import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support import require

_SERVER_OPTIONS = "-c listen_addresses='' -c fsync=off -c full_page_writes=off -c autovacuum=off -c shared_buffers=32MB"


class Server:
    def __init__(self, folder):
        self._folder = folder
        self._numbers = itertools.count()

    def url(self, name):
        return f"postgresql://mtc@/{name}?host={self._folder}"

    @contextmanager
    def database(self, template="template0"):
        """The name of a new database, dropped afterwards."""
        name = f"office{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield name
        finally:
            self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)


@contextmanager
def running_server():
    # Debian keeps the server's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = (debian[-1] if debian else Path(require("initdb", "PostgreSQL")).resolve()).parent
    # Not under pytest's folder: that is closed to other users, and too deep for a socket's name.
    with tempfile.TemporaryDirectory(prefix="mtc-postgres-") as folder:
        account = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            shutil.chown(folder, nobody.pw_uid, nobody.pw_gid)
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **account)

        run("initdb", "--username=mtc", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "start", "--log=log", "--options", f"-k {folder} {_SERVER_OPTIONS}")
        try:
            yield Server(folder)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
