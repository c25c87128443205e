"""JSON in its usual shapes: records, JSON Lines, JSON-LD, GeoJSON, Overpass and ontologies."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Raw

from cicerone.errors import Invalid, TooLarge
from tourist_db.importing import geometry, kinds, nested
from tourist_db.importing.geometry import Position
from tourist_db.importing.readers import linked_data
from tourist_db.importing.readers.linked_data import Node
from tourist_db.importing.table import Table, header_score
from tourist_db.record import CUSTOMS_MEMBER, Customs

MAX_WRAPPERS = 4
"""How deep within a file its list of records is looked for."""
_OF_ANY_DOCUMENT = ("id", "description", "url")
UNUSABLE_HOURS = "Opening hours whose dates have passed, or are not YYYY-MM-DD, were left out."


class _SocrataColumn(msgspec.Struct):
    name: str
    flags: list[str] = []


class _SocrataView(msgspec.Struct):
    columns: list[_SocrataColumn]


class _SocrataMeta(msgspec.Struct):
    view: _SocrataView


@dataclass(slots=True)
class OntologyFile:
    informable: dict[str, list[str | int | float | bool]]
    type: str | None = None


@dataclass(slots=True)
class Contents:
    """What one file holds."""

    name: str
    tables: list[Table] = field(default_factory=list)
    ontology: OntologyFile | None = None
    customs: Customs | None = None

    def is_export(self) -> bool:
        return any(table.origin == "export" for table in self.tables)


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
        return Contents(name, [_table(name, "line", _lines(text))])
    if isinstance(top, list):
        return Contents(name, [_table(name, "record", _decoded(top))])
    if "informable" in top:
        return Contents(name, ontology=msgspec.json.decode(text, type=OntologyFile))
    if "elements" in top and "remark" in top and b"error" in bytes(top["remark"]):
        raise Invalid(f"Overpass stopped early: {bytes(top['remark']).decode()}. Fetch it again.")
    if "@graph" in top:
        nodes = msgspec.json.decode(top["@graph"], type=list[Node])
        return Contents(name, [_graph(name, nodes)])
    if top.keys() == {"meta", "data"} and b'"view"' in bytes(top["meta"])[:100]:
        return Contents(name, [_socrata(name, top)])
    contents = Contents(name, list(_tables(name, top, 0)))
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
    if depth == 0 and _is_one_place(members, lists):
        record = {member: msgspec.json.decode(raw) for member, raw in members.items()}
        yield _table(name, "record", [(1, record)])
    elif lists:
        if "features" in lists:
            lists.pop("fields", None)  # ArcGIS describes its columns, each with a name
        for member, items in lists.items():
            label = f"{name}, {member}" if len(lists) > 1 else name
            table = _table(label, "feature" if member == "features" else "record", _decoded(items))
            table.sheet = member if len(lists) > 1 else None
            yield table
    elif len(objects) == len(members) and objects and _is_record(objects[0]):
        keyed = zip(members, _decoded(objects), strict=True)
        yield _table(name, "record", ((n, {"id": id_} | record) for id_, (n, record) in keyed))
    elif depth < MAX_WRAPPERS:
        for raw in objects:
            yield from _tables(name, msgspec.json.decode(raw, type=dict[str, Raw]), depth + 1)


def _is_one_place(members: dict[str, Raw], lists: dict[str, list[Raw]]) -> bool:
    """As opposed to a list of places that has a name of its own."""
    if "@type" in members:
        wraps = (b"List", b"Collection", b"Catalog", b"Dataset", b"Feed")
        return not any(word in bytes(members["@type"]) for word in wraps)
    if "features" in lists or not ("geometry" in members or _has_name(members)):
        return False
    if not lists:
        return True
    inner = (msgspec.json.decode(items[0], type=dict[str, Raw]) for items in lists.values())
    return _usual_members(members) > max(2, *map(_usual_members, inner))


def _usual_members(members: dict[str, Raw]) -> int:
    return header_score([member for member in members if member not in _OF_ANY_DOCUMENT], ())[1]


def _opens(raw: Raw, bracket: str) -> bool:
    return memoryview(raw)[0] == ord(bracket)


def _has_name(members: dict[str, Raw]) -> bool:
    return header_score([m for m, raw in members.items() if _is_text(raw)], ())[0]


def _is_text(raw: Raw) -> bool:
    if _opens(raw, "{") and len(raw) < 2000:
        return type(nested.in_one_language(msgspec.json.decode(raw))) is str
    return _opens(raw, '"')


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
            position, record = geometry.of_geojson(record.get("geometry")), _properties(record)
        elif "@type" in record:
            _add_linked(table, number, record, {})
            continue
        elif wrapper := _wrapper(record):
            position, record = geometry.of_geojson(record.get("geometry")), record[wrapper]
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
        outline = [[*corners[n][::-1]] for n in nodes if type(n) is int and n in corners]
        if middle := geometry.middle_of(outline):
            table.positions[number] = middle
    return table


def _wrapper(record: dict[str, Any]) -> str | None:
    """Where ArcGIS and Opendatasoft keep a record's own members."""
    for member in ("attributes", "fields"):
        if type(record.get(member)) is dict and not header_score(list(record), ())[0]:
            return member
    return None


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
    return geometry.middle_of(pairs)


def _add_linked(table: Table, number: int, node: Node, graph: Mapping[str, Node]) -> None:
    if linked_data.classes(node) == ["ListItem"] and type(node.get("item")) is dict:
        node = node["item"]
    classes = linked_data.classes(node)
    if classes and not kinds.of_classes(classes):
        table.skipped[number] = f"{kinds.other_than_a_place(classes)}, not a place"
        return
    place = linked_data.Place(node, graph)
    table.add(number, place.record())
    table.columns.setdefault("type", {})
    if place.has_unusable_hours and UNUSABLE_HOURS not in table.notes:
        table.notes.append(UNUSABLE_HOURS)


def _graph(name: str, nodes: list[Node]) -> Table:
    """The places of a `@graph`, in which their addresses and the like may stand apart."""
    by_id = {node["@id"]: node for node in nodes if type(node.get("@id")) is str}
    parts = {str(part.get("@id")) for node in nodes for part in _parts(node)}
    table = Table(name, "record")
    for number, node in enumerate(nodes, 1):
        is_part = "@id" in node and str(node["@id"]) in parts
        if not is_part or kinds.is_standard_place(linked_data.classes(node)):
            _add_linked(table, number, node, by_id)
    return table


def _parts(node: Node) -> Iterator[Node]:
    for value in node.values():
        for part in value if type(value) is list else [value]:
            if type(part) is dict:
                yield part
                yield from _parts(part)


def _socrata(name: str, top: dict[str, Raw]) -> Table:
    """Socrata's `rows.json` has its headings apart from its rows, and marks its own columns."""
    columns = msgspec.json.decode(top["meta"], type=_SocrataMeta).view.columns
    rows = _decoded(msgspec.json.decode(top["data"], type=list[Raw]))
    records = (
        (number, {c.name: v for c, v in zip(columns, row, strict=False) if "hidden" not in c.flags})
        for number, row in rows
        if type(row) is list
    )
    return _table(name, "record", records)
