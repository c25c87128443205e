"""Commands for towns."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cicerone.cli.common import connect, print_table, printable
from cicerone.errors import Invalid

if TYPE_CHECKING:
    from cicerone.wire.notes import NotesReport
    from cicerone.wire.towns import FileReport, ImportReport, TownDetails

SHOWN = 20
MAP_USAGE = "--map takes COLUMN=SLOT, as in --map Betrieb=name."
SHEET_USAGE = "--sheet takes NAME=- or NAME=+, as in --sheet Owners=-."

commands = typer.Typer()
towns = typer.Typer(help="List, show and delete towns.")
commands.add_typer(towns, name="towns")


@commands.command("import")
def import_town(
    town: Annotated[str, typer.Option(help="The town to make or update.")],
    files: Annotated[list[Path] | None, typer.Argument(exists=True)] = None,
    type: Annotated[str | None, typer.Option(help="The type of venues that have none.")] = None,
    ontology: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Values to ask for that no venue has."),
    ] = None,
    map: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=SLOT", help="Or - for private, + for public, ? to forget."),
    ] = None,
    sheet: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=-", help="- leaves a sheet out, + takes it in, ? forgets."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete the venues, or notes, not in the files.")
    ] = False,
    overwrite_edits: Annotated[
        bool, typer.Option("--overwrite-edits", help="Let the files win over edits by hand.")
    ] = False,
    if_revision: Annotated[
        int | None, typer.Option(help="Only if the town is as a dry run saw it.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last import.")] = False,
    timezone: Annotated[str | None, typer.Option(help="Found from positions if left out.")] = None,
    encoding: Annotated[str | None, typer.Option(help="If not Unicode or Latin-1.")] = None,
    osm: Annotated[
        str | None, typer.Option(metavar="PLACE", help="Fetch this town from OpenStreetMap.")
    ] = None,
) -> None:
    """Make or update a town from tables, JSON, maps, SQLite or Markdown: venues and notes."""
    if undo:
        if files or osm or ontology or map or sheet or replace:
            raise Invalid("--undo takes no files or choices: only --town, and perhaps --dry-run.")
        print_report(connect().towns.undo_import(town, dry_run=dry_run, if_revision=if_revision))
        return
    report = connect().towns.import_files(
        town,
        files or (),
        type=type,
        ontology=ontology,
        map=pairs(map, MAP_USAGE),
        sheets=pairs(sheet, SHEET_USAGE),
        overwrite_edits=overwrite_edits,
        if_revision=if_revision,
        dry_run=dry_run,
        replace=replace,
        timezone=timezone,
        encoding=encoding,
        osm=osm,
    )
    print_report(report)
    if dry_run:
        print(f"To do just this, give --if-revision {report.revision} in place of --dry-run.")


def pairs(given: list[str] | None, usage: str) -> dict[str, str]:
    parts = [pair.rpartition("=") for pair in given or ()]
    if not all(name and choice for name, _, choice in parts):
        raise Invalid(usage)
    return {name: choice for name, _, choice in parts}


@commands.command()
def export(
    town: Annotated[str, typer.Option()],
    file: Annotated[Path | None, typer.Argument(help="Standard output if left out.")] = None,
    format: Annotated[str | None, typer.Option(help="csv or geojson; else by the name.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
) -> None:
    """Write a town as CSV or GeoJSON that imports back the same."""
    format = (format or (file and file.suffix[1:]) or "csv").lower()
    if format not in ("csv", "geojson", "json"):
        raise Invalid(f"A town can't be exported as {format}. Use .csv or .geojson.")
    if file and file.exists() and not force:
        raise Invalid(f"{file} exists. Choose another name, or overwrite it with --force.")
    data = connect().towns.export(town, "csv" if format == "csv" else "geojson")
    if file:
        file.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


@towns.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_towns()


@towns.command("list")
def list_towns() -> None:
    """The towns and their sizes."""
    rows = [
        (town.name + " (default)" * town.default, town.venues, _some(list(town.types), 6))
        for town in connect().towns.all()
    ]
    print_table(("town", "venues", "types"), rows)


@towns.command()
def show(town: str) -> None:
    """A town's types and slots."""
    _print_town(connect().towns.get(town))


