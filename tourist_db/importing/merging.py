"""Finds which of a file's venues a town has already, so that importing again updates them.

Files' ids can't be taken at their word: two files may use the same ones, and an export may number
its rows afresh. So venues are paired by the strongest evidence first, each at most once.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from cicerone.errors import Invalid
from tourist_db.importing.meaning import Batch
from tourist_db.record import TownRecord
from tourist_db.venue import Venue
from tourist_db.vocabulary import OSM_ID

UNTYPED = "place"
"""The type of a venue whose cell is empty in a file that has types."""

Key = Callable[[Venue], Hashable]


@dataclass(slots=True)
class Changes:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)


def merge(town: TownRecord, batches: Sequence[Batch], remove_others: bool) -> Changes:
    """Bring the batches into the town's record."""
    changes = Changes()
    before = {venue.id: venue for venue in town.venues}
    after = {} if remove_others else dict(before)
    for batch in batches:
        covered, untyped = batch.covered, 0
        known = _pair(batch, list((before | after).values()))
        for index, venue in enumerate(batch.venues):
            if old := known.get(index):
                venue = _updated(old, venue, covered, remove_others)
            else:
                venue.id, town.next_id = town.next_id, town.next_id + 1
            if "type" not in venue.facts or venue.facts["type"] == UNTYPED:
                untyped += not batch.default_type
                _give_type(venue, batch, old)
            elif batch.default_type and not batch.has_types:
                venue.facts["type"] = batch.default_type
            after[venue.id] = venue
            same = old and (old.facts, old.position) == (venue.facts, venue.position)
            changes.added += old is None
            changes.unchanged += bool(same)
            changes.updated += bool(old and not same)
        if untyped:
            batch.table.notes.append(
                f"{untyped} have no type and are called {UNTYPED!r}. --type gives them another."
            )
    changes.removed = len(before.keys() - after.keys())
    town.venues = sorted(after.values(), key=lambda venue: venue.id)
    return changes


def _give_type(venue: Venue, batch: Batch, old: Venue | None) -> None:
    if not (batch.default_type or old or batch.has_types):
        raise Invalid(
            f"{batch.table.name}: no column says what type of place {venue.name!r} is. Give one "
            'type for all, such as --type restaurant, or name the column with --map "COLUMN=type".'
        )
    rest = {slot: fact for slot, fact in venue.facts.items() if slot != "type"}
    venue.facts = {"name": venue.name, "type": batch.default_type or UNTYPED} | rest


def _updated(old: Venue, new: Venue, covered: set[str], wholly: bool) -> Venue:
    """What the file has no column for stays as it was, unless the file replaces the town."""
    kept = {
        slot: fact
        for slot, fact in old.facts.items()
        if slot in new.facts or slot == "type" or not (wholly or slot in covered)
    }
    position = new.position if wholly or "position" in covered else old.position
    source_id = old.source_id if new.source_id in (None, _id(old)) else new.source_id
    return replace(new, id=old.id, facts=kept | new.facts, position=position, source_id=source_id)


def _pair(batch: Batch, held: list[Venue]) -> dict[int, Venue]:
    """For the index of each of the batch's venues that the town has, the town's venue."""
    pairs: dict[int, Venue] = {}
    if not held or not batch.venues:
        return pairs
    left = dict(enumerate(batch.venues))
    free = {venue.id: venue for venue in held}

    def of_one_type(old: Venue, new: Venue) -> bool:
        kinds = new.values("type") or [batch.default_type or ""]
        return kinds == [""] or not {k.lower() for k in old.values("type")}.isdisjoint(
            kind.lower() for kind in (*kinds, UNTYPED)
        )

    def pair_by(key: Key, fits: Callable[[Venue, Venue], bool], alone: bool = False) -> None:
        """`alone`: only where the key leaves no choice."""
        if not (left and free):
            return
        waiting: dict[Hashable, deque[Venue]] = defaultdict(deque)
        for old in free.values():
            if (found := key(old)) is not None:
                waiting[found].append(old)
        for index, new in list(left.items()):
            olds = waiting.get(key(new))
            if olds and not (alone and len(olds) > 1):
                tries = range(min(len(olds), 10))
                if (place := next((n for n in tries if fits(olds[n], new)), None)) is not None:
                    pairs[index] = free.pop(olds[place].id)
                    del left[index], olds[place]

    def same_file(old: Venue, new: Venue) -> bool:
        return old.source == new.source

    def alike(old: Venue, new: Venue) -> bool:
        return same_file(old, new) or of_one_type(old, new)

    pair_by(lambda v: v.source_id if OSM_ID.fullmatch(v.source_id or "") else None, lambda *_: True)
    pair_by(lambda v: (_id(v), _name(v), _address(v), v.position), alike)
    for detail in (_address, _spot, _phone):
        pair_by(_named(detail), lambda old, new: alike(old, new) and not _apart(old, new))
    pair_by(_named(_address), alike)
    pair_by(_named(_id), lambda old, new: alike(old, new) and not _apart(old, new))
    pair_by(_name, lambda old, new: alike(old, new) and not _apart(old, new), alone=True)
    pair_by(_id, lambda old, new: alike(old, new) and _together(old, new))

    # A file that mostly repeats earlier ones is their new edition: the rest moved or was renamed.
    mostly = 2 * len(pairs) >= len(batch.venues)
    earlier = {old.source for old in pairs.values()} if mostly else set()
    ids_hold = mostly and all(_id(old) == batch.venues[i].source_id for i, old in pairs.items())
    earlier.add(batch.venues[0].source)
    pair_by(_named(_id), lambda old, _: old.source in earlier)
    pair_by(_name, lambda old, _: old.source in earlier and (mostly or len(held) == 1), alone=True)
    if ids_hold:
        pair_by(_id, lambda old, new: old.source in earlier and not _apart(old, new), alone=True)
    return pairs


def _id(venue: Venue) -> str | None:
    return venue.public_id if venue.id else venue.source_id


def _name(venue: Venue) -> str:
    return venue.name.casefold()


def _address(venue: Venue) -> Hashable:
    return str(venue.facts.get("address", "")).casefold() or None


def _phone(venue: Venue) -> Hashable:
    return "".join(venue.values("phone")).replace(" ", "") or None


def _spot(venue: Venue) -> Hashable:
    return venue.position and (round(venue.position[0], 4), round(venue.position[1], 4))


def _named(detail: Key) -> Key:
    return lambda venue: (_name(venue), found) if (found := detail(venue)) else None


def _compare(old: Venue, new: Venue, details: Sequence[Key]) -> list[bool]:
    """For each detail that both have, whether it is the same."""
    return [a == b for detail in details if (a := detail(old)) and (b := detail(new))]


def _apart(old: Venue, new: Venue) -> bool:
    """They are at different places, as a chain's branches are."""
    same = _compare(old, new, (_address, _spot))
    return bool(same) and not any(same)


def _together(old: Venue, new: Venue) -> bool:
    return any(_compare(old, new, (_address, _spot, _phone)))
