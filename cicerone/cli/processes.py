"""`serve`, `worker`, `backup` and `restore`: the commands that run where the data is."""

import os
from pathlib import Path
from typing import Annotated

import typer

from cicerone.cli.common import launch

commands = typer.Typer()

DataDir = Annotated[
    Path | None,
    typer.Option(help="Where the database and the token are kept. [default: cicerone-data]"),
]


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to the network.")] = "127.0.0.1",
    port: int = 8000,
    data_dir: DataDir = None,
    worker: Annotated[bool, typer.Option(help="Run a worker beside the server.")] = True,
) -> None:
    """Run the server, and a worker for training jobs."""
    _use(data_dir)
    launch("app", "--host", host, "--port", str(port), *([] if worker else ["--no-worker"]))


@commands.command()
def worker(data_dir: DataDir = None) -> None:
    """Run a worker on its own."""
    _use(data_dir)
    launch("simulator")


@commands.command()
def backup(file: Path, data_dir: DataDir = None) -> None:
    """Copy a SQLite installation, running or not, into a new file."""
    from cicerone.runtime import backups
    from cicerone.runtime.settings import Settings

    _use(data_dir)
    settings = Settings.read().for_local_server()
    backups.back_up(settings, file)
    print(f"{file} holds a backup of {settings.database.removeprefix('sqlite:///')}.")


@commands.command()
def restore(file: Path, data_dir: DataDir = None) -> None:
    """Make a new SQLite installation from a backup. Nothing is overwritten."""
    from cicerone.runtime import backups
    from cicerone.runtime.settings import Settings

    _use(data_dir)
    settings = Settings.read()
    backups.restore(file, settings)
    print(f"Restored. To serve it: cicerone serve --data-dir {settings.data_dir}")


def _use(data_dir: Path | None) -> None:
    if data_dir is not None:
        os.environ["CICERONE_DATA_DIR"] = str(data_dir)
