"""Which of a file's sheets, tables or lists hold venues that visitors may read of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cicerone.errors import Invalid
from cicerone.wire.imports import LEFT_OUT, PUBLISHED, SheetReport
from tourist_db.importing import headings, meaning
from tourist_db.importing.columns import PERSONAL_SLOTS, Choices
from tourist_db.importing.meaning import Batch
from tourist_db.importing.table import Table, naming
from tourist_db.vocabulary import key


@dataclass(slots=True)
class Reading:
    """One file, understood."""

    batches: list[Batch] = field(default_factory=list)
    private: list[Table] = field(default_factory=list)
    sheets: list[SheetReport] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def understand(
    name: str, tables: list[Table], choices: Choices, wanted: Mapping[str, str], kind: str | None
) -> Reading:
    """`wanted` has the operator's choices, by a sheet's key."""
    reading = Reading()
    reasons = {table.name: why_private(table, wanted) for table in tables}
    reading.private = [table for table in tables if reasons[table.name]]
    shown = [table for table in tables if not reasons[table.name]]
    choices = replace(choices, guess_names=len(shown) == 1)
    nameless = []
    for table in shown:
        try:
            with naming(table.name):
                reading.batches.append(meaning.understand(table, name, choices, kind))
        except meaning.Nameless as error:
            nameless += [error] if table.columns else []
            reasons[table.name] = "has no column of names"
    if not any(batch.venues for batch in reading.batches):
        raise nameless[0] if nameless else _no_venues(name, reading, reasons)
    _guard_contacts(reading.batches, wanted)
    for table in tables:
        reason = reasons[table.name]
        if table.sheet:
            sheet = SheetReport(file=name, name=table.sheet, rows=len(table.rows), left_out=reason)
            reading.sheets.append(sheet)
        if reason and table.columns:
            reading.notes.append(f"{table.name} {reason} and was left out.")
    return reading


def why_private(table: Table, wanted: Mapping[str, str]) -> str | None:
    if not table.sheet or (choice := wanted.get(key(table.sheet))) == PUBLISHED:
        return None
    if choice == LEFT_OUT:
        return "is private by your choice"
    if table.is_hidden:
        return "is hidden"
    return "has a name that marks it as private" if headings.marks_sheet(table.sheet) else None


def _no_venues(name: str, reading: Reading, reasons: Mapping[str, str | None]) -> Invalid:
    why = ""
    if reading.private:
        table = reading.private[0]
        why = (
            f" The sheet {table.sheet!r} {reasons[table.name]}. If it is for visitors, say so with "
            f'--sheet "{table.sheet}={PUBLISHED}".'
        )
    elif any(batch.table.rows for batch in reading.batches):
        why = " None of its rows has a name."
    return Invalid(f"{name}: it holds no venues.{why}")


def _guard_contacts(batches: list[Batch], wanted: Mapping[str, str]) -> None:
    """A narrower sheet that lists the same venues again may well hold their owners' details."""
    if len(batches) < 2:
        return
    seen: set[str] = set()
    for batch in sorted(batches, key=lambda batch: (not batch.has_types, -len(batch.covered))):
        names = {venue.name.casefold() for venue in batch.venues}
        sheet = batch.table.sheet
        if sheet and key(sheet) not in wanted and 2 * len(names & seen) > len(names):
            slots = (PERSONAL_SLOTS | {"street", "postcode"}) - {"name"}
            for column in batch.columns:
                if column.public and slots & batch.made_from(column):
                    column.public, column.basis = False, "unsure"
                    column.question = (
                        f"The sheet {sheet!r} lists the same venues as another. Is its "
                        f'{column.name!r} for visitors? If so, say --sheet "{sheet}={PUBLISHED}".'
                    )
            batch.covered -= slots
            for venue in batch.venues:
                venue.facts = {s: fact for s, fact in venue.facts.items() if s not in slots}
        seen |= names
