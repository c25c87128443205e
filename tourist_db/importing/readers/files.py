"""Tells a file's format by its contents, since names mislead, and reads it."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import chardet

from cicerone.errors import Invalid, TooLarge
from tourist_db.importing.readers import delimited, documents, sqlite, workbooks, xml_maps
from tourist_db.importing.readers.documents import Contents
from tourist_db.importing.table import Table, naming
from tourist_db.notes import pages

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_TABLES = 1000
"""Files that each hold one place count as one table."""
DATA_SUFFIXES = frozenset({
    ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".jsonld", ".geojson",
    ".kml", ".gpx", ".db", ".sqlite", ".sqlite3",
})  # fmt: skip
"""What is read of a zip file, which may hold pictures and a read-me too."""
NO_DATA = ("index.json", "context.jsonld", "datapackage.json")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
RIVALS = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp932")
"""Too easily mistaken for each other to be read on a guess."""
FORMATS = (
    "CSV, TSV, xlsx, xls, ods, JSON, JSON-LD, GeoJSON, KML, GPX, SQLite, Markdown or a zip of them"
)
_JSON = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*([\[\]{"\d]|$))')
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(slots=True)
class Uploads:
    files: list[Contents] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_all(
    uploads: Iterable[tuple[str, bytes]], mapped: Collection[str], encoding: str | None
) -> Uploads:
    """`mapped` are columns that the operator has named, which helps to find the header."""
    found = Uploads()
    singles, first = Table("", "file"), None
    for name, data in _unpacked(uploads, found.notes):
        with naming(name):
            contents = _read(name, data, mapped, encoding)
            if _is_one_place(contents):
                singles.append(contents.tables[0], name)
                first = first or contents
            else:
                found.files.append(contents)
        if sum(len(file.tables) for file in found.files) > MAX_TABLES:
            raise TooLarge(f"An import takes {MAX_TABLES:,} tables at most. Send them in several.")
    if (count := len(singles.rows) + len(singles.skipped)) > 1:
        singles.name = f"{count:,} files of one place each"
        found.files.append(Contents("files of one place each", [singles]))
    elif first:
        found.files.append(first)
    return found


def _is_one_place(contents: Contents) -> bool:
    if len(contents.tables) != 1 or contents.customs:
        return False
    [table] = contents.tables
    return table.unit == "record" and len(table.rows) + len(table.skipped) == 1


def _unpacked(
    uploads: Iterable[tuple[str, bytes]], notes: list[str]
) -> Iterator[tuple[str, bytes]]:
    """The uploads, with the files in a zip or a KMZ in its place."""
    for name, data in uploads:
        with naming(name):
            archive = _open_zip(data)
            if archive is None or workbooks.is_workbook(archive):
                members = None
            else:
                members = _members(name, archive, notes)
        if archive is None or members is None:
            yield name, data
            continue
        for member in members:
            label = f"{name}/{member.filename}"[-200:]
            with naming(label):
                inner = _extract(archive, member)
                _open_zip(inner)  # a workbook has the same limit within a zip as alone
            yield label, inner


def _open_zip(data: bytes) -> zipfile.ZipFile | None:
    if not data.startswith(b"PK\3\4"):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Invalid(
            f"it is not a workbook, or it is truncated ({error}). Save or download it again."
        ) from None
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB. Split it.")
    return archive


def _members(name: str, archive: zipfile.ZipFile, notes: list[str]) -> list[zipfile.ZipInfo]:
    paths = {PurePosixPath(part.filename): part for part in archive.infolist()}
    visible = [
        path
        for path, part in paths.items()
        if not (part.filename.endswith("/") or path.name.startswith((".", "~$")))
    ]
    data = [path for path in visible if path.suffix.lower() in DATA_SUFFIXES]
    data = [path for path in data if path.name not in NO_DATA] or data
    if not data:
        shapes = any(path.suffix.lower() == ".shp" for path in visible)
        what = "a shapefile. Export it as GeoJSON" if shapes else f"no data file. Give {FORMATS}"
        raise Invalid(f"it holds {what}.")
    if others := sorted({*visible} - {*data}):
        names = ", ".join(path.name for path in others[:5])
        notes.append(f"{name}: {len(others):,} files are no data and were left out: {names}.")
    return [paths[path] for path in sorted(data)]


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        raise Invalid(f"it is damaged or has a password ({error}). Unpack it yourself.") from None


def _read(name: str, data: bytes, mapped: Collection[str], encoding: str | None) -> Contents:
    if data.startswith(b"SQLite format 3"):
        return Contents(name, sqlite.read(name, data))
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return Contents(name, workbooks.read(name, data, mapped))
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Invalid(f"it is {kind}. Give {FORMATS}.")
    text = text_of(data, encoding)
    if pages.is_page(name, text):
        return Contents(name, [pages.read(name, text)])
    if text.lstrip().startswith("<"):
        if not xml_maps.is_map(text):
            raise Invalid(f"it is HTML or XML. Give {FORMATS}.")
        return Contents(name, [xml_maps.read(name, text)])
    if text.lstrip().startswith("BEGIN:VCALENDAR"):
        raise Invalid("it is a calendar, and holds no venues. Use `cicerone events import`.")
    if text.startswith(("//", "```")) and _JSON.match(text.partition("\n")[2]):
        raise Invalid("it is JSON after a comment or a Markdown fence. Take that out.")
    if _JSON.match(text):
        return documents.read(name, text)
    return Contents(name, [delimited.read(name, text, mapped)])


def _encoding_of(data: bytes) -> str:
    guesses = chardet.detect_all(
        data,
        True,
        max_bytes=len(data) + 1,
        include_encodings=ENCODINGS + RIVALS,
        compat_names=False,
    )
    scores = {guess["encoding"]: guess["confidence"] for guess in reversed(guesses)}
    if (best := guesses[0]["encoding"]) is None:
        raise Invalid(f"it is not text, a workbook or a database. Give {FORMATS}.")
    if best not in RIVALS or data.decode(best, "replace") == data.decode("cp1252", "replace"):
        return best
    accents = len(data.translate(None, bytes(range(128))))
    if scores.get("cp1252", 0) * (1 + 0.6 / accents) >= scores[best]:
        return "cp1252"  # one "crème" proves no file Czech
    raise Invalid(
        f"it is not UTF-8, and may be {best} or another code page. Save it as UTF-8, or name "
        f"its encoding: --encoding {best}, or --encoding cp1252 for Western European text."
    )


def text_of(data: bytes, encoding: str | None) -> str:
    encoding = encoding or _encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise Invalid(
            f"it can't be read as text ({error}). If it is not truncated, save it as UTF-8 or "
            "name its encoding with --encoding."
        ) from None
