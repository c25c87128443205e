"""The command line. Commands import what they need when they run, so that help is quick."""

import sys

import typer

from cicerone.cli import (
    chat,
    events,
    feeds,
    jobs,
    language,
    notes,
    policies,
    processes,
    research,
    towns,
)
from cicerone.errors import CiceroneError

cli = typer.Typer(
    help="A tourist guide that people talk to. Commands reach the server at CICERONE_URL.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (processes, chat, towns, feeds, notes, jobs, language, research):
    cli.add_typer(module.commands)
cli.add_typer(events.commands, name="events")
cli.add_typer(policies.commands, name="policies")


def main() -> None:
    try:
        cli(prog_name="cicerone")
    except (CiceroneError, OSError) as error:
        sys.exit(f"Error: {error}")
