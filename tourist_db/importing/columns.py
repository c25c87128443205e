"""What each column of a table means, and whether visitors may read it.

The operator's choice comes first. Failing one, a column is public if it is recognised, or holds
yes and no or short values that many venues share, and nothing marks it as private.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from cicerone.errors import Invalid, TooLarge
from cicerone.wire.imports import LEFT_OUT, PUBLISHED, Basis
from tourist_db.importing import headings, looks, osm_tags, values
from tourist_db.importing.headings import Heading
from tourist_db.importing.looks import Looks
from tourist_db.importing.table import MAX_SLOTS, Table
from tourist_db.vocabulary import HOURS, key, own_slot, vocabulary

MAX_SLOT_CHARACTERS = 100
MAX_UNASKED_SLOTS = 100
"""Of more unrecognised columns than this, those that a tenth of the venues fill are published."""
LOCALITY = "locality"
"""A place with those that it lies in, as in `Kyoto, Japan`."""
PERSONAL_SLOTS = frozenset({"name", "phone", "email", "address"})
"""A second column of one of these, or one under an unknown heading, may well be a person's."""
_SAFE_GUESSES = frozenset({HOURS, "stars", "type", "address"})
_OF_PLACES = frozenset({"type", "address", "street", "postcode", "latitude", "position", HOURS})


@dataclass(slots=True, frozen=True)
class Choices:
    """What has been decided before a table is read."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    """By a column's key: a slot, `LEFT_OUT` or `PUBLISHED`."""
    shown: Collection[str] = ()
    """The slots that the town's visitors can read already."""
    guess_names: bool = False
    """Look for the names among the cells, if no heading is that of names."""


@dataclass(slots=True)
class Column:
    name: str
    heading: Heading
    looks: Looks
    slot: str
    """What it fills or, while it is private, what it would fill."""
    public: bool = False
    basis: Basis = "unrecognised"
    question: str | None = None
    """What the operator is asked, where there is a guess that is not safe to act on."""

    def publish(self, slot: str, basis: Basis) -> None:
        self.slot, self.public, self.basis, self.question = slot, True, basis, None

    def ask(self, slot: str) -> None:
        self.basis = "unsure"
        self.question = (
            f"Is {self.name!r} the {slot}, for visitors to read? It stays private unless you "
            f'say so: --map "{self.name}={slot}".'
        )


def recognise(table: Table, choices: Choices) -> list[Column]:
    """The table's columns. Of several for one slot, a venue takes the first that it fills."""
    columns = [
        Column(name, headings.read(name), Looks(column), own_slot(name))
        for name, column in table.columns.items()
    ]
    reading = _Reading(table, choices)
    undecided = [column for column in columns if not reading.settle(column)]
    for column in sorted(undecided, key=_precedence):
        reading.by_heading(column)
    unknown = [c for c in undecided if not c.public and not reading.osm]
    reading.find_coordinates([c for c in unknown if c.basis == "unrecognised"])
    for column in unknown:
        if column.basis == "unrecognised":
            reading.by_contents(column)
    if choices.guess_names and "name" not in reading.slots:
        reading.find_names([column for column in unknown if not column.public])
    reading.publish_harmless([column for column in unknown if not column.public])
    slots = reading.slots.keys() - {"id", "latitude", "longitude", "position"}
    if len(slots) > MAX_SLOTS or any(len(slot) > MAX_SLOT_CHARACTERS for slot in slots):
        raise TooLarge(
            f"it has more than {MAX_SLOTS} public columns, or a heading of more than "
            f"{MAX_SLOT_CHARACTERS} characters. Leave some out with --map COLUMN={LEFT_OUT}."
        )
    return columns


def unasked(table: Table) -> list[Column]:
    """The columns of a sheet that is left out, as far as they can be told."""
    try:
        return recognise(table, Choices())
    except (Invalid, TooLarge):
        return []


def by_slot(columns: list[Column]) -> dict[str, list[Column]]:
    """The public columns of each slot, in the order in which a venue tries them."""
    slots: dict[str, list[Column]] = {}
    for column in columns:
        if column.public:
            slots.setdefault(column.slot, []).append(column)
    return {slot: sorted(found, key=_precedence) for slot, found in slots.items()}


