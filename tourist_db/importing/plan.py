"""One import from files to a town's new record and a report. Nothing is stored here."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from cicerone.acts import canonical
from cicerone.errors import Conflict, Invalid
from cicerone.wire.imports import LEFT_OUT, PUBLISHED, UNDECIDED
from cicerone.wire.towns import ImportOptions, ImportReport
from tourist_db import exporting, hours
from tourist_db.events.reading.sheets import holds_events
from tourist_db.importing import cells, columns, edits, meaning, merging, reporting, sheets
from tourist_db.importing.columns import Choices
from tourist_db.importing.readers import files
from tourist_db.importing.readers.documents import OntologyFile
from tourist_db.importing.table import Table
from tourist_db.importing.withdrawing import Withdrawal
from tourist_db.notes import importing as notes
from tourist_db.notes.sheets import TELLING_HEADINGS
from tourist_db.record import Customs, TownRecord
from tourist_db.vocabulary import key, own_slot, vocabulary

SHOWN_CONFLICTS = 1000


def check_revision(town: TownRecord, expected: int | None) -> None:
    if expected not in (None, town.revision):
        raise Conflict(
            f"{town.name} has changed since the preview, so nothing was done. Preview it again."
        )


def plan(
    town: TownRecord, uploads: Iterable[tuple[str, bytes]], options: ImportOptions
) -> ImportReport:
    """Change the record as the files, each a name and its bytes, say."""
    check_revision(town, options.if_revision)
    customs, before = town.customs, town.venues
    mapping = _with_choices(customs.mapping, options.map)
    customs.sheets = _with_choices(customs.sheets, options.sheets)
    named = [column for column, slot in mapping.items() if slot not in (LEFT_OUT, PUBLISHED)]
    given = files.read_all(uploads, [*named, *TELLING_HEADINGS], options.encoding)
    of_notes = notes.take_out(given.files, _by_key(customs.sheets))
    for table in (file.tables[0] for file in given.files if len(file.tables) == 1):
        if not (options.type or named) and holds_events(table):
            raise Invalid(
                f"{table.name} lists events, which as venues would be offered after they end. Use "
                "`cicerone events import`, or give --type if they are venues after all."
            )
    choices = Choices(_by_key(mapping), reporting.slots_of(before))
    _check_choices(
        options, [t for file in given.files for t in file.tables], customs, choices.shown
    )
    customs.mapping = mapping
    default_type, venue_options = options.type, options
    for file in given.files:
        if file.ontology:
            _add_values(customs, file.ontology)
            default_type = default_type or file.ontology.type
    readings = [
        sheets.understand(
            file.name,
            file.tables,
            _for_an_export(choices, options) if file.is_export() else choices,
            _by_key(customs.sheets),
            cells.text(default_type) or None,
        )
        for file in given.files
        if not file.ontology
    ]
    if of_notes and not readings:
        if not before:
            raise Invalid(
                f"Those are notes, and {town.name} has no venues. Import its venues first."
            )
        venue_options = options.model_copy(update={"replace": False, "overwrite_edits": False})
    elif not readings and (options.replace or not before):
        raise Invalid(
            "That is an ontology, with no venues. Import it together with a file of venues."
        )
    outcome = _update(town, readings, venue_options)
    for file in given.files:
        if file.customs:
            customs.absorb(file.customs)
    exporting.check_size(town)
    if options.timezone:
        customs.timezone = hours.check_timezone(options.timezone)
    customs.timezone = customs.timezone or hours.find_timezone(town.venues)
    report = reporting.report(town, before, outcome.listed, options.dry_run)
    report.files = [reporting.of_file(batch) for r in readings for batch in r.batches]
    if of_notes:
        report.files += notes.plan(town, of_notes, options.replace)
        report.note_changes = changes = town.filing.report
        report.town.note_count += changes.added - changes.removed
    report.sheets = [sheet for reading in readings for sheet in reading.sheets]
    report.conflict_count = len(outcome.conflicts)
    report.conflicts = sorted(outcome.conflicts, key=lambda c: c.kept == "edit")[:SHOWN_CONFLICTS]
    report.notes[:0] = [*given.notes, *(note for reading in readings for note in reading.notes)]
    return report


def _update(
    town: TownRecord, readings: list[sheets.Reading], options: ImportOptions
) -> merging.Merged:
    """Files change the venues as files have made them, and then the edits are laid over those."""
    batches = [batch for reading in readings for batch in reading.batches]
    withdrawal = Withdrawal(town.customs.filled)
    present = {key(column.name) for batch in batches for column in batch.columns}
    for column, choice in _with_choices({}, options.map).items():
        if key(column) in present:
            withdrawal.forget_column(column)
        elif choice == LEFT_OUT:
            withdrawal.forget_slot(column)
    for table in (table for reading in readings for table in reading.private):
        private = [c for c in columns.unasked(table) if not c.public]
        withdrawal.forget_sheet(table.sheet or "", private)
    for batch in batches:
        withdrawal.learn(batch)
    merged = merging.merge(town, edits.as_filed(town), batches, options.replace)
    for batch, ids in zip(batches, merged.ids, strict=True):
        withdrawal.apply_to_rows(merged.venues, batch, ids)
    withdrawal.apply(merged.venues)
    if options.overwrite_edits:
        overwritten = town.edits.keys() if options.replace else merged.listed
        town.edits = {n: edit for n, edit in town.edits.items() if n not in overwritten}
    result = edits.reconcile(town, merged.venues, merged.listed)
    town.venues = [venue for _, venue in sorted(result.venues.items()) if "name" in venue.facts]
    town.edits = result.edits
    merged.conflicts += result.conflicts
    return merged


def _by_key(choices: Mapping[str, str]) -> dict[str, str]:
    return {key(name): choice for name, choice in choices.items()}


def _with_choices(remembered: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    anew = _by_key(given)
    kept = {name: choice for name, choice in remembered.items() if key(name) not in anew}
    plain = {"private": LEFT_OUT, "public": PUBLISHED}
    chosen = {name: plain.get(choice.lower(), choice) for name, choice in given.items()}
    return kept | {name: choice for name, choice in chosen.items() if choice != UNDECIDED}


def _for_an_export(choices: Choices, options: ImportOptions) -> Choices:
    """Its headings are slots, not a publisher's columns. But an old one holds withdrawn slots."""
    given, shown = _by_key(options.map), set(map(key, choices.shown))
    mapping = {
        column: choice
        for column, choice in choices.mapping.items()
        if column in given or (choice == LEFT_OUT and column not in shown)
    }
    return replace(choices, mapping=mapping)


