"""`serve` and `worker`."""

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


def _use(data_dir: Path | None) -> None:
    if data_dir is not None:
        os.environ["CICERONE_DATA_DIR"] = str(data_dir)
