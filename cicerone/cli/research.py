"""Commands for recorded dialogues."""

import typer

commands = typer.Typer()
