"""What an import tells the operator."""

from collections import Counter
from collections.abc import Collection, Sequence

from cicerone.wire.imports import Basis, ColumnReport, FactChange, VenueChange
from cicerone.wire.towns import FileReport, ImportReport, SkippedRow
from tourist_db.importing import edits
from tourist_db.importing.columns import Column
from tourist_db.importing.meaning import Batch
from tourist_db.record import TownRecord
from tourist_db.summary import caveats, describe
from tourist_db.venue import Venue

SHOWN_SKIPS = 1000
SHOWN_CHANGES = 200
"""Of each kind: added, updated and removed."""
SHOWN_CHARACTERS = 200
SAMPLES = 3

REASONS: dict[Basis, str] = {
    "chosen": "you chose so",
    "heading": "recognised by its heading",
    "contents": "recognised by its contents",
    "shared": "holds yes and no, or short values that many venues share",
    "shown": "visitors can read this slot already",
    "hidden": "hidden in the workbook",
    "marked": "its heading marks it as private",
    "unsure": "its meaning is only a guess",
    "unrecognised": "not recognised",
    "bookkeeping": "of no use to visitors",
}


def report(
    town: TownRecord, before: Sequence[Venue], listed: Collection[int], dry_run: bool
) -> ImportReport:
    """How the town's record differs from the venues that it had. `listed` are in the files."""
    gone = {venue.id: venue for venue in before}
    counts: Counter[str] = Counter()
    changes = []

    def count(change: str, venue: Venue, old: Venue | None) -> None:
        counts[change] += 1
        if counts[change] <= SHOWN_CHANGES:
            facts = _differences(old, venue) if old else []
            fields = {"venue": venue.id, "name": venue.name, "change": change, "facts": facts}
            changes.append(VenueChange.model_validate(fields))

    for venue in town.venues:
        old = gone.pop(venue.id, None)
        if old is None or (old.facts, old.position) != (venue.facts, venue.position):
            count("updated" if old else "added", venue, old)
        else:
            counts["unchanged"] += venue.id in listed
    for venue in gone.values():
        count("removed", venue, None)
    result = town.build()
    had, has = slots_of(before), slots_of(town.venues)
    return ImportReport(
        town=describe(result),
        dry_run=dry_run,
        revision=town.revision,
        added=counts["added"],
        updated=counts["updated"],
        unchanged=counts["unchanged"],
        removed=counts["removed"],
        changes=changes,
        published=sorted(has - had),
        withdrawn=sorted(had - has),
        files=[],
        notes=caveats(result),
    )


def slots_of(venues: Sequence[Venue]) -> set[str]:
    return set().union(*(venue.facts for venue in venues))


def _differences(old: Venue, new: Venue) -> list[FactChange]:
    def shown(venue: Venue, slot: str) -> str | None:
        fact = edits.flat(venue).get(slot)
        return (
            (fact if isinstance(fact, str) else "; ".join(fact))[:SHOWN_CHARACTERS]
            if fact
            else None
        )

    return [
        FactChange(slot=slot, before=shown(old, slot), after=shown(new, slot))
        for slot in edits.differing(old, new)
    ]


def of_file(batch: Batch) -> FileReport:
    table = batch.table
    skipped = sorted(table.skipped.items())
    return FileReport(
        name=table.name,
        unit=table.unit,
        venues=len(batch.venues),
        columns={column.name: column.slot for column in batch.columns if column.public},
        left_out=[column.name for column in batch.columns if not column.public],
        details=[_of_column(column) for column in batch.columns],
        skipped_count=len(skipped),
        skipped=[SkippedRow(row=row, reason=reason) for row, reason in skipped[:SHOWN_SKIPS]],
        notes=table.notes,
    )


def _of_column(column: Column) -> ColumnReport:
    samples = list(dict.fromkeys(column.looks.sample))[:SAMPLES]
    return ColumnReport(
        name=column.name,
        slot=column.slot,
        public=column.public,
        basis=column.basis,
        reason=REASONS[column.basis],
        question=column.question,
        filled=column.looks.filled,
        samples=[sample[:SHOWN_CHARACTERS] for sample in samples],
    )
