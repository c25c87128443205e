"""`python -m app.fitting.commands`: what `cicerone fit-tracker` runs."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from app.dialogue.belief.weights import load_weights
from app.fitting.tracker import fit_weights
from cicerone.cli.common import run_launched
from cicerone.client import Client
from cicerone.corpus import read_corpus
from cicerone.errors import Invalid
from tourist_db.town import Town


def fit_tracker(corpora: list[str], town: str | None, sweeps: int, output: str | None) -> None:
    if output and Path(output).exists():
        raise Invalid(f"{output} exists already. Name a new file.")
    client = Client()
    snapshot = client.towns.snapshot(town or client.towns.default())
    corpus = [dialogue for path in corpora for dialogue in read_corpus(Path(path))]
    if not any(turn.slu and turn.label for dialogue in corpus for turn in dialogue.turns):
        raise Invalid("No turn has both `slu` and a `label`, so there is nothing to fit to.")
    weights = fit_weights(
        Town.of(snapshot),
        corpus,
        [[turn.slu or [] for turn in dialogue.turns] for dialogue in corpus],
        load_weights(),
        sweeps,
        report=lambda fit: print(f"Joint goal accuracy {fit.accuracy:.3f}", file=sys.stderr),
    )
    text = json.dumps(asdict(weights), indent=2)
    if output:
        Path(output).write_text(text + "\n")
    print(f"To use them, serve with CICERONE_TRACKER_WEIGHTS={output}" if output else text)


if __name__ == "__main__":
    run_launched({"fit-tracker": fit_tracker}, sys.argv[1:])
