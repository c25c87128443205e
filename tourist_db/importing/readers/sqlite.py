"""SQLite files, which are not trusted."""

import sqlite3
from contextlib import closing

from cicerone.errors import Invalid
from tourist_db.importing.table import Table

# A view or a virtual table would run the file's own SQL, so only stored tables are read.
_STORED_TABLES = """SELECT name FROM sqlite_master
    WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite%'"""


def read(name: str, data: bytes) -> list[Table]:
    image = bytearray(data)
    image[18:20] = b"\1\1"  # a database in memory can't be in WAL mode
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(image)
            for pragma in ("trusted_schema=OFF", "query_only=ON", "cell_size_check=ON"):
                database.execute(f"PRAGMA {pragma}")
            # Until the schema has been read, the page size is only the default.
            names = [found for (found,) in database.execute(_STORED_TABLES)]
            # SQLite reads what is missing of a last page as zeros, and says nothing.
            if len(data) % database.execute("PRAGMA page_size").fetchone()[0]:
                raise sqlite3.DatabaseError("it ends in the middle of a page")
            return [
                _stored_table(database, found, f"{name}, {found}" if len(names) > 1 else name)
                for found in names
            ]
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise Invalid(f"this SQLite file is truncated or damaged ({error}).") from None


def _stored_table(database: sqlite3.Connection, name: str, label: str) -> Table:
    # table_info leaves out generated columns, which are SQL too.
    columns = [row[0] for row in database.execute("SELECT name FROM pragma_table_info(?)", [name])]
    rows = database.execute(f"SELECT {', '.join(map(_quoted, columns))} FROM {_quoted(name)}")
    table = Table(label, sheet=name)
    for number, cells in enumerate(rows, 1):
        table.add(number, dict(zip(columns, cells, strict=True)))
    return table


def _quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