@towns.command()
def delete(
    town: str, yes: Annotated[bool, typer.Option("--yes", help="Don't ask.")] = False
) -> None:
    """Delete a town's venues, notes and synonyms."""
    client = connect()
    found = client.towns.get(town)
    if yes or typer.confirm(f"Delete {found.name} and its {_venues(found.venues)}?", abort=True):
        client.towns.delete(town)


def _some(items: list[str], most: int = SHOWN) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def say(line: str) -> None:
    print(printable(line))


def print_report(report: "ImportReport") -> None:
    for file in report.files:
        _print_file(file)
    if report.files and all(file.note_count for file in report.files):
        _print_counts(report, _counts(report.note_changes or report))
        return
    print()
    _print_town(report.town)
    print()
    for note in report.notes:
        say(note)
    for conflict in report.conflicts[:SHOWN]:
        say(f"Conflict: {conflict.message}")
    if report.conflict_count > SHOWN:
        print(f"There are {report.conflict_count - SHOWN:,} more conflicts.")
    _print_changes(report)
    say(f"Visitors can read: {', '.join(report.town.slots)}.")
    if report.withdrawn:
        say(f"Withdrawn: {', '.join(report.withdrawn)}.")
    if report.note_changes:
        print(f"Notes: {_counts(report.note_changes)}.")
    _print_counts(report, _counts(report))


def _counts(report: "ImportReport | NotesReport") -> str:
    return (
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.removed:,} removed"
    )


def _print_counts(report: "ImportReport", counts: str) -> None:
    print(
        f"Dry run, so nothing has changed. It would be: {counts}."
        if report.dry_run
        else f"{counts}."
    )


def _print_changes(report: "ImportReport") -> None:
    if report.added == report.town.venues and not report.removed:
        return  # a new town
    for kind in ("added", "updated", "removed"):
        names = [
            change.name + f" ({', '.join(fact.slot for fact in change.facts)})" * bool(change.facts)
            for change in report.changes
            if change.change == kind
        ][:SHOWN]
        if more := getattr(report, kind) - len(names):
            names[-1] += f" and {more:,} more"
        if names:
            say(f"{kind.capitalize()}: {', '.join(names)}.")


def _venues(count: int) -> str:
    return f"{count:,} venue{'s' * (count != 1)}"


def _print_file(file: "FileReport") -> None:
    notes = f"{file.note_count:,} note{'s' * (file.note_count != 1)}"
    held = notes if file.note_count else _venues(file.venues)
    say(f"{file.name}: {held}, {file.skipped_count:,} skipped")
    if file.note_count and file.left_out:
        say(f"  left out: {_some(file.left_out, 8)}")
    if renamed := [f"{c} -> {slot}" for c, slot in file.columns.items() if c.lower() != slot]:
        say(f"  read as: {', '.join(renamed)}")
    private = defaultdict(list)
    for column in file.details:
        if column.question:
            say(f"  {column.question}")
        elif not column.public and column.filled:
            private[column.reason].append(column.name)
    for reason, names in private.items():
        say(f"  private, {reason}: {_some(names, 8)}")
    if private:
        print('  --map "COLUMN=+" publishes one.')
    rows = defaultdict(list)
    for skipped in file.skipped:
        rows[skipped.reason].append(str(skipped.row))
    for reason, numbers in rows.items():
        say(f"  skipped {file.unit}{'s' * (len(numbers) > 1)} {_some(numbers, 100)}: {reason}")
    for note in file.notes:
        say(f"  {note}")


def _print_town(town: "TownDetails") -> None:
    types = [f"{count:,} {kind}" for kind, count in town.types.items()]
    say(f"{town.name} has {_venues(town.venues)}: {_some(types)}")
    rows = [
        (
            name,
            f"{slot.venues:,}",
            "search, ask" if slot.asked else "search" if slot.searchable else "tell",
            ", ".join(slot.examples)
            + f", ... ({slot.values})" * (slot.values > len(slot.examples)),
        )
        for name, slot in town.slots.items()
    ]
    print_table(("slot", "venues", "use", "values"), rows)
    zone = f" The time zone is {town.timezone}." if town.timezone else ""
    print(f"Venues with a position: {town.located:,}.{zone}")
    if town.credit:
        say(f"Data: {town.credit}")
