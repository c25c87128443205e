"""The small fitted network that turns a passage's features into the chance that it answers."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec
import numpy as np

from cicerone.arrays import Floats

SCORERS_FILE = "data/note_scorers.json"


@dataclass(slots=True, frozen=True)
class Scorer:
    hidden: Floats
    """A row for each feature, and a last row of biases."""
    output: Floats
    """A weight for each hidden unit, and then a bias."""

    def units(self, features: Floats) -> Floats:
        units: Floats = np.tanh(features @ self.hidden[:-1] + self.hidden[-1])
        return units

    def odds(self, features: Floats) -> Floats:
        """For each row of features, the log odds of quoting that passage rather than none."""
        odds: Floats = self.units(features) @ self.output[:-1] + self.output[-1]
        return odds


@cache
def scorer(name: Literal["answers", "remarks"]) -> Scorer:
    """As `python -m app.fitting.notes` fitted it."""
    fitted = msgspec.json.decode(files("tourist_db").joinpath(SCORERS_FILE).read_bytes())[name]
    return Scorer(np.array(fitted["hidden"]), np.array(fitted["output"]))
