"""Tells the format of a file of events by its contents, and reads it."""

from collections.abc import Mapping

from cicerone.errors import Invalid
from cicerone.wire.events import DateOrder
from tourist_db.events.editing import Listing
from tourist_db.events.reading import calendars, schema_org, sheets
from tourist_db.importing.readers import files
from tourist_db.importing.table import Table, naming

_BINARY = (b"SQLite format 3", b"PK\3\4", b"\xd0\xcf\x11\xe0")


def read(
    name: str,
    data: bytes,
    mapping: Mapping[str, str] | None = None,
    dates: DateOrder | None = None,
    encoding: str | None = None,
) -> Listing:
    with naming(name):
        listing = None if data.startswith(_BINARY) else _not_a_table(files.text_of(data, encoding))
    if listing is None:
        headings = [*(mapping or {}), *",".join(sheets.HEADINGS.values()).split(",")]
        uploads = files.read_all([(name, data)], headings, encoding)
        with naming(name):
            listing = _tables(
                [t for file in uploads.files for t in file.tables], mapping or {}, dates
            )
    if not listing.events:
        why = "".join(f" Row {skip.row}: {skip.reason}" for skip in listing.skipped[:1])
        raise Invalid(f"{name}: it holds no event that can be read.{why}")
    return listing


def _not_a_table(text: str) -> Listing | None:
    if text.lstrip()[:15].upper() == "BEGIN:VCALENDAR":
        return calendars.read(text)
    is_linked_data = text.lstrip().startswith(("<", "{", "[")) and '"@type"' in text
    return schema_org.read(text) if is_linked_data else None


def _tables(tables: list[Table], mapping: Mapping[str, str], dates: DateOrder | None) -> Listing:
    tables = [table for table in tables if not table.is_hidden]
    dated = [t for t in tables if {"title", "start"} <= sheets.fields_of(t, mapping).keys()]
    listing = Listing()
    for table in dated or tables[:1]:
        part = sheets.read(table, mapping, dates)
        listing.events += part.events
        listing.skipped += part.skipped
        listing.notes += part.notes
    return listing
