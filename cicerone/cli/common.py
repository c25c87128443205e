"""What the commands share."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from cicerone.errors import CiceroneError, Invalid

if TYPE_CHECKING:
    from cicerone.client import Client

Town = Annotated[str | None, typer.Option(help="The server's default town if left out.")]


def connect() -> "Client":
    from cicerone.client import Client

    return Client()


def launch(module: str, *arguments: str) -> NoReturn:
    """Become `python -m module`. `-P` keeps a folder named `app` here from being taken for ours."""
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *arguments])


def delegate(module: str, command: str, **options: object) -> NoReturn:
    """Hand a command to a package that this one may not import."""
    launch(module, command, json.dumps(options, default=str))


def run_launched(handlers: Mapping[str, Callable[..., None]], arguments: Sequence[str]) -> None:
    """The other end of `delegate`."""
    from pydantic import ValidationError

    from cicerone.wire.validation import explain

    try:
        handlers[arguments[0]](**json.loads(arguments[1]))
    except ValidationError as error:
        sys.exit(f"Error: {explain(error.errors())}")
    except (CiceroneError, OSError) as error:
        sys.exit(f"Error: {error}")


def read_visitors(choice: str | None) -> Any:
    """A preset's name as it is, or the settings in a .json file."""
    if choice is None or not choice.lower().endswith(".json"):
        return choice
    try:
        return json.loads(Path(choice).read_bytes())
    except ValueError as error:
        raise Invalid(f"{choice} is not JSON: {error}.") from error


def printable(line: str) -> str:
    """A file's own text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 200).print(table)
