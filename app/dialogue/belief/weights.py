"""How plausible each thing that a visitor might do is: the tracker's user model."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TrackerWeights:
    """Each is a factor, relative to a visitor who states a value for a fresh slot, unprompted."""

    sharpness: float = 0.974
    """The power to which confidences are raised."""
    lower_rank: float = 0.75
    """A reading that is not the likeliest of its list."""
    unlisted: float = 0.8
    """Probability that the list leaves over is as plausible as its readings are, to this power."""
    unheard: float = 0.349
    """A reading in which nothing was understood."""
    unheard_after_offer: float = 0.387
    filler: float = 0.202
    """A reading that neither states nor asks for anything, such as a yes to no question."""
    other_act: float = 1.33
    """A question, a request for something else, thanks or a goodbye."""
    evasive: float = 0.476
    """Any of those three, where the system asked a question or found no match."""

    asked: float = 2.01
    """A value for the slot that was asked about."""
    unasked: float = 0.355
    """A value for another slot."""
    after_offer: float = 1.7
    """A value, when a venue has just been spoken of."""
    opening: float = 3.55
    """A value, in answer to the greeting."""
    with_filler: float = 1.26
    """A value, beside a yes to no question or the like."""
    further: float = 2.26
    """Each value after a reading's first."""
    either: float = 0.48
    """Two values for one slot."""
    by_name: float = 0.525
    dontcare: float = 1.77
    dontcare_unasked: float = 0.361
    popularity: float = 3.0
    """How strongly a doubtful reading is judged by the number of venues that have its value."""
    variety: float = 4.2
    """For each tenfold rise in the number of values that the slot has."""

    repeated: float = 2.18
    """The value that the goal already holds."""
    repeated_back: float = 0.45
    """On top of that, where the system has just said it."""
    changed: float = 0.072
    """Another value than the goal holds. The other `changed` weights come on top."""
    changed_grounded: float = 0.622
    """The visitor had agreed to the old value."""
    changed_claimed: float = 0.55
    """The system has just said the old value."""
    changed_no_match: float = 20.5
    changed_with_no: float = 4.19
    changed_with_alternative: float = 1.79
    """With a request for something else."""
    changed_when_asked: float = 0.3
    changed_to_dontcare: float = 0.516

    unchallenged: float = 0.75
    """Letting a wrong value pass."""
    echoed: float = 1.56
    """Letting pass an implicit confirmation or a no-match that names the goal's own value."""
    echoed_in_offer: float = 2.0
    """The same for an offer."""
    affirmed: float = 0.417
    """A yes to what the goal holds."""
    adopted: float = 0.237
    """A yes to a value for a slot that the goal leaves unstated."""
    contradicted: float = 0.27
    """A no to what the goal holds, or a yes to what it doesn't."""
    denial: float = 0.365
    """Ruling out a value that the system had not mentioned."""
    no_match: float = 0.3
    """The prior of a goal that no venue meets."""
    no_match_kept: float = 0.333
    """Holding on to such a goal for another turn."""
    temper: float = 0.85
    """The power to which the goals' probabilities are raised when given out, to calibrate them.
    What is carried to the next turn is not tempered."""
