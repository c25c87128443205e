"""Workbooks and SQLite files. Neither is trusted."""

import io
import sqlite3
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing

import python_calamine as calamine

from cicerone.errors import Invalid, TooLarge
from tourist_db.importing.table import Row, Table, from_grid

MAX_UNPACKED_BYTES = 512 * 2**20
# A view or a virtual table would run the file's own SQL, so only stored tables are read.
_STORED_TABLES = """SELECT name FROM sqlite_master
    WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite%'"""


def read_workbook(name: str, data: bytes, mapped: Collection[str]) -> list[Table]:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise TooLarge(
                        f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB. Save it as CSV."
                    )
        workbook = calamine.load_workbook(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except (zipfile.BadZipFile, calamine.CalamineError) as error:
        raise Invalid(
            f"it is not a workbook, or it is truncated or has a password ({error}). "
            "Save it again as .xlsx or CSV."
        ) from None
    sheets = [sheet for sheet in sheets if sheet.height]
    return [
        from_grid(f"{name}, {sheet.name}" if len(sheets) > 1 else name, _rows(sheet), mapped)
        for sheet in sheets
    ]


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells):
            yield number, cells


def read_sqlite(name: str, data: bytes) -> list[Table]:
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
    table = Table(label)
    for number, cells in enumerate(rows, 1):
        table.add(number, dict(zip(columns, cells, strict=True)))
    return table


def _quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
