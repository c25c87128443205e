"""Coordinates as files give them."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from cicerone.errors import Invalid
from tourist_db.importing import geometry
from tourist_db.importing.geometry import Position
from tourist_db.importing.table import Cells, Table

DECIMALS = 7
"""A centimetre. Beyond that, a workbook and a CSV file of the same table would differ."""

_PLAIN_SIGNS = str.maketrans("\u2212\uff0d\uff0e\uff0c", "--.,")
_NUMBER = r"([-+]?\d+(?:[.,]\d+)?)"
_PAIR = re.compile(r"[(\[]? ?([-+]?\d+[.,]\d+) ?[,; ] ?([-+]?\d+[.,]\d+) ?[)\]]?")
_ANGLE = re.compile(
    rf"{_NUMBER} ?[°º]? ?(?:{_NUMBER} ?['\u2032] ?)?(?:{_NUMBER} ?(?:\"|''|\u2033) ?)?([NSEW])?"
)


def degrees(cell: Any) -> float | None:
    """`52.2`, `52,2`, `52.2 N` or `52°12'N`."""
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        line = str(cell).strip()[:40].translate(_PLAIN_SIGNS).lstrip("'")
        found = _ANGLE.fullmatch(line)
    if not found:
        return None
    whole, minutes, seconds = (float((n or "0").replace(",", ".")) for n in found.groups()[:3])
    sign = -1 if found[1].startswith("-") or found[4] in ("S", "W") else 1
    return sign * (abs(whole) + minutes / 60 + seconds / 3600)


def pair(cell: Any) -> Position | None:
    """`[52.2, 0.1]` and `52.2, 0.1` put the latitude first, and WKT and GeoJSON last."""
    if isinstance(cell, str):
        line = cell.strip().lstrip("'")
        if line.startswith("{"):
            with suppress(msgspec.DecodeError, RecursionError):
                return geometry.of_geojson(msgspec.json.decode(line))
        # Socrata puts an address on the lines before the pair.
        if not (plain := _PAIR.fullmatch(line.rpartition("\n")[2][:100])):
            return geometry.of_wkt(line)
        cell = [plain[1], plain[2]]
    if isinstance(cell, list) and len(cell) == 2:
        latitude, longitude = map(degrees, cell)
        if latitude is not None and longitude is not None:
            return latitude, longitude
    return None


def read(table: Table, given: dict[str, Cells]) -> dict[int, Position]:
    """The rows' positions. `given` has the columns `latitude`, `longitude` and `position`."""
    latitudes, longitudes = given["latitude"], given["longitude"]
    found = {number: pair(cell) for number, cell in given["position"].items()}
    for number in latitudes.keys() | longitudes.keys():
        found[number] = pair([latitudes.get(number), longitudes.get(number)])
    found |= table.positions
    # Exports write 0, 0 for a place that was never located.
    known = {number: place for number, place in found.items() if place and any(place)}
    good = {
        number: (round(float(latitude), DECIMALS), round(float(longitude), DECIMALS))
        for number, (latitude, longitude) in known.items()
        if abs(latitude) <= 90 and abs(longitude) <= 180
    }
    swapped = [n for n, place in known.items() if abs(place[1]) <= 90 < abs(place[0]) <= 180]
    if 2 * len(swapped) > len(known):
        raise Invalid(
            f"the latitude in {table.unit} {min(swapped)} is {known[min(swapped)][0]}, so latitude "
            "and longitude seem swapped. Swap them back, or use --map COLUMN=longitude."
        )
    if bad := sorted(found.keys() - good.keys()):
        table.notes.append(
            f"{len(bad)} with coordinates that are not degrees of latitude and longitude have no "
            f"position; the first is {table.unit} {bad[0]}."
        )
    return good
