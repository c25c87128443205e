"""`python -m app.fitting.notes DATA OUTPUT`: fit `tourist_db/data/note_scorers.json` anew.

DATA is the folder of public data, with `notes/` and `questions/`.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize

from app.fitting.notes.examples import Example, faq_examples, review_examples
from cicerone.arrays import Floats
from cicerone.runtime.process import use_one_numeric_thread
from tourist_db.notes.scorer import Scorer

UNITS = 8
DECAY = 3e-4
STEPS = 200


def fit(examples: Iterable[Example]) -> Scorer:
    """Maximise the chance of a right choice, in a softmax over the candidates and quoting none."""
    kept = [example for example in examples if len(example.right)]
    features = np.vstack([example.features for example in kept]).astype(np.float32)
    right = np.concatenate([example.right for example in kept])
    owner = np.repeat(np.arange(len(kept)), [len(example.right) for example in kept])
    none_right = np.bincount(owner, right) == 0
    size = (features.shape[1] + 1) * UNITS

    def scorer_of(weights: Floats) -> Scorer:
        return Scorer(weights[:size].reshape(-1, UNITS), weights[size:])

    def loss(weights: Floats) -> tuple[float, Floats]:
        scorer = scorer_of(weights.astype(np.float32))
        units = scorer.units(features)
        odds = np.exp(units @ scorer.output[:-1] + scorer.output[-1], dtype=float)
        every, good = 1 + np.bincount(owner, odds), none_right + np.bincount(owner, odds * right)
        slope = ((odds / every[owner] - odds * right / good[owner]) / len(kept)).astype(np.float32)
        back = slope[:, None] * scorer.output[:-1] * (1 - units**2)
        gradient = [(features.T @ back).ravel(), back.sum(axis=0), slope @ units, [slope.sum()]]
        value = np.log(every / good).mean() + DECAY * weights @ weights / 2
        return value, np.concatenate(gradient) + DECAY * weights

    start = np.random.default_rng(0).normal(0, 0.3, size + UNITS + 1)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    print(f"{len(kept):,} examples, loss {found.fun:.3f}")
    return scorer_of(found.x)


def main(data: Path, output: Path) -> None:
    use_one_numeric_thread()
    scorers = {
        "answers": fit(faq_examples(data, Random(0))),
        "remarks": fit(review_examples(data, Random(0))),
    }
    weights = {
        name: {"hidden": scorer.hidden.round(4).tolist(), "output": scorer.output.round(4).tolist()}
        for name, scorer in scorers.items()
    }
    output.write_text(json.dumps(weights) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
