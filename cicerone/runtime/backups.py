"""Backups of a SQLite installation: a zip file that holds its two databases, and no token."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from cicerone.errors import Conflict, Invalid, NotFound, Unavailable
from cicerone.runtime.settings import Settings

MAIN, JOBS = "cicerone.db", "cicerone-jobs.db"


def back_up(settings: Settings, target: Path) -> None:
    databases = _databases(settings)
    if not databases[MAIN].is_file():
        raise NotFound(f"There is no database at {databases[MAIN]}. Give the server's --data-dir.")
    if target.exists():
        raise Conflict(f"{target} already exists. Choose another name.")
    with TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / "backup.zip"
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, path in databases.items():
                if path.is_file():
                    _snapshot(path, Path(scratch) / name)
                    archive.write(Path(scratch) / name, name)
        _put_in_place(draft, target)


def restore(source: Path, settings: Settings) -> None:
    databases = _databases(settings)
    for path in databases.values():
        if path.exists() or Path(f"{path}-wal").exists():
            raise Conflict(f"{path.parent} already holds a database. Give a new --data-dir.")
    folder = databases[MAIN].parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        try:
            with zipfile.ZipFile(source) as archive:
                names = [JOBS, MAIN] if JOBS in archive.namelist() else [MAIN]
                for name in names:
                    with archive.open(name) as packed, (Path(scratch) / name).open("wb") as file:
                        shutil.copyfileobj(packed, file)
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
            raise Invalid(f"{source} is not a whole Cicerone backup: {error}.") from error
        for name in names:
            _put_in_place(Path(scratch) / name, databases[name])


def _databases(settings: Settings) -> dict[str, Path]:
    """Jobs first: whatever policy the copy of a job names, the later copy of the store has."""
    if not settings.database.startswith("sqlite"):
        raise Invalid("This is for SQLite. For PostgreSQL, use pg_dump and pg_restore.")
    urls = {JOBS: settings.jobs_database, MAIN: settings.database}
    return {name: Path(url.removeprefix("sqlite:///")) for name, url in urls.items()}


def _snapshot(database: Path, copy: Path) -> None:
    """One read transaction, so the copy is consistent and turns go on meanwhile."""
    try:
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM INTO ?", [str(copy)])
    except sqlite3.Error as error:
        raise Unavailable(f"Could not copy {database}: {error}.") from error


def _put_in_place(draft: Path, target: Path) -> None:
    draft.chmod(0o600)
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.rename(target)
