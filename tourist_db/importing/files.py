"""Tells a file's format by its contents, since names mislead, and reads it."""

import re
from collections.abc import Collection

import chardet

from cicerone.errors import Invalid
from tourist_db.importing import binary, delimited, documents
from tourist_db.importing.documents import Contents

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
RIVALS = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp932")
"""Too easily mistaken for each other to be read on a guess."""
FORMATS = "CSV, TSV, xlsx, JSON, JSON Lines, GeoJSON, Overpass JSON or SQLite"
_JSON = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*([\[\]{"\d]|$))')
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read(
    name: str, data: bytes, mapped: Collection[str] = (), encoding: str | None = None
) -> Contents:
    """`mapped` are columns that the operator has named, which helps to find the header."""
    if data.startswith(b"SQLite format 3"):
        return Contents(binary.read_sqlite(name, data))
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return Contents(binary.read_workbook(name, data, mapped))
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Invalid(f"it is {kind}. Give {FORMATS}.")
    text = _text(data, encoding)
    if text.lstrip().startswith("<"):
        raise Invalid(f"it is HTML or XML. Give {FORMATS}.")
    if _JSON.match(text):
        return documents.read(name, text)
    return Contents([delimited.read(name, text, mapped)])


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


def _text(data: bytes, encoding: str | None) -> str:
    encoding = encoding or _encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise Invalid(
            f"it can't be read as text ({error}). If it is not truncated, save it as UTF-8 or "
            "name its encoding with --encoding."
        ) from None
