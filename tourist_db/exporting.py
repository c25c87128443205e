"""A town as a file that imports back the same."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import msgspec

from cicerone.errors import TooLarge
from cicerone.wire.towns import MAX_UPLOAD_BYTES
from tourist_db.importing import cells
from tourist_db.importing.table import MAX_CELLS, MAX_ROWS, MAX_SLOTS
from tourist_db.record import CUSTOMS_MEMBER, TownRecord
from tourist_db.venue import Venue

ROWS_PER_PART = 1000
FORM_BYTES = 4096
"""Room for the credit, and for the form around an upload."""


def check_size(town: TownRecord) -> None:
    """Refuse a town whose own export an import would refuse."""
    venues = town.venues
    slots = len(set().union(*(venue.facts for venue in venues)))
    if slots > MAX_SLOTS:
        raise TooLarge(
            f"The town would have {slots} slots, and may have {MAX_SLOTS}. Leave columns out with "
            "--map COLUMN=-."
        )
    # An export adds an id and two coordinates to each venue's facts.
    if len(venues) > MAX_ROWS or sum(len(venue.facts) + 3 for venue in venues) > MAX_CELLS:
        raise TooLarge(
            f"A town may have {MAX_ROWS:,} venues and {MAX_CELLS:,} facts at most. Split it into "
            "several."
        )
    # Writing the exports takes time, and this bound clears all but the largest towns.
    bound = 2 * len(msgspec.json.encode([venues, town.customs])) + (3 * slots + 50) * len(venues)
    exports = (to_csv(town), to_geojson(town, None)) if bound > MAX_UPLOAD_BYTES else ()
    if any(sum(map(len, parts)) > MAX_UPLOAD_BYTES - FORM_BYTES for parts in exports):
        raise TooLarge(
            f"The town's export would be over the {MAX_UPLOAD_BYTES >> 20} MiB that an import "
            "takes. Split it into several towns, or leave long columns out."
        )


def _parts(town: TownRecord) -> Iterator[list[Venue]]:
    for start in range(0, len(town.venues), ROWS_PER_PART):
        yield town.venues[start : start + ROWS_PER_PART]


def to_csv(town: TownRecord) -> Iterator[bytes]:
    slots = list(dict.fromkeys(["name", "type", *(s for v in town.venues for s in v.facts)]))
    # Without the byte-order mark, Excel takes UTF-8 for Latin-1.
    yield csv_lines([["id", *map(inert, slots), "latitude", "longitude"]]).encode("utf-8-sig")
    for part in _parts(town):
        rows = [
            [
                inert(venue.public_id),
                *(_cell(slot, venue.facts.get(slot, "")) for slot in slots),
                *(venue.position or ("", "")),
            ]
            for venue in part
        ]
        yield csv_lines(rows).encode()


def csv_lines(rows: list[list[Any]]) -> str:
    # Text is always quoted, lest a spreadsheet that splits at semicolons find a formula inside.
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return buffer.getvalue()


def _cell(slot: str, fact: cells.Fact) -> str:
    if isinstance(fact, str):
        return inert(fact)
    joined = ";".join(fact)
    return inert(joined) if cells.fact(slot, joined) == fact else msgspec.json.encode(fact).decode()


def inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe makes it text."""
    return f"'{text}" if text.startswith(cells.FORMULA_STARTS) else text


def to_geojson(town: TownRecord, credit: str | None) -> Iterator[bytes]:
    head: dict[str, Any] = {"type": "FeatureCollection", CUSTOMS_MEMBER: town.customs}
    if credit:
        head["copyright"] = credit
    yield msgspec.json.encode(head)[:-1] + b',"features":['
    for number, part in enumerate(_parts(town)):
        features = (msgspec.json.encode(_feature(venue)) for venue in part)
        yield (b",\n" if number else b"\n") + b",\n".join(features)
    yield b"\n]}\n"


def _feature(venue: Venue) -> dict[str, Any]:
    point = venue.position and {"type": "Point", "coordinates": venue.position[::-1]}
    return {"type": "Feature", "id": venue.public_id, "geometry": point, "properties": venue.facts}
