"""The learners, by the names that jobs use."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from cicerone.errors import Invalid
from cicerone.wire.validation import explain
from simulator.learners.base import Learner
from simulator.learners.grid_mc import GridMC
from simulator.learners.least_squares import LSFQ, LSPI, SparseLSFQ, SparseLSPI
from simulator.learners.neural_fq import NeuralFQ

LEARNERS: dict[str, type[Learner]] = {
    "neural-fq": NeuralFQ,
    "lsfq": LSFQ,
    "lspi": LSPI,
    "sparse-lsfq": SparseLSFQ,
    "sparse-lspi": SparseLSPI,
    "grid-mc": GridMC,
}

# A learner's own defaults are its paper's. These adapt them to each task.
_PAPER_CORPUS = {"corpus_policy": "fill-and-close", "exploration": 0.9}
_GRID = {"grid": ("doubted_value", "venue_fits", "confidence")}
_SPARSE = {"sigma": 2.0, "nu": 0.3, "ridge": 0.3}
_GRID_POINTS = (
    "top_goal", "open_questions", "no_match", "matches", "venue_fits", "heard_constraint",
    "heard_question", "heard_alternative", "heard_bye",
)  # fmt: skip
TASK_SETTINGS: dict[tuple[str, str], dict[str, Any]] = {
    ("tourist", "lsfq"): _GRID,
    ("tourist", "lspi"): _GRID | {"iterations": 10},
    ("tourist", "sparse-lsfq"): _SPARSE,
    ("tourist", "sparse-lspi"): _SPARSE | {"iterations": 10},
    ("tourist", "grid-mc"): {"features": _GRID_POINTS, "radius": 0.6},
    ("form", "lsfq"): _PAPER_CORPUS,
    ("form", "lspi"): _PAPER_CORPUS,
    ("form", "sparse-lsfq"): _PAPER_CORPUS,
    ("form", "sparse-lspi"): _PAPER_CORPUS,
    ("form", "grid-mc"): {"gamma": 0.95},
    ("form", "neural-fq"): {"gamma": 0.95, "value_scale": 100},
}


def make_learner(algorithm: str, space: str, changes: Mapping[str, Any]) -> Learner:
    kind = LEARNERS[algorithm]
    try:
        return kind.model_validate({**TASK_SETTINGS.get((space, algorithm), {}), **changes})
    except ValidationError as error:
        known = ", ".join(kind.model_fields)
        raise Invalid(f"settings: {explain(error.errors())} {algorithm} takes: {known}.") from error
