"""Commands for notes, and for the office's details."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from cicerone.cli.common import connect, print_table, printable
from cicerone.errors import Invalid

SHOWN_CHARACTERS = 70

Town = Annotated[str, typer.Option(help="The town whose they are.")]

commands = typer.Typer()
notes = typer.Typer(help="List, export and delete FAQs, reviews and notices.", no_args_is_help=True)
commands.add_typer(notes, name="notes")


@notes.command("list")
def list_notes(
    town: Town,
    kind: Annotated[Literal["faq", "review", "notice"] | None, typer.Option()] = None,
    venue: Annotated[str | None, typer.Option(help="Its name.")] = None,
    search: Annotated[str | None, typer.Option(help="A part of the words.")] = None,
    limit: int = 100,
) -> None:
    """The notes, by their refs. `cicerone import` adds and changes them."""
    page = connect().notes.search(town, kind=kind, venue=venue, q=search, limit=limit)
    rows = [
        (
            note.ref or "",
            note.kind,
            note.venue or "",
            (note.question or note.text)[:SHOWN_CHARACTERS],
        )
        for note in page.items
    ]
    print_table(("ref", "kind", "venue", "about"), [[*map(printable, row)] for row in rows])
    if page.total > len(rows):
        print(f"{len(rows):,} of {page.total:,}. --limit shows more.")


@notes.command()
def export(
    town: Town,
    file: Annotated[Path | None, typer.Argument(help="Standard output if left out.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
) -> None:
    """Write the notes as CSV that imports back the same."""
    if file and file.exists() and not force:
        raise Invalid(f"{file} exists. Choose another name, or overwrite it with --force.")
    data = connect().notes.export(town)
    if file:
        file.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)


@notes.command()
def delete(refs: list[str], town: Town) -> None:
    """Delete notes by their refs."""
    client = connect()
    for ref in refs:
        client.notes.get(town, ref)  # so that a mistyped ref deletes none
    for ref in dict.fromkeys(refs):
        client.notes.delete(town, ref)


@commands.command()
def office(
    town: Town,
    name: str | None = None,
    phone: str | None = None,
    email: str | None = None,
    address: str | None = None,
    hours: Annotated[str | None, typer.Option(help="Such as Mo-Sa 09:00-17:00.")] = None,
    emergency: Annotated[str | None, typer.Option(help="If not the country's usual one.")] = None,
) -> None:
    """Show or change how visitors reach a person. An empty value takes a detail away."""
    given = {"name": name, "phone": phone, "email": email, "address": address}
    given |= {"hours": hours, "emergency": emergency}
    changes = {field: value for field, value in given.items() if value is not None}
    towns = connect().towns
    details = towns.change_office(town, changes) if changes else towns.get(town).office
    print_table(("detail", "value"), [(field, printable(value or "")) for field, value in details])
