"""`fit-language`."""

from pathlib import Path
from typing import Annotated

import typer

from cicerone.cli.common import delegate

commands = typer.Typer()


@commands.command()
def fit_language(
    corpora: Annotated[
        list[Path], typer.Argument(help="Labelled dialogues as JSON Lines, or MultiWOZ's .zip.")
    ],
    output: Annotated[Path, typer.Option(help="A new .npz file.")],
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start from nothing, not from the shipped model.")
    ] = False,
    calibrate: Annotated[
        Path | None, typer.Option(help="Other labelled calls, to scale the probabilities on.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Fit the model that understands visitors' words. It needs no server."""
    delegate(
        "app.fitting.language", "fit-language",
        corpora=corpora, output=output, fresh=fresh, calibrate=calibrate, seed=seed,
    )  # fmt: skip
