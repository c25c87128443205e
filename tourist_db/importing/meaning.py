"""A table's rows as venues."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b

import msgspec

from cicerone.errors import Invalid
from cicerone.wire.turns import Facts
from tourist_db.importing import cells, columns, osm_tags, positions
from tourist_db.importing.cells import Fact
from tourist_db.importing.table import Cells, Table
from tourist_db.venue import Venue
from tourist_db.vocabulary import vocabulary

POSITION_SLOTS = ("latitude", "longitude", "position")
ADDRESS_PARTS = ("street kind", "street", "housenumber")
SHOWN_COLUMNS = 30


class Nameless(Invalid):
    """A table that has no column of names."""


@dataclass(slots=True)
class Batch:
    """The venues of one table. They have no ids yet, and may lack a type."""

    table: Table
    venues: list[Venue]
    slots: dict[str, list[str]]
    """Each slot's columns."""
    default_type: str | None

    def covers(self) -> set[str]:
        """The slots on which the table has the last word: an empty cell clears the fact."""
        covered = set(self.slots) - {"type"}
        if "street" in covered:
            covered.add("address")
        if self.table.positions or "latitude" in covered:
            covered.add("position")
        return covered


def understand(
    table: Table, source: str, mapping: Mapping[str, str], default_type: str | None
) -> Batch:
    if columns.is_osm(table):
        osm_tags.interpret(table)
    if not table.rows and table.skipped:
        number, reason = min(table.skipped.items())
        raise Invalid(f"no {table.unit} can be read. The first is {number}: {reason}.")
    slots = columns.assign(table, mapping)
    if "name" not in slots:
        shown = ", ".join(column[:40] for column in list(table.columns)[:SHOWN_COLUMNS])
        raise Nameless(
            f"no column holds the venues' names. Its columns are: {shown or 'none'}. Add a header "
            'row if it has none, or say which with --map "COLUMN=name".'
        )
    if "type" not in slots and "category" in slots and not default_type:
        slots["type"] = slots.pop("category")
    located = positions.read(table, {s: _raw(table, slots.get(s, [])) for s in POSITION_SLOTS})
    for slot in POSITION_SLOTS:
        for name in slots.get(slot, ()):
            table.columns[name].clear()
    facts = {
        slot: _facts(table, slot, slots[slot])
        for slot in dict.fromkeys(["name", "type", *slots])
        if slot in slots and slot not in POSITION_SLOTS
    }
    _compose_addresses(facts)
    ids = facts.pop("id", {})
    rows: dict[int, Facts] = {number: {} for number in table.rows}
    for slot in list(facts):
        for number, fact in facts.pop(slot).items():
            rows[number][slot] = fact
    venues = []
    first_rows: dict[bytes, int] = {}
    for number, row in rows.items():
        source_id = str(ids[number]) if number in ids else None
        venue = Venue(0, row, located.get(number), source, source_id)
        if "name" not in row:
            table.skipped[number] = "no name"
        elif len(row["name"]) > cells.MAX_NAME_CHARACTERS:
            table.skipped[number] = f"a name of more than {cells.MAX_NAME_CHARACTERS} characters"
        elif (first := first_rows.setdefault(_digest(venue), number)) != number:
            table.skipped[number] = f"the same as {table.unit} {first}"
        else:
            venues.append(venue)
    return Batch(table, venues, slots, default_type)


def _digest(venue: Venue) -> bytes:
    return blake2b(msgspec.json.encode(venue), digest_size=16).digest()


def _raw(table: Table, names: list[str]) -> Cells:
    return {
        number: cell
        for name in reversed(names)
        for number, cell in table.columns[name].items()
        if type(cell) is not str or cell[-1:].isdigit() or cells.text(cell)
    }


def _facts(table: Table, slot: str, names: list[str]) -> dict[int, Fact]:
    facts: dict[int, Fact] = {}
    for name in names:
        found = cells.column(slot, table.columns[name])
        table.columns[name].clear()  # so that a large table is not in memory twice
        if slot == "type" and name in vocabulary().osm_types:
            for number, kind in found.items():
                kinds = osm_tags.with_tag(_listed(facts.get(number, [])), name, _listed(kind))
                facts[number] = cells.fact(slot, kinds)
        else:
            facts = found | facts
    return {number: fact for number, fact in facts.items() if fact}


def _listed(fact: Fact) -> list[str]:
    return [fact] if isinstance(fact, str) else fact


def _compose_addresses(facts: dict[str, dict[int, Fact]]) -> None:
    if "street" not in facts:
        return
    kinds, streets, numbers = (facts.pop(part, {}) for part in ADDRESS_PARTS)
    distinct = {str(street).lower() for street in streets.values()}
    marks = vocabulary().number_first
    number_first = 5 * sum(not marks.isdisjoint(s.split()) for s in distinct) > len(distinct)
    addresses = facts.setdefault("address", {})
    for row, street in streets.items():
        if row not in addresses:
            road = [*_listed(kinds.get(row, [])), *_listed(street)]
            number = "/".join(_listed(numbers.get(row, [])))
            addresses[row] = " ".join([number, *road] if number_first else [*road, number]).strip()
