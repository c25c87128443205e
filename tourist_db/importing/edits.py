"""Keeps an operator's changes through imports: one stands until the file's own value changes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from cicerone.wire.imports import ImportConflict
from tourist_db.importing.cells import Fact
from tourist_db.record import Edit, TownRecord
from tourist_db.venue import Venue

POSITION = "position"


def flat(venue: Venue | None) -> dict[str, Fact]:
    """A venue's facts with its position among them, so that two can be compared slot by slot."""
    if venue is None:
        return {}
    where = {POSITION: "{}, {}".format(*venue.position)} if venue.position else {}
    return {**venue.facts, **where}


def differing(one: Venue | None, other: Venue | None) -> list[str]:
    first, second = flat(one), flat(other)
    return [slot for slot in first | second if first.get(slot) != second.get(slot)]


def with_slots_of(venue: Venue, giver: Venue, slots: Collection[str]) -> Venue:
    facts = {s: f for s, f in venue.facts.items() if s not in slots or s in giver.facts}
    facts |= {slot: fact for slot, fact in giver.facts.items() if slot in slots}
    return replace(venue, facts=facts, position=(giver if POSITION in slots else venue).position)


def as_filed(town: TownRecord) -> dict[int, Venue]:
    """The venues as files alone have made them. One that was added by hand has only its type."""
    filed = {venue.id: venue for venue in town.venues}
    for venue_id, edit in town.edits.items():
        if edit.filed:
            filed[venue_id] = edit.filed
        elif added := filed.get(venue_id):
            filed[venue_id] = Venue(venue_id, {"type": added.facts["type"]})
    return filed


@dataclass(slots=True)
class Reconciled:
    venues: dict[int, Venue]
    edits: dict[int, Edit] = field(default_factory=dict)
    conflicts: list[ImportConflict] = field(default_factory=list)


def reconcile(town: TownRecord, filed: Mapping[int, Venue], listed: Collection[int]) -> Reconciled:
    """Lay the town's edits over its venues as files now have them. `listed` are in these files."""
    result = Reconciled(dict(filed))
    served, before = {venue.id: venue for venue in town.venues}, as_filed(town)
    for venue_id, edit in town.edits.items():
        old, new, edited = before.get(venue_id), filed.get(venue_id), served.get(venue_id)
        if edited and not edit.filed and venue_id not in listed:
            result.venues[venue_id], result.edits[venue_id] = edited, Edit(None)
        elif old and new and edited:
            _keep_changes(result, old, new, edited, venue_id in listed)
        elif old and new:
            _keep_deletion(result, old, new, venue_id in listed)
    return result


def _keep_changes(result: Reconciled, old: Venue, new: Venue, edited: Venue, listed: bool) -> None:
    was, now, by_hand = flat(old), flat(new), flat(edited)
    disputed = [slot for slot in differing(old, edited) if now.get(slot) != by_hand.get(slot)]
    standing = [slot for slot in disputed if now.get(slot) == was.get(slot)]
    venue = result.venues[new.id] = with_slots_of(new, edited, standing)
    if standing:
        result.edits[new.id] = Edit(new)
    for slot in disputed:
        values = f"{_shown(by_hand.get(slot))} by hand, and {_shown(now.get(slot))} in the file"
        if slot not in standing:
            outcome = "The file's value has changed, so it is taken."
        elif listed and slot in now:
            outcome = "The file's value has not changed, so the edit stays."
        else:
            continue
        result.conflicts.append(
            ImportConflict(
                venue=venue.id,
                name=venue.name,
                slot=slot,
                kept="edit" if slot in standing else "file",
                message=f"The {slot} of {venue.name} is {values}. {outcome}",
            )
        )


def _keep_deletion(result: Reconciled, old: Venue, new: Venue, listed: bool) -> None:
    """A column that is added or withdrawn changes every row, and so brings no venue back."""
    changed = (
        [s for s in differing(old, new) if s in flat(old) and s in flat(new)] if listed else []
    )
    if changed:
        outcome = f"Its {changed[0]} has changed in the file, so it is back."
    else:
        outcome = "Its row has not changed, so it stays deleted."
        del result.venues[new.id]
        result.edits[new.id] = Edit(new)
    if listed:
        result.conflicts.append(
            ImportConflict(
                venue=new.id,
                name=new.name,
                kept="file" if changed else "edit",
                message=f"{new.name} was deleted by hand. {outcome}",
            )
        )


def _shown(fact: Fact | None) -> str:
    return repr(fact if isinstance(fact, str) else ", ".join(fact))[:120] if fact else "empty"
