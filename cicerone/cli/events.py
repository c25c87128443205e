"""Commands for events."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from cicerone.cli.common import connect, print_table, printable
from cicerone.errors import Invalid

Town = Annotated[str, typer.Option(help="The town whose events they are.")]

commands = typer.Typer(help="Import, list, export and delete events.", no_args_is_help=True)


@commands.command("import")
def import_events(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    town: Town,
    map: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=FIELD", help="What a column means; COLUMN=- leaves it out."),
    ] = None,
    dates: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="The order of such as 03/04/2027.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="If not Unicode or Latin-1.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete the events that are not in the file.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
) -> None:
    """Add or update events from iCalendar, a spreadsheet or schema.org."""
    mapping = dict(pair.rpartition("=")[::2] for pair in map or ())
    report = connect().events.import_file(
        town, file, map=mapping, dates=dates, encoding=encoding, replace=replace, dry_run=dry_run
    )
    for line in (*(f"Skipped row {s.row}: {s.reason}" for s in report.skipped), *report.notes):
        print(printable(line))
    print(
        "Dry run, so nothing has changed. It would be: "
        * report.dry_run
        + f"{report.added:,} added, {report.updated:,} updated, "
        f"{report.unchanged:,} unchanged, {report.removed:,} removed."
    )


@commands.command("list")
def list_events(town: Town, limit: int = 100) -> None:
    """When each event is next on, and what visitors will find it under."""
    page = connect().events.all(town, limit)
    rows = [
        (
            item.next or ("cancelled" if item.event.cancelled else "not on"),
            item.event.title,
            item.event.venue or item.event.place or "",
            ", ".join(item.kinds),
            item.event.ref or "",
        )
        for item in page.items
    ]
    print_table(
        ("next", "title", "where", "kinds", "ref"), [[*map(printable, row)] for row in rows]
    )
    if page.total > len(rows):
        print(f"{len(rows):,} of {page.total:,}. --limit shows more.")


@commands.command()
def export(
    town: Town,
    file: Annotated[Path | None, typer.Argument(help="Standard output if left out.")] = None,
    format: Annotated[str | None, typer.Option(help="csv or ics; else by the name.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
) -> None:
    """Write the events as CSV or iCalendar that imports back the same."""
    format = (format or (file and file.suffix[1:]) or "csv").lower()
    if format not in ("csv", "ics"):
        raise Invalid(f"Events can't be exported as {format}. Use .csv or .ics.")
    if file and file.exists() and not force:
        raise Invalid(f"{file} exists. Choose another name, or overwrite it with --force.")
    data = connect().events.export(town, "csv" if format == "csv" else "ics")
    if file:
        file.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


@commands.command()
def delete(refs: list[str], town: Town) -> None:
    """Delete events by their refs."""
    connect().events.delete(town, *refs)
