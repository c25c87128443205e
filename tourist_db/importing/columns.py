"""Which slot each column of a table is."""

from collections.abc import Mapping

from cicerone.errors import Invalid, TooLarge
from tourist_db.importing import cells, positions
from tourist_db.importing.table import Table
from tourist_db.vocabulary import OSM_ID, key, own_slot, vocabulary

MAX_SLOTS = 200
MAX_SLOT_CHARACTERS = 100
LEFT_OUT = "-"
_PRICE_BANDS = frozenset({"cheap", "moderate", "expensive", "free"})


def is_osm(table: Table) -> bool:
    """Whether the columns are OpenStreetMap's tags, most of which mean nothing to a visitor."""
    ids = table.columns.get("@id") or table.columns.get("id") or {}
    named = "@id" in table.columns or "osm_id" in table.columns
    tagged = any(tag in table.columns for tag in vocabulary().osm_types)
    return tagged and (named or any(OSM_ID.fullmatch(str(cell)) for cell in ids.values()))


def assign(table: Table, mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """Each slot's columns. Of several, a venue takes the first that it has a value in."""
    words, osm = vocabulary(), is_osm(table)
    chosen = {key(column): slot for column, slot in mapping.items()}
    slots: dict[str, list[str]] = {}
    claims: list[tuple[int, str]] = []
    for column in table.columns:
        if (slot := chosen.get(key(column))) is not None:
            if slot != LEFT_OUT:
                slots.setdefault(words.slot(slot), []).append(column)
        elif osm and (column == "type" or column in words.osm_types):
            continue
        elif meanings := words.meanings(column):
            claims.append((meanings[0][1], column))
        elif (column in words.osm_tags or not osm) and key(column) not in words.ignored:
            claims.append((MAX_SLOTS, column))
    fixed = set(slots)
    tags = [tag for tag in words.osm_types if tag in table.columns and key(tag) not in chosen]
    if osm:
        slots.setdefault("type", tags)
    for _, column in sorted(claims, key=lambda claim: claim[0]):
        for slot in _candidates(table, column):
            rivals = slots.get(slot, [])
            if not rivals or (slot not in fixed and (osm or _agree(table, column, rivals))):
                slots.setdefault(slot, []).append(column)
                break
        else:
            if slot and slot not in fixed:
                raise Invalid(
                    f"the columns {rivals[0]!r} and {column!r} both mean {slot}, and differ. "
                    f'Rename one, or leave one out with --map "{column}={LEFT_OUT}".'
                )
    slots.pop("", None)
    if "type" not in slots and not osm:
        for tag in tags:
            slots.setdefault("type", []).extend(slots.pop(tag, []))
    if len(slots) > MAX_SLOTS or any(len(slot) > MAX_SLOT_CHARACTERS for slot in slots):
        raise TooLarge(
            f"it has more than {MAX_SLOTS} columns, or a heading of more than "
            f"{MAX_SLOT_CHARACTERS} characters. Leave some out with --map COLUMN={LEFT_OUT}."
        )
    order = {column: place for place, column in enumerate(table.columns)}
    filled = [(slot, columns) for slot, columns in slots.items() if columns]
    return dict(sorted(filled, key=lambda item: order[item[1][0]]))


def _candidates(table: Table, column: str) -> list[str]:
    """The slots that a column may be, the likeliest first."""
    usual = [slot for slot, _ in vocabulary().meanings(column)]
    own = own_slot(column)
    values = table.columns[column].values()
    if usual == ["position"] and not any(map(positions.pair, values)):
        return ["address", "location"] if own == "location" else [f"{own} info"]
    if own in ("price", "precio", "preis") and values:
        bands = {cells.text(cell).lower() for cell in values} - {""}
        if all(band in _PRICE_BANDS or not band.strip("$£€") for band in bands):
            usual = ["pricerange"]
    return [*usual, own]


def _agree(table: Table, column: str, rivals: list[str]) -> bool:
    """No row has one value here and another there, as when records spell a key in two ways."""
    own = table.columns[column]
    return all(
        cell == own.get(number, cell) or not (cells.text(cell) and cells.text(own[number]))
        for rival in rivals
        for number, cell in table.columns[rival].items()
    )
