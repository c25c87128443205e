"""How plausible each thing that a visitor might do is: the tracker's user model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from cicerone.errors import Invalid

SHIPPED = Path(__file__).with_name("weights.json")
"""For acts that come from a client's own parser."""
FACTOR_RANGE, POWER_RANGE = (1e-6, 1e6), (0.01, 20)
"""Within these, no product of weights overflows."""
POWERS = ("sharpness", "unlisted", "popularity", "temper")


@dataclass(frozen=True, slots=True)
class TrackerWeights:
    """Each is a factor, relative to a visitor who states a value for a fresh slot, unprompted."""

    sharpness: float
    """The power to which confidences are raised."""
    lower_rank: float
    """A reading that is not the likeliest of its list."""
    unlisted: float
    """Probability that the list leaves over is as plausible as its readings are, to this power."""
    unheard: float
    """A reading in which nothing was understood."""
    unheard_after_offer: float
    filler: float
    """A reading that neither states nor asks for anything, such as a yes to no question."""
    other_act: float
    """A question, a request for something else, thanks or a goodbye."""
    evasive: float
    """Any of those three, where the system asked a question or found no match."""

    asked: float
    """A value for the slot that was asked about."""
    unasked: float
    """A value for another slot."""
    after_offer: float
    """A value, when a venue has just been spoken of."""
    opening: float
    """A value, in answer to the greeting."""
    with_filler: float
    """A value, beside a yes to no question or the like."""
    further: float
    """Each value after a reading's first."""
    either: float
    """Two values for one slot."""
    by_name: float
    dontcare: float
    dontcare_unasked: float
    popularity: float
    """How strongly a doubtful reading is judged by the number of venues that have its value."""
    variety: float
    """For each tenfold rise in the number of values that the slot has."""

    repeated: float
    """The value that the goal already holds."""
    repeated_back: float
    """On top of that, where the system has just said it."""
    changed: float
    """Another value than the goal holds. The other `changed` weights come on top."""
    changed_grounded: float
    """The visitor had agreed to the old value."""
    changed_claimed: float
    """The system has just said the old value."""
    changed_no_match: float
    changed_with_no: float
    changed_with_alternative: float
    """With a request for something else."""
    changed_when_asked: float
    changed_to_dontcare: float

    unchallenged: float
    """Letting a wrong value pass."""
    echoed: float
    """Letting pass an implicit confirmation or a no-match that names the goal's own value."""
    echoed_in_offer: float
    """The same for an offer."""
    affirmed: float
    """A yes to what the goal holds."""
    adopted: float
    """A yes to a value for a slot that the goal leaves unstated."""
    contradicted: float
    """A no to what the goal holds, or a yes to what it doesn't."""
    denial: float
    """Ruling out a value that the system had not mentioned."""
    no_match: float
    """The prior of a goal that no venue meets."""
    no_match_kept: float
    """Holding on to such a goal for another turn."""
    temper: float
    """The power to which the goals' probabilities are raised when given out, to calibrate them.
    What is carried to the next turn is not tempered."""


def load_weights(path: Path | None = None) -> TrackerWeights:
    """Read a file that `cicerone fit-tracker` wrote, or the shipped one. Done once, at start-up.

    >>> load_weights().changed < 1 < load_weights().repeated
    True
    """
    mend = "Make one with `cicerone fit-tracker CORPUS --output FILE`."
    try:
        weights = TrackerWeights(**json.loads((path or SHIPPED).read_bytes()))
        for name, weight in asdict(weights).items():
            least, most = POWER_RANGE if name in POWERS else FACTOR_RANGE
            if not least <= weight <= most:
                raise ValueError(f"{name} must lie between {least:g} and {most:g}")
    except (OSError, TypeError, ValueError) as error:
        raise Invalid(f"{path} is not a file of tracker weights: {error}. {mend}") from error
    return weights
