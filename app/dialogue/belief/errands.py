"""When a visitor turns to another type of venue, and which constraints go with the old one."""

from app.dialogue.belief.observation import Reading
from app.dialogue.state import DialogueState
from cicerone.acts import canonical
from tourist_db import wants
from tourist_db.families import SIGHT, STAY, venues_of
from tourist_db.town import Town, VenueSet
from tourist_db.wants import Want

COMMON_SLOTS = frozenset({
    "name", "area", "pricerange", "near", "open", "place", "order", "price", "rating", "capacity",
})  # fmt: skip
"""Slots that apply to any type, whether or not the town has the data."""


def errand_of(reading: Reading, state: DialogueState, town: Town) -> VenueSet | None:
    """The venues of the types that a reading is about. None if it can change no goal's errand."""
    wanted = reading.wanted
    telling = len(town.ontology.types) > 1 and not COMMON_SLOTS.issuperset(wanted)
    if wanted and (telling or state.last_action == "no_match"):
        return scope_of([*wanted], [*wanted.values()], town)
    return None


def revise_errand(
    goal: list[Want], state: DialogueState, reading: Reading, new: VenueSet, town: Town
) -> bool:
    """Clear the wants that a change of venue type leaves behind; say whether there was one."""
    if state.last_action == "no_match":
        _drop_unknown_places(goal, state, town)
    if "type" not in reading.wanted and _lacks_type(goal, state, town):
        # Told that there is no aquarium, the visitor asks for Thai food.
        moves_on = not COMMON_SLOTS.issuperset(reading.wanted) and state.last_action == "no_match"
        if moves_on:
            goal[state.errand.slots.index("type")] = wants.UNSTATED
        return moves_on
    if new == town.everything:
        return False
    old = scope_of(state.errand.slots, goal, town)
    current = town.venue(state.venue)
    if current is not None and state.errand.answered and old == town.everything:
        # No type was stated, but the visitor took an interest in this venue.
        old = town.having("type", canonical(current.first("type")))
    if old & new or not (old or "type" in reading.wanted):
        return False
    # The no in "No, but I need a hotel" answers "Anything else?" and corrects nothing.
    corrects = not reading.intents.isdisjoint(("negate", "deny")) and not state.errand.answered
    second_errand = current is not None and not (corrects or new & with_like_kinds(old, town, True))
    for column, slot in enumerate(state.errand.slots):
        applies = slot in COMMON_SLOTS or (slot != "type" and town.known(slot) & new)
        if (second_errand or not applies) and slot not in reading.wanted:
            goal[column] = wants.UNSTATED
    return "type" not in reading.wanted


def with_like_kinds(venues: VenueSet, town: Town, has_offer: bool) -> VenueSet:
    """These venues, and those to which a visitor may turn within one errand.

    A guesthouse will do in place of a hotel. A park does in place of a museum only until a museum
    has been offered: after that, the visitor may well want both.
    """
    for family in (STAY,) if has_offer else (STAY, SIGHT):
        alike = venues_of(town, family)
        venues |= alike if alike & venues else 0
    return venues


def unknown_place(slot: str, want: Want, town: Town) -> bool:
    """Whether this wants somewhere that the town can't place."""
    if not isinstance(want, str) or not wants.constrains(want):
        return False
    if slot == "near":
        return not town.can_place(want)
    if slot == "place":
        return town.places.find(want) is None
    return slot == "area" and want not in town.ontology.values.get(slot, ())


def _drop_unknown_places(goal: list[Want], state: DialogueState, town: Town) -> None:
    """The visitor has been told that these are unknown; kept, they would block every search."""
    for column, slot in enumerate(state.errand.slots):
        if unknown_place(slot, goal[column], town):
            goal[column] = wants.UNSTATED


def _lacks_type(goal: list[Want], state: DialogueState, town: Town) -> bool:
    return "type" in state.errand.slots and not town.having(
        "type", goal[state.errand.slots.index("type")]
    )


def scope_of(slots: list[str], wanted: list[Want], town: Town) -> VenueSet:
    """The venues of the types that these wants can be about."""
    if "type" in slots and wants.constrains(kind := wanted[slots.index("type")]):
        return town.having("type", kind)
    scope = town.everything
    for column, slot in enumerate(slots):
        if slot not in COMMON_SLOTS and wants.constrains(wanted[column]):
            scope &= town.implied_by(slot)
    return scope
