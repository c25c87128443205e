"""Fit the tagger on the written sentences and the public data, and write it as an ONNX file."""

import argparse
import random
from functools import partial
from pathlib import Path

from app.fitting.tagger.network import save
from app.fitting.tagger.public import public
from app.fitting.tagger.training import Settings, fit
from app.fitting.tagger.written import written


def main() -> None:
    parser = argparse.ArgumentParser("python -m app.fitting.tagger", description=__doc__)
    parser.add_argument("data", type=Path, help="the public data: dialogues/ and questions/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--epochs", type=int, default=Settings.epochs)
    given = parser.parse_args()
    settings = Settings(epochs=given.epochs)
    samples = public(given.data, random.Random(settings.seed))
    save(*fit(written(), samples, settings, partial(print, flush=True)), given.output)


if __name__ == "__main__":
    main()
