"""Brings a file's venues into a town's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from cicerone.errors import Invalid
from cicerone.wire.imports import ImportConflict
from tourist_db.importing import pairing
from tourist_db.importing.meaning import Batch
from tourist_db.importing.pairing import UNTYPED
from tourist_db.record import TownRecord
from tourist_db.venue import Venue


@dataclass(slots=True)
class Merged:
    venues: dict[int, Venue]
    ids: list[dict[int, int]] = field(default_factory=list)
    """For each batch, the id of each row's venue."""
    listed: set[int] = field(default_factory=set)
    """The venues that are in the files."""
    conflicts: list[ImportConflict] = field(default_factory=list)


def merge(
    town: TownRecord, filed: Mapping[int, Venue], batches: Sequence[Batch], remove_others: bool
) -> Merged:
    """`filed` are the town's venues without its edits. New ones take the town's next ids."""
    merged = Merged(dict(filed))
    edited = [venue for venue in town.venues if venue.id in town.edits]
    for batch in batches:
        held = [venue for venue in merged.venues.values() if "name" in venue.facts]
        pairs = pairing.pair(batch, held + edited, merged.listed)
        known = {index: merged.venues[old.id] for index, old in pairs.items()}
        _give_types(batch, known)
        ids = {}
        for index, venue in enumerate(batch.venues):
            if old := known.get(index):
                _note_new_name(merged, pairs[index], venue)
                venue = _updated(old, venue, batch.covered)
            else:
                venue.id, town.next_id = town.next_id, town.next_id + 1
            merged.venues[venue.id], ids[batch.rows[index]] = venue, venue.id
        merged.ids.append(ids)
        merged.listed.update(ids.values())
        if not remove_others:
            _note_reused_ids(merged, batch, known, held)
    if remove_others:
        merged.venues = {n: venue for n, venue in merged.venues.items() if n in merged.listed}
    return merged


def _give_types(batch: Batch, known: Mapping[int, Venue]) -> None:
    """A venue without one keeps what it had, or takes `--type`, or that of the rest of its file."""
    usual = batch.default_type
    if not (usual or batch.has_types) and 2 * len(known) >= len(batch.venues):
        kinds = {old.first("type") for old in known.values()}
        usual = kinds.pop() if len(kinds) == 1 else None
    untyped = 0
    for index, venue in enumerate(batch.venues):
        if venue.facts.get("type", UNTYPED) != UNTYPED:
            continue
        old = known.get(index)
        if not (usual or old or batch.has_types):
            raise Invalid(
                f"{batch.table.name}: no column says what type of place {venue.name!r} is. Give "
                "one type for all, such as --type restaurant, or name the column with "
                '--map "COLUMN=type".'
            )
        kind = old.facts["type"] if old else UNTYPED
        if usual and (kind == UNTYPED or (batch.default_type and not batch.has_types)):
            kind = usual
        untyped += kind == UNTYPED
        venue.facts = {"name": venue.name, "type": kind} | venue.facts | {"type": kind}
    if untyped:
        batch.table.notes.append(
            f"{untyped} have no type and are called {UNTYPED!r}. --type gives them another."
        )


def _updated(old: Venue, new: Venue, covered: set[str]) -> Venue:
    """What the file has no column for stays as it was."""
    kept = {s: fact for s, fact in old.facts.items() if s in new.facts or s not in covered}
    position = new.position if "position" in covered else old.position
    source_id = old.source_id if new.source_id in (None, old.public_id) else new.source_id
    return replace(new, id=old.id, facts=kept | new.facts, position=position, source_id=source_id)


def _note_new_name(merged: Merged, old: Venue, new: Venue) -> None:
    if old.name != new.name and not pairing.named_alike(old, new):
        message = (
            f"{old.name} is now called {new.name}, and keeps the facts that the file has no column "
            "for. If it is another business, delete those."
        )
        merged.conflicts.append(
            ImportConflict(venue=old.id, name=new.name, slot="name", kept="file", message=message)
        )


def _note_reused_ids(
    merged: Merged, batch: Batch, known: Mapping[int, Venue], held: list[Venue]
) -> None:
    sources = (
        {batch.venues[0].source, *(old.source for old in known.values())} if batch.venues else ()
    )
    others = {
        old.source_id: old
        for old in held
        if old.source_id and old.source in sources and old.id not in merged.listed
    }
    for index, new in enumerate(batch.venues if others else ()):
        if index not in known and (old := others.get(new.source_id or "")):
            merged.venues[old.id] = replace(old, source_id=None)
            message = (
                f"{new.name} has the id {new.source_id} that {old.name} had, and is another place. "
                f"Both are in the town: delete {old.name} if it has closed."
            )
            merged.conflicts.append(
                ImportConflict(venue=old.id, name=old.name, kept="both", message=message)
            )
