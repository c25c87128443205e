"""What the commands share."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from cicerone.client import Client

Town = Annotated[str | None, typer.Option(help="The server's default town if left out.")]


def connect() -> "Client":
    from cicerone.client import Client

    return Client()


def town_or_default(client: "Client", town: str | None) -> str:
    return town or next((town.name for town in client.towns.all() if town.default), "")


def launch(module: str, *arguments: str) -> NoReturn:
    """Become `python -m module`. `-P` keeps a folder named `app` here from being taken for ours."""
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *arguments])


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 200).print(table)
