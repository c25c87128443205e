"""The notes among an import's files, and taking them back. Nothing is stored here."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from cicerone.errors import Invalid
from cicerone.wire.notes import NotesReport
from cicerone.wire.towns import FileReport, SkippedRow
from tourist_db.importing.readers.documents import Contents
from tourist_db.importing.reporting import SHOWN_SKIPS
from tourist_db.importing.sheets import why_private
from tourist_db.importing.table import Table
from tourist_db.notes import pages, passages, sheets
from tourist_db.notes.filing import Directory, draft, file_drafts
from tourist_db.notes.note import Note
from tourist_db.notes.store import Filing
from tourist_db.record import LastImport, TownRecord


def take_out(files: list[Contents], wanted: Mapping[str, str]) -> list[Table]:
    """Remove the tables of notes from the files, and the files that hold nothing else.

    `wanted` has the operator's choices of sheets. A private sheet's notes are left out.
    """
    taken: list[Table] = []
    for file in files[:]:
        if notes := [t for t in file.tables if sheets.kind_of(t) and not why_private(t, wanted)]:
            taken += notes
            file.tables = [table for table in file.tables if table not in notes]
            if all(why_private(table, wanted) or not table.columns for table in file.tables):
                files.remove(file)
    return taken


def plan(town: TownRecord, tables: Sequence[Table], replacing: bool) -> list[FileReport]:
    """Set the record's `filing`. `replacing` removes the other notes of the kinds in the tables."""
    directory, reports = Directory(town.venues), []
    drafts: dict[str, Note] = {}
    for table in tables:
        notes = [draft(note, directory, table.name) for note in sheets.read(table, directory)]
        if not notes:
            why = "".join(f" {r.rstrip('.')}." for r in list(table.skipped.values())[:1])
            raise Invalid(f"{table.name}: none of its notes can be imported.{why}")
        own = {note.ref: note for note in notes}
        if repeated := len(notes) - len(own):
            table.notes.append(f"{repeated:,} notes are there twice. Of each, the last was taken.")
        drafts |= own
        reports.append(_report(table, len(own)))
    town.filing = filing = file_drafts(drafts, directory, town.notes)
    # A page is imported whole: a section that it has lost must not go on being quoted.
    whole = {table.name for table in tables if table.unit == pages.SECTION}
    kinds = {note.kind for note in drafts.values()} if replacing else set()
    filing.removed = [
        ref
        for ref, note in town.notes.by_ref.items()
        if ref not in drafts and (note.kind in kinds or note.source in whole)
    ]
    filing.report.removed = len(filing.removed)
    return reports


def _report(table: Table, count: int) -> FileReport:
    fields = {} if table.unit == pages.SECTION else sheets.fields_of(table)
    used = {column: field for field, column in fields.items() if field != "author"}
    skipped = sorted(table.skipped.items())
    return FileReport(
        name=table.name,
        unit=table.unit,
        venues=0,
        note_count=count,
        columns=used,
        left_out=[column for column in table.columns if fields and column not in used],
        details=[],
        skipped_count=len(skipped),
        skipped=[SkippedRow(row=row, reason=reason) for row, reason in skipped[:SHOWN_SKIPS]],
        notes=table.notes,
    )


def remember(town: TownRecord, last: LastImport) -> None:
    """Keep what it takes to undo the record's `filing`."""
    held = town.notes.by_ref
    refs = [*(note.ref for note in town.filing.written), *town.filing.removed]
    last.notes_before = [replace(held[ref], vectors=b"") for ref in refs if ref in held]
    last.notes_revision = town.notes.revision + 1 if refs else 0


def undo(town: TownRecord, last: LastImport, as_imported: set[str]) -> None:
    """Set the record's `filing`. `as_imported` are the refs that nobody has edited since."""
    held = town.notes.by_ref
    restored: list[Note] = [
        n for n in last.notes_before if n.ref in as_imported or n.ref not in held
    ]
    names = {venue.id: venue.name for venue in town.venues}
    restored = passages.embed(restored, [names.get(note.venue_id or 0, "") for note in restored])
    removed = sorted(as_imported - {note.ref for note in restored})
    updated = sum(note.ref in held for note in restored)
    report = NotesReport(added=len(restored) - updated, updated=updated, removed=len(removed))
    town.filing = Filing(restored, removed, report)