def _precedence(column: Column) -> tuple[int, int]:
    tags, heading = vocabulary().osm_types, column.heading
    if column.name in tags:
        return 3, tags.index(column.name)
    english = heading.language == "en" and column.name != "name:en"
    return (0 if english else 2 if heading.language else 1), heading.rank


class _Reading:
    """One table's columns as they are given their slots."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices = table, choices
        self.osm = osm_tags.is_osm(table)
        self.slots: dict[str, list[Column]] = {}
        self._released: set[str] = set()
        """The columns that the operator has published without saying what they mean."""

    def _give(self, column: Column, slot: str, basis: Basis) -> None:
        column.publish(slot, "chosen" if column.name in self._released else basis)
        self.slots.setdefault(slot, []).append(column)

    def settle(self, column: Column) -> bool:
        """Decide what needs no recognising: the operator's choices, and what must stay private."""
        words, table, name = vocabulary(), self.table, column.name
        mapping = self.choices.mapping
        choice = mapping.get(key(name)) or mapping.get(key(table.parents.get(name, name)))
        if choice == LEFT_OUT:
            column.slot, column.basis = next(iter(column.heading.slots), column.slot), "chosen"
        elif choice and choice != PUBLISHED:
            self._give(column, choice if choice in words.slots else words.slot(choice), "chosen")
        elif table.origin == "operator" and name in self.choices.shown:
            self._give(column, name, "shown")
        elif choice or table.origin == "operator":
            self._released.add(name)
            return False
        elif table.origin == "export":
            self._give(column, name.removeprefix("'"), "heading")
        elif name in table.hidden:
            column.basis = "hidden"
        elif key(name) in words.ignored or (self.osm and name == "type"):
            column.basis = "bookkeeping"
        elif not self.osm and headings.marks_column(name, column.looks.yes_or_no):
            column.basis = "marked"
        else:
            return False
        return True

    def by_heading(self, column: Column) -> None:
        words, name = vocabulary(), column.name
        released = name in self._released
        if name in words.osm_types and (self.osm or self._lacks_types()):
            self._give(column, "type", "heading")
            return
        if self.osm and not (words.meanings(name) or name in words.osm_tags or released):
            column.basis = "bookkeeping"
            return
        meanings = _confirmed(column)
        for slot in meanings:
            if self._has_room(slot, column):
                self._give(column, slot, "heading")
                return
        rivals = self.slots.get(column.slot)
        if rivals and key(rivals[0].name) == key(name) and rivals[0].basis != "chosen":
            raise Invalid(
                f"the columns {rivals[0].name!r} and {name!r} both mean {column.slot}, and "
                f'differ. Rename one, or leave one out with --map "{name}={LEFT_OUT}".'
            )
        if rivals or column.slot in words.slots:
            column.slot += " info"
        usual = key(name) in headings.known_words().for_visitors or self.osm
        second = meanings and PERSONAL_SLOTS.isdisjoint(meanings) and meanings[0] != "id"
        if released or usual or second:
            self._give(column, column.slot, "heading")
        elif meanings and meanings[0] in PERSONAL_SLOTS - {"name"} and column.looks.sample:
            column.ask(column.slot)

    def _lacks_types(self) -> bool:
        return self.table.origin == "file" and "type" not in self.slots

    def _has_room(self, slot: str, column: Column) -> bool:
        rivals = self.slots.get(slot)
        if not rivals:
            return True
        if any(r.basis == "chosen" and r.name not in self._released for r in rivals):
            return False
        languages = {rival.heading.language for rival in rivals}
        translation = column.heading.language not in languages
        return self.osm or translation or all(self._agree(column, rival) for rival in rivals)

    def _agree(self, column: Column, rival: Column) -> bool:
        """No row has one value here and another there, as when records spell a key in two ways."""
        own = self.table.columns[column.name]
        return all(
            cell == own.get(number, cell)
            or not (looks.start_of(cell) and looks.start_of(own[number]))
            for number, cell in self.table.columns[rival.name].items()
        )

    def find_coordinates(self, columns: list[Column]) -> None:
        """Two columns of degrees are told apart by their headings, or by one's passing 90."""
        if self.table.positions or not {"position", "latitude"}.isdisjoint(self.slots):
            return
        if pairs := [column for column in columns if column.looks.only_pairs()]:
            self._give(pairs[0], "position", "contents")
            return
        found = [(c, middle) for c in columns if (middle := c.looks.degrees()) is not None]
        if len(found) != 2 or "longitude" in self.slots:
            return
        east = [
            column
            for column, middle in found
            if abs(middle) > 90 or {"x", "lon", "lng"} & {w[:3] for w in _words(column)}
        ]
        for (column, _), slot in zip(found, ("latitude", "longitude"), strict=True):
            if len(east) == 1:
                self._give(column, "longitude" if column is east[0] else "latitude", "contents")
            else:
                column.ask(slot)

    def by_contents(self, column: Column) -> None:
        slot = column.looks.guess()
        if slot is None or slot in self.slots or (slot == "address" and "street" in self.slots):
            return
        hinted = slot in column.heading.hints
        if slot in _SAFE_GUESSES or (hinted and slot not in PERSONAL_SLOTS):
            self._give(column, slot, "contents")
        else:
            column.ask(slot)

    def find_names(self, columns: list[Column]) -> None:
        """Only in a table that is plainly of places, and whose first row is no venue itself."""
        found = [column for column in columns if column.looks.names()]
        hinted = [column for column in found if "name" in column.heading.hints]
        headed = not any(map(looks.is_data, self.table.columns))
        if len(hinted or found) == 1 and headed and not _OF_PLACES.isdisjoint(self.slots):
            self._give((hinted or found)[0], "name", "contents")

    def publish_harmless(self, columns: list[Column]) -> None:
        crowded = len(columns) > MAX_UNASKED_SLOTS
        room = MAX_UNASKED_SLOTS
        for column in columns:
            filled = len(self.table.columns[column.name])
            if column.slot in self.slots or not 0 < len(column.slot) <= MAX_SLOT_CHARACTERS:
                continue
            if column.slot in self.choices.shown:
                self._give(column, column.slot, "shown")
            elif (
                room and not (crowded and 10 * filled < len(self.table.rows)) and _harmless(column)
            ):
                self._give(column, column.slot, "shared")
                room -= 1


