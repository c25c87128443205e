"""JSON in its usual shapes: records, JSON Lines, GeoJSON, Overpass replies and ontologies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Raw

from cicerone.errors import Invalid, TooLarge
from tourist_db.importing.positions import pair
from tourist_db.importing.table import MAX_NESTING, Position, Table, header_score
from tourist_db.record import CUSTOMS_MEMBER, Customs


@dataclass(slots=True)
class OntologyFile:
    informable: dict[str, list[str | int | float | bool]]
    type: str | None = None


@dataclass(slots=True)
class Contents:
    tables: list[Table] = field(default_factory=list)
    ontology: OntologyFile | None = None
    customs: Customs | None = None


def read(name: str, text: str) -> Contents:
    try:
        return _read(name, text)
    except RecursionError:
        raise TooLarge("its JSON is nested too deeply to be a list of venues.") from None
    except msgspec.ValidationError as error:
        raise Invalid(f"its JSON has an unexpected shape: {error}.") from None
    except msgspec.DecodeError as error:
        raise Invalid(f"it is not valid JSON, or it is truncated ({error}).") from None


def _read(name: str, text: str) -> Contents:
    # Records stay undecoded until their turn, so that a large file is never all in memory twice.
    try:
        top = msgspec.json.decode(text, type=list[Raw] | dict[str, Raw])
    except msgspec.DecodeError as error:
        if "trailing characters" not in str(error):
            raise
        return Contents([_table(name, "line", _lines(text))])
    if isinstance(top, list):
        return Contents([_table(name, "record", _decoded(top))])
    if "informable" in top:
        return Contents(ontology=msgspec.json.decode(text, type=OntologyFile))
    if "elements" in top and "remark" in top and b"error" in bytes(top["remark"]):
        raise Invalid(f"Overpass stopped early: {bytes(top['remark']).decode()}. Fetch it again.")
    contents = Contents(list(_tables(name, top, 0)))
    if CUSTOMS_MEMBER in top:
        contents.customs = msgspec.json.decode(top[CUSTOMS_MEMBER], type=Customs)
        for table in contents.tables:
            table.origin = "export"
    return contents


def _tables(name: str, members: dict[str, Raw], depth: int) -> Iterator[Table]:
    """The lists of records in an object: `{"venues": [...]}`, or one list for each type."""
    lists = {
        member: items
        for member, raw in members.items()
        if _opens(raw, "[")
        and (items := msgspec.json.decode(raw, type=list[Raw]))
        and _opens(items[0], "{")
    }
    objects = [raw for raw in members.values() if _opens(raw, "{")]
    if lists:
        for member, items in lists.items():
            label = f"{name}, {member}" if len(lists) > 1 else name
            yield _table(label, "feature" if member == "features" else "record", _decoded(items))
    elif len(objects) == len(members) and objects and _is_record(objects[0]):
        keyed = zip(members, _decoded(objects), strict=True)
        yield _table(name, "record", ((n, {"id": id_} | record) for id_, (n, record) in keyed))
    elif depth == 0 and ("geometry" in members or _has_name(members)):
        record = {member: msgspec.json.decode(raw) for member, raw in members.items()}
        yield _table(name, "record", [(1, record)])
    elif depth < 2:
        for raw in objects:
            yield from _tables(name, msgspec.json.decode(raw, type=dict[str, Raw]), depth + 1)


def _opens(raw: Raw, bracket: str) -> bool:
    return memoryview(raw)[0] == ord(bracket)


def _has_name(members: dict[str, Raw]) -> bool:
    return header_score([m for m, raw in members.items() if _opens(raw, '"')], ())[0]


def _is_record(raw: Raw) -> bool:
    return _has_name(msgspec.json.decode(raw, type=dict[str, Raw]))


def _decoded(items: Iterable[Raw]) -> Iterator[tuple[int, Any]]:
    return enumerate(map(msgspec.json.decode, items), 1)


def _lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if line.strip():
            try:
                yield number, msgspec.json.decode(line)
            except msgspec.DecodeError as error:
                raise Invalid(
                    f"line {number} is not valid JSON, or it is truncated ({error})."
                ) from None


def _table(name: str, unit: str, records: Iterable[tuple[int, Any]]) -> Table:
    table = Table(name, unit)
    corners: dict[int, Position] = {}
    ways: dict[int, list[Any]] = {}
    for number, record in records:
        position = None
        if not isinstance(record, dict):
            table.skipped[number] = "not an object"
            continue
        if record.get("type") == "Feature" or isinstance(record.get("properties"), dict):
            position, record = _middle(record.get("geometry")), _properties(record)
        elif record.get("type") in ("node", "way", "relation") and "id" in record:
            position = _element_position(record)
            if position and record["type"] == "node" and isinstance(record["id"], int):
                corners[record["id"]] = position
            if not isinstance(record.get("tags"), dict):
                continue  # only part of another element's outline
            if not position and isinstance(record.get("nodes"), list):
                ways[number] = record["nodes"]
            record = record["tags"] | {"@id": f"{record['type']}/{record['id']}"}
        if position:
            table.positions[number] = position
        table.add(number, record)
    for number, nodes in ways.items():
        if middle := _box_middle([corners[n] for n in nodes if type(n) is int and n in corners]):
            table.positions[number] = middle
    return table


def _properties(feature: dict[str, Any]) -> dict[str, Any]:
    properties = feature.get("properties")
    if not isinstance(properties, dict):
        return {}
    if isinstance(properties.get("tags"), dict) and "id" in properties:  # as osmtogeojson nests
        return {**properties["tags"], "@id": f"{properties.get('type')}/{properties['id']}"}
    if "id" in feature and "@id" not in properties:
        properties.setdefault("id", feature["id"])
    return properties


def _element_position(element: dict[str, Any]) -> Position | None:
    outline, bounds = element.get("geometry"), element.get("bounds")
    spots = [element, element.get("center"), *(outline if isinstance(outline, list) else ())]
    pairs = [[spot.get("lon"), spot.get("lat")] for spot in spots if isinstance(spot, dict)]
    if isinstance(bounds, dict):
        pairs += [[bounds.get(f"{end}lon"), bounds.get(f"{end}lat")] for end in ("min", "max")]
    return _box_middle(list(_points(pairs, 0)))


def _middle(geometry: Any) -> Position | None:
    if not isinstance(geometry, dict):
        return None
    parts = geometry.get("geometries")
    shapes = [p.get("coordinates") for p in parts if type(p) is dict] if type(parts) is list else []
    return _box_middle(list(_points(shapes or geometry.get("coordinates"), 0)))


def _points(coordinates: Any, depth: int) -> Iterator[Position]:
    """GeoJSON puts the longitude first."""
    if isinstance(coordinates, list) and depth <= MAX_NESTING:
        if len(coordinates) > 1 and not isinstance(coordinates[0], list):
            if point := pair([coordinates[1], coordinates[0]]):
                yield point
        else:
            for part in coordinates:
                yield from _points(part, depth + 1)


def _box_middle(points: list[Position]) -> Position | None:
    if len(points) < 2:
        return points[0] if points else None
    latitudes, longitudes = zip(*points, strict=True)
    return (min(latitudes) + max(latitudes)) / 2, (min(longitudes) + max(longitudes)) / 2
