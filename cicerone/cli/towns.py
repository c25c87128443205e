"""Commands for towns."""

import typer

commands = typer.Typer()
