"""Commands for recorded dialogues: `score`, `simulate`, `fit-visitors` and `fit-tracker`."""

from pathlib import Path
from typing import Annotated

import typer

from cicerone.cli.common import Town, connect, delegate, print_table, read_visitors
from cicerone.errors import Invalid

commands = typer.Typer()

Corpus = Annotated[Path, typer.Argument(help="JSON Lines, a dialogue a line; it may be gzipped.")]
INPUTS = ("text", "asr", "slu")
DIALOGUES_PER_REQUEST = 500


@commands.command()
def score(
    corpus: Corpus,
    town: Town = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option("--from", help="text, asr or slu. [default: each that the corpus has]"),
    ] = None,
) -> None:
    """Track a labelled corpus with the live code, and score the beliefs."""
    from cicerone import corpus as corpora
    from cicerone.wire.dialogues import RecordedTurn

    client, dialogues = connect(), corpora.read_corpus(corpus)
    held = [n for n in INPUTS if any(getattr(t, n) for d in dialogues for t in d.turns)]
    if missing := set(inputs or ()) - set(held):
        raise Invalid(f"{corpus} has no {', '.join(sorted(missing))}. It has: {', '.join(held)}.")
    rows = []
    for name in inputs or held:
        recorded = [
            [RecordedTurn(system=turn.system, **{name: getattr(turn, name)}) for turn in d.turns]
            for d in dialogues
        ]
        beliefs = [
            tracked
            for start in range(0, len(recorded), DIALOGUES_PER_REQUEST)
            for tracked in client.dialogues.track(recorded[start:][:DIALOGUES_PER_REQUEST], town)
        ]
        result = corpora.score(dialogues, beliefs)
        figures = (result.joint_goal, result.requests, result.calibration_error)
        rows.append((name, result.turns, *(f"{figure:.3f}" for figure in figures)))
    print_table(("from", "turns", "joint goal", "requests", "calibration error"), rows)


@commands.command()
def simulate(
    output: Annotated[Path, typer.Argument(help="A new JSON Lines file.")],
    town: Town = None,
    policy: str = "default",
    dialogues: int = 1000,
    visitors: Annotated[str, typer.Option(help="A preset or a .json file.")] = "standard",
    error_rate: float | None = None,
    form: Annotated[str | None, typer.Option(help="slu, top, text or asr.")] = None,
    exploration: Annotated[float, typer.Option(min=0, max=1)] = 0.0,
    seed: int = 0,
) -> None:
    """Write simulated dialogues as a labelled corpus."""
    job: dict[str, object] = {"town": town, "policy": policy, "dialogues": dialogues, "seed": seed}
    job |= {"visitors": read_visitors(visitors), "error_rate": error_rate, "form": form}
    delegate("simulator.commands", "simulate", output=output, job=job, exploration=exploration)


@commands.command()
def fit_visitors(
    output: Annotated[Path, typer.Argument(help="A new .json file, for --visitors.")],
    corpus: Annotated[Path | None, typer.Option(help="The server's own log if left out.")] = None,
    town: Town = None,
    check: Annotated[
        Path | None, typer.Option(help="A corpus to show beside the fitted simulation.")
    ] = None,
) -> None:
    """Fit the simulated user and the error channel to recorded dialogues."""
    delegate(
        "simulator.commands", "fit-visitors", corpus=corpus, town=town, output=output, check=check
    )


@commands.command()
def fit_tracker(
    corpora: Annotated[list[Path], typer.Argument(help="Corpora with `slu` and labels.")],
    town: Town = None,
    sweeps: Annotated[int, typer.Option(min=1, help="Passes over the weights.")] = 2,
    output: Annotated[
        Path | None, typer.Option(help="A new .json file. Printed if left out.")
    ] = None,
) -> None:
    """Fit the tracker's weights for `slu` input, for CICERONE_TRACKER_WEIGHTS."""
    delegate(
        "app.fitting.commands",
        "fit-tracker",
        corpora=corpora,
        town=town,
        sweeps=sweeps,
        output=output,
    )
