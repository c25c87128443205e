"""A PostgreSQL server of one's own, on loopback, for tests and benchmarks."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from benchmarks.rig.servers import free_port


def _programs():
    """Debian keeps them off the path."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or next(reversed(debian), None)
    return found and Path(found).resolve().parent


class Postgres:
    """`with Postgres() as postgres`, then `postgres.new_database()` for an empty one's URL."""

    @staticmethod
    def installed():
        return _programs() is not None

    def __init__(self):
        self.port, self._numbers = free_port(), count()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def _run(self, program, *arguments, check=True):
        command = [_programs() / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c max_connections=200"
        self._run("pg_ctl", "start", "-o", options, "-l", self.folder / "log")

    def crash(self):
        """Stop with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)

    def new_database(self):
        url, name = f"postgresql://test@127.0.0.1:{self.port}", f"test{next(self._numbers)}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{url}/{name}"

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cicerone-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)
