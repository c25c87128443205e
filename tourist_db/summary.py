"""A town as an operator sees it."""

from msgspec.structs import asdict

from cicerone.wire.towns import OfficeDetails, SlotInfo, TownDetails, TownInfo
from tourist_db.notes.listing import notes_in_use
from tourist_db.town import Town
from tourist_db.vocabulary import HOURS, OPEN

EXAMPLES = 5


def outline(town: Town, is_default: bool = False) -> TownInfo:
    return TownInfo(
        name=town.name,
        venues=len(town.venues),
        types={name: kind.count for name, kind in town.ontology.types.items()},
        default=is_default,
        credit=town.credit,
    )


def describe(town: Town, is_default: bool = False) -> TownDetails:
    ontology = town.ontology
    asked = {slot for kind in ontology.types.values() for slot in kind.askable}
    slots = {}
    for slot, venues in ontology.coverage.items():
        counts = ontology.values.get(slot, {})
        slots[slot] = SlotInfo(
            venues=venues,
            searchable=slot in ontology.values or slot == "name",
            asked=slot in asked or (slot == "type" and len(ontology.types) > 1),
            values=len(counts),
            examples=sorted(counts, key=lambda value: -counts[value])[:EXAMPLES],
        )
    return TownDetails(
        **dict(outline(town, is_default)),
        slots=slots,
        located=int(town.map.located.sum()),
        timezone=town.timezone,
        office=OfficeDetails(**asdict(town.office)),
        note_count=len(notes_in_use(town)),
    )


def caveats(town: Town) -> list[str]:
    notes = []
    if town.derived_areas:
        notes.append(f"Areas derived from positions: {town.derived_areas:,}.")
    if stated := town.ontology.coverage.get(HOURS):
        read = town.known(OPEN).bit_count()
        if read < stated:
            notes.append(
                f"The opening hours of {stated - read:,} venues are free text: they are read out, "
                'but can\'t answer "is it open?".'
            )
        if read and not town.timezone:
            notes.append('"Open now" needs a time zone. Give one, as in --timezone Europe/London.')
    return notes