def _check_choices(
    options: ImportOptions, tables: list[Table], customs: Customs, shown: Collection[str]
) -> None:
    """A choice may also name a column that only earlier files had, to withdraw or forget it."""
    found = {key(column): column for t in tables for column in (*t.columns, *t.parents.values())}
    known = found.keys() | customs.filled.keys() | _by_key(customs.mapping).keys()
    for column in options.map:
        if key(column) not in known and own_slot(column) not in shown:
            names = ", ".join(list(found.values())[: meaning.SHOWN_COLUMNS])
            raise Invalid(f"--map names the column {column!r}, but the columns are: {names}.")
    present = {key(table.sheet): table.sheet for table in tables if table.sheet}
    for sheet, choice in _with_choices({}, options.sheets).items():
        if choice not in (LEFT_OUT, PUBLISHED):
            raise Invalid(f"--sheet takes NAME={LEFT_OUT}, NAME={PUBLISHED} or NAME={UNDECIDED}.")
        if key(sheet) not in present:
            names = ", ".join(present.values()) or "none"
            raise Invalid(f"--sheet names {sheet!r}, but the sheets are: {names}.")


def _add_values(customs: Customs, ontology: OntologyFile) -> None:
    for column, values in ontology.informable.items():
        slot = vocabulary().slot(column)
        if slot != "name":
            facts = cells.column(slot, dict(enumerate(values))).values()
            found = [value for fact in facts for value in cells.listed(fact)]
            customs.absorb(Customs(extra_values={slot: [canonical(value) for value in found]}))
