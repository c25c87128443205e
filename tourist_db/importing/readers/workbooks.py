"""Workbooks: xlsx, xls and ods, with what is hidden in them marked."""

import io
import posixpath
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

import python_calamine as calamine
import xlrd  # type: ignore[import-untyped]

from cicerone.errors import Invalid
from tourist_db.importing.readers.xml_maps import local_name
from tourist_db.importing.table import MAX_COLUMNS, Row, Table, from_grid

_DAMAGE = (
    zipfile.BadZipFile, calamine.CalamineError, ElementTree.ParseError, xlrd.XLRDError,
    xlrd.compdoc.CompDocError, LookupError, ValueError, OverflowError, struct.error, zlib.error,
)  # fmt: skip

Hidden = dict[str, set[int]]
"""Each sheet's hidden columns, counted from 0. Calamine, which reads the cells, doesn't tell."""


@dataclass(slots=True)
class _Sheet:
    cells: calamine.CalamineSheet
    name: str
    is_hidden: bool


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}.isdisjoint(
        archive.namelist()
    )


def read(name: str, data: bytes, mapped: Collection[str]) -> list[Table]:
    try:
        workbook = calamine.load_workbook(io.BytesIO(data))
        sheets = [
            _Sheet(cells, sheet.name, sheet.visible != calamine.SheetVisibleEnum.Visible)
            for sheet in workbook.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (cells := workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)).height
        ]
        hidden = _hidden_columns(data)
    except _DAMAGE as error:
        raise Invalid(
            f"it is not a workbook, or it is truncated or has a password ({error}). "
            "Save it again as .xlsx or CSV."
        ) from None
    tables = []
    for sheet in sheets:
        label = f"{name}, {sheet.name}" if len(sheets) > 1 else name
        try:
            table = from_grid(label, _rows(sheet.cells), mapped, hidden.get(sheet.name, ()))
        except Invalid as error:
            table = Table(label, fault=str(error))
        table.sheet, table.is_hidden = sheet.name, sheet.is_hidden
        tables.append(table)
    return tables


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Row]:
    """Rows from column A on. Calamine starts them at the first column that holds anything."""
    width = sheet.end[1] + 1 if sheet.end else 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if cells.count("") < len(cells):
            yield number, [""] * (width - len(cells)) + cells


def _hidden_columns(data: bytes) -> Hidden:
    if not data.startswith(b"PK"):
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
        return {
            sheet.name: {
                n for n, info in sheet.colinfo_map.items() if info.hidden or not info.width
            }
            for sheet in book.sheets()
        }
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.bin" in archive.namelist():
            raise Invalid("it is an .xlsb, whose hidden columns can't be told. Save it as .xlsx.")
        return _of_ods(archive) if "content.xml" in archive.namelist() else _of_xlsx(archive)


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {local_name(name): value for name, value in element.attrib.items()}


def _of_xlsx(archive: zipfile.ZipFile) -> Hidden:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): posixpath.join("xl", link.get("Target", "")) for link in links}
    hidden: Hidden = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        columns = hidden[sheet.attrib["name"]] = set()
        with archive.open(parts[_attributes(sheet)["id"]].lstrip("/")) as part:
            for _, element in ElementTree.iterparse(part, ("start",)):
                tag, given = local_name(element.tag), element.attrib
                if tag == "sheetData":
                    break
                shut = given.get("hidden") in ("1", "true") or not float(given.get("width", 1))
                if tag == "col" and shut:
                    columns.update(
                        range(int(given["min"]) - 1, min(int(given["max"]), MAX_COLUMNS))
                    )
    return hidden


def _of_ods(archive: zipfile.ZipFile) -> Hidden:
    hidden: Hidden = {}
    columns: set[int] = set()
    start = 0
    with archive.open("content.xml") as part:
        for event, element in ElementTree.iterparse(part, ("start", "end")):
            tag = local_name(element.tag)
            if event == "end":
                element.clear()
            elif tag == "table":
                columns, start = hidden.setdefault(_attributes(element).get("name", ""), set()), 0
            elif tag == "table-column":
                given = _attributes(element)
                end = start + int(given.get("number-columns-repeated", 1))
                if given.get("visibility", "visible") != "visible":
                    columns.update(range(start, min(end, MAX_COLUMNS)))
                start = end
    return hidden
