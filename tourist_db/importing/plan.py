"""One import from files to a town's new record and a report. Nothing is stored here."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cicerone.acts import canonical
from cicerone.errors import Invalid, TooLarge
from cicerone.wire.towns import FileReport, ImportOptions, ImportReport, SkippedRow
from tourist_db import hours
from tourist_db.importing import cells, files, meaning, merging
from tourist_db.importing.columns import Choices
from tourist_db.importing.documents import OntologyFile
from tourist_db.importing.meaning import Batch
from tourist_db.importing.table import MAX_ROWS, Table
from tourist_db.record import Customs, TownRecord
from tourist_db.summary import caveats, describe
from tourist_db.vocabulary import key, vocabulary

SHOWN_SKIPS = 1000


def plan(
    town: TownRecord, uploads: Iterable[tuple[str, bytes]], options: ImportOptions
) -> ImportReport:
    """Change the record as the files, each a name and its bytes, say."""
    tables: list[tuple[str, list[Table]]] = []
    default_type = options.type
    for name, data in uploads:
        with _naming(name):
            contents = files.read(name, data, options.map, options.encoding)
        if contents.ontology:
            _add_values(town.customs, contents.ontology)
            default_type = default_type or contents.ontology.type
        else:
            tables.append((name, contents.tables))
        if contents.customs:
            town.customs.absorb(contents.customs)
    _check_mapping(options, [table for _, found in tables for table in found])
    default_type = cells.text(default_type) or None
    notes: list[str] = []
    batches = [
        batch
        for name, found in tables
        for batch in _understand(name, found, options, default_type, notes)
    ]
    if not batches and (options.replace or not town.venues):
        raise Invalid(
            "That is an ontology, with no venues. Import it together with a file of venues."
        )
    changes = merging.merge(town, batches, options.replace)
    if len(town.venues) > MAX_ROWS:
        raise TooLarge(f"A town may have {MAX_ROWS:,} venues at most. Split it into several.")
    if options.timezone:
        town.customs.timezone = hours.check_timezone(options.timezone)
    town.customs.timezone = town.customs.timezone or hours.find_timezone(town.venues)
    result = town.build()
    return ImportReport(
        town=describe(result),
        dry_run=options.dry_run,
        added=changes.added,
        updated=changes.updated,
        unchanged=changes.unchanged,
        removed=changes.removed,
        files=[_report(batch) for batch in batches],
        notes=notes + caveats(result),
    )


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except (Invalid, TooLarge) as error:
        raise type(error)(f"{name}: {error}") from None


def _understand(
    name: str, tables: list[Table], options: ImportOptions, kind: str | None, notes: list[str]
) -> list[Batch]:
    """A workbook or a database may have other tables beside its venues."""
    batches, nameless = [], []
    mapping = {key(column): slot for column, slot in options.map.items()}
    choices = Choices(mapping, guess_names=len(tables) == 1)
    for table in tables:
        try:
            with _naming(table.name):
                batches.append(meaning.understand(table, name, choices, kind))
        except meaning.Nameless as error:
            if table.columns:
                nameless.append(error)
                notes.append(f"{table.name} has no column of names and was left out.")
    if not any(batch.venues for batch in batches):
        if nameless:
            raise nameless[0]
        why = " None of its rows has a name." if any(b.table.rows for b in batches) else ""
        raise Invalid(f"{name}: it holds no venues.{why}")
    return batches


def _check_mapping(options: ImportOptions, tables: list[Table]) -> None:
    columns = {key(column): column for t in tables for column in (*t.columns, *t.parents.values())}
    for column in options.map:
        if key(column) not in columns:
            shown = ", ".join(list(columns.values())[: meaning.SHOWN_COLUMNS])
            raise Invalid(f"--map names the column {column!r}, but the columns are: {shown}.")


def _add_values(customs: Customs, ontology: OntologyFile) -> None:
    for column, values in ontology.informable.items():
        slot = vocabulary().slot(column)
        if slot != "name":
            facts = cells.column(slot, dict(enumerate(values))).values()
            found = [v for fact in facts for v in ([fact] if isinstance(fact, str) else fact)]
            customs.absorb(Customs(extra_values={slot: [canonical(value) for value in found]}))


def _report(batch: Batch) -> FileReport:
    table = batch.table
    slots = {column.name: column.slot for column in batch.columns if column.public}
    skipped = sorted(table.skipped.items())
    return FileReport(
        name=table.name,
        unit=table.unit,
        venues=len(batch.venues),
        columns={column: slots[column] for column in table.columns if column in slots},
        left_out=[column for column in table.columns if column not in slots],
        skipped_count=len(skipped),
        skipped=[SkippedRow(row=row, reason=reason) for row, reason in skipped[:SHOWN_SKIPS]],
        notes=table.notes,
    )
