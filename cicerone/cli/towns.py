"""Commands for towns."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cicerone.cli.common import connect, print_table
from cicerone.errors import Invalid

if TYPE_CHECKING:
    from cicerone.wire.towns import FileReport, ImportReport, TownDetails

SHOWN = 20

commands = typer.Typer()
towns = typer.Typer(help="List, show and delete towns.")
commands.add_typer(towns, name="towns")


@commands.command("import")
def import_town(
    town: Annotated[str, typer.Option(help="The town to make or update.")],
    files: Annotated[list[Path] | None, typer.Argument(exists=True, dir_okay=False)] = None,
    type: Annotated[str | None, typer.Option(help="The type of venues that have none.")] = None,
    ontology: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Values to ask for that no venue has."),
    ] = None,
    map: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=SLOT", help="What a column means; COLUMN=- leaves it out."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete the venues that are not in the files.")
    ] = False,
    timezone: Annotated[str | None, typer.Option(help="Found from positions if left out.")] = None,
    encoding: Annotated[str | None, typer.Option(help="If not Unicode or Latin-1.")] = None,
    osm: Annotated[
        str | None, typer.Option(metavar="PLACE", help="Fetch this town from OpenStreetMap.")
    ] = None,
) -> None:
    """Make or update a town from CSV, TSV, xlsx, JSON, JSON Lines, GeoJSON, Overpass or SQLite."""
    pairs = [pair.rpartition("=") for pair in map or ()]
    if not all(column and slot for column, _, slot in pairs):
        raise Invalid("--map takes COLUMN=SLOT, as in --map Betrieb=name.")
    report = connect().towns.import_files(
        town,
        files or (),
        type=type,
        ontology=ontology,
        map={column: slot for column, _, slot in pairs},
        dry_run=dry_run,
        replace=replace,
        timezone=timezone,
        encoding=encoding,
        osm=osm,
    )
    _print_report(report)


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
    """Delete a town's venues and synonyms."""
    client = connect()
    found = client.towns.get(town)
    if yes or typer.confirm(f"Delete {found.name} and its {_venues(found.venues)}?", abort=True):
        client.towns.delete(town)


def _some(items: list[str], most: int = SHOWN) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def _say(line: str) -> None:
    """A file's own text must not steer the terminal."""
    print("".join(character if character.isprintable() else " " for character in line))


def _print_report(report: "ImportReport") -> None:
    for file in report.files:
        _print_file(file)
    print()
    _print_town(report.town)
    print()
    for note in report.notes:
        _say(note)
    counts = (
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{report.removed:,} removed"
    )
    print(
        f"Dry run, so nothing has changed. It would be: {counts}."
        if report.dry_run
        else f"{counts}."
    )


def _venues(count: int) -> str:
    return f"{count:,} venue{'s' * (count != 1)}"


def _print_file(file: "FileReport") -> None:
    _say(f"{file.name}: {_venues(file.venues)}, {file.skipped_count:,} skipped")
    if renamed := [f"{c} -> {slot}" for c, slot in file.columns.items() if c.lower() != slot]:
        _say(f"  read as: {', '.join(renamed)}")
    if file.left_out:
        _say(f"  left out (--map takes one in): {_some(file.left_out, 8)}")
    rows = defaultdict(list)
    for skipped in file.skipped:
        rows[skipped.reason].append(str(skipped.row))
    for reason, numbers in rows.items():
        _say(f"  skipped {file.unit}{'s' * (len(numbers) > 1)} {_some(numbers, 100)}: {reason}")
    for note in file.notes:
        _say(f"  {note}")


def _print_town(town: "TownDetails") -> None:
    types = [f"{count:,} {kind}" for kind, count in town.types.items()]
    _say(f"{town.name} has {_venues(town.venues)}: {_some(types)}")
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
        _say(f"Data: {town.credit}")