def _words(column: Column) -> list[str]:
    return headings.words_of(column.name)


def _harmless(column: Column) -> bool:
    return column.looks.yes_or_no or column.looks.graded() or column.looks.short_and_shared()


def _confirmed(column: Column) -> list[str]:
    """What the heading means, given the cells: a `price` of `cheap` is a price range."""
    slots, seen = list(column.heading.slots), column.looks
    if column.slot in ("award", "awards") and seen.guess() == "stars":
        return ["stars"]
    if not slots or not seen.sample:
        return slots
    first = slots[0]
    if first == "position" and not seen.pairs():
        return _location(seen) if column.slot == "location" else []
    if first == "price" and seen.mostly(values.is_price_band, 1):
        return ["pricerange"]
    if first == "pricerange" and seen.mostly(values.is_amount):
        levels = seen.mostly(lambda line: values.number(line) in values.PRICE_BANDS)
        return slots if levels else ["price"]
    if first == "rating" and not seen.mostly(lambda line: line[0].isdigit(), 0.5):
        return []
    if first == "rating" and seen.guess() == "stars":
        return ["stars"]
    if first == "stars" and seen.mostly(_is_mean, 0.3):
        return ["rating"]
    if first == "type" and seen.mostly(values.is_code):
        return []
    if first == "description":
        return [first, "details"]
    if first.endswith((" hours", " opens", " closes", "price")) and seen.yes_or_no:
        return slots if seen.mostly(values.is_number, 1) and first.endswith("price") else []
    if first in ("highlight", "facilities") and seen.yes_or_no != (first == "highlight"):
        return []
    return slots


def _is_mean(line: str) -> bool:
    """Stars come whole or in halves, so 4.3 is a mean of reviews."""
    return values.is_number(line) and values.number(line).partition(".")[2] not in ("", "5")


def _location(seen: Looks) -> list[str]:
    """A `location` in words is an address, a place within larger ones, or a part of town."""
    if not seen.mostly(values.is_amount, 0.2):
        if seen.mostly(lambda line: values.is_country(line.rpartition(",")[2]), 0.5):
            return [LOCALITY]
        if seen.short_and_shared():
            return (
                [LOCALITY] if seen.mostly(lambda line: "," in line) else ["area", "neighbourhood"]
            )
    return ["address", "location"]
