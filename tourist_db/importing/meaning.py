"""A table's rows as venues."""

from dataclasses import dataclass
from functools import partial
from hashlib import blake2b

import msgspec

from cicerone.errors import Invalid
from cicerone.wire.turns import Facts
from tourist_db.importing import cells, columns, composing, osm_tags, positions, values
from tourist_db.importing.cells import Fact, listed
from tourist_db.importing.columns import Choices, Column
from tourist_db.importing.table import Cells, Table
from tourist_db.venue import Venue
from tourist_db.vocabulary import vocabulary

POSITION_SLOTS = ("latitude", "longitude", "position")
SHOWN_COLUMNS = 30


class Nameless(Invalid):
    """A table that has no column of names."""


@dataclass(slots=True)
class Batch:
    """The venues of one table. They have no ids yet, and may lack a type."""

    table: Table
    venues: list[Venue]
    rows: list[int]
    """The row of each venue."""
    columns: list[Column]
    covered: set[str]
    """The slots on which the table has the last word: an empty cell clears the fact."""
    has_types: bool
    default_type: str | None
    facilities: set[str]
    """The slots that its list of facilities has made."""

    def made_from(self, column: Column) -> set[str]:
        """The slots that a public column has filled."""
        slots = self.facilities if column.slot == "facilities" else set()
        return (composing.made_from(column.slot) | slots) & self.covered


def understand(table: Table, source: str, choices: Choices, default_type: str | None) -> Batch:
    if table.fault:
        raise Invalid(table.fault)
    if table.origin == "file" and osm_tags.is_osm(table):
        osm_tags.interpret(table)
    if not table.rows and table.skipped:
        number, reason = min(table.skipped.items())
        raise Invalid(f"no {table.unit} can be read. The first is {number}: {reason}.")
    found = columns.recognise(table, choices)
    slots = columns.by_slot(found)
    if "name" not in slots:
        raise Nameless(_ask_for_names(found))
    located = positions.read(table, {s: _raw(table, slots.get(s, [])) for s in POSITION_SLOTS})
    covered = {"position"} if table.positions or slots.keys() & POSITION_SLOTS else set()
    for slot in POSITION_SLOTS:
        for column in slots.pop(slot, ()):
            table.columns[column.name].clear()
    facts = {slot: _facts(table, slot, of) for slot, of in slots.items()}
    facilities: set[str] = set()
    if table.origin == "file":
        composing.compose(facts, bool(default_type))
        facilities = composing.unpack_facilities(facts)
    composing.tidy(facts)
    ids = facts.pop("id", {})
    covered |= facts.keys() - {"type"}
    batch = Batch(table, [], [], found, covered, "type" in facts, default_type, facilities)
    rows: dict[int, Facts] = {number: {} for number in table.rows}
    for slot in dict.fromkeys(["name", "type", *facts]):
        for number, fact in facts.pop(slot, {}).items():
            rows[number][slot] = fact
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
            batch.venues.append(venue)
            batch.rows.append(number)
    return batch


def _ask_for_names(found: list[Column]) -> str:
    shown = ", ".join(column.name[:40] for column in found[:SHOWN_COLUMNS])
    likely = [c.name for c in found if not c.public and c.basis != "marked" and c.looks.names()]
    ask = f" Is it {' or '.join(map(repr, likely[:3]))}?" if likely else ""
    return (
        f"no column holds the venues' names. Its columns are: {shown or 'none'}.{ask} Add a header "
        'row if it has none, or say which with --map "COLUMN=name".'
    )


def _digest(venue: Venue) -> bytes:
    return blake2b(msgspec.json.encode(venue), digest_size=16).digest()


def _raw(table: Table, found: list[Column]) -> Cells:
    return {
        number: cell
        for column in reversed(found)
        for number, cell in table.columns[column.name].items()
        if type(cell) is not str or cell[-1:].isdigit() or cells.text(cell[:100])
    }


def _facts(table: Table, slot: str, found: list[Column]) -> dict[int, Fact]:
    facts: dict[int, Fact] = {}
    for column in found:
        own = cells.column(slot, table.columns[column.name])
        table.columns[column.name].clear()  # so that a large table is not in memory twice
        if (currency := column.heading.currency) and slot.endswith(("price", "fee")):
            own = composing.each(own, partial(values.priced, currency=currency))
        if slot == "type" and column.name in vocabulary().osm_types:
            for number, tagged in own.items():
                known = listed(facts.get(number, []))
                kinds = osm_tags.with_tag(known, column.name, listed(tagged))
                facts[number] = cells.fact(slot, kinds)
        else:
            facts = own | facts
    return {number: fact for number, fact in facts.items() if fact}
