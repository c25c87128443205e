"""How plausible each thing that a visitor might do is: the tracker's user model."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TrackerWeights:
    """Each is a factor, relative to a visitor who states a value for a fresh slot, unprompted."""

    sharpness: float = 1.3
    """The power to which confidences are raised."""
    unlisted: float = 0.8
    """Probability that the list leaves over is as plausible as its readings are, to this power."""
    unheard: float = 0.245
    """A reading in which nothing was understood."""
    unheard_after_offer: float = 0.648
    filler: float = 0.168
    """A reading that neither states nor asks for anything, such as a yes to no question."""
    other_act: float = 0.873
    """A question, a request for something else, thanks or a goodbye."""
    evasive: float = 0.404
    """Any of those three, where the system asked a question or found no match."""

    asked: float = 1.56
    """A value for the slot that was asked about."""
    unasked: float = 0.657
    """A value for another slot."""
    after_offer: float = 1.07
    """A value, when a venue has just been spoken of."""
    opening: float = 3.04
    """A value, in answer to the greeting."""
    with_filler: float = 1.21
    """A value, beside a yes to no question or the like."""
    further: float = 2.66
    """Each value after a reading's first."""
    either: float = 1.0
    """Two values for one slot."""
    by_name: float = 0.556
    dontcare: float = 1.44
    dontcare_unasked: float = 0.449
    popularity: float = 1.16
    """The power of a value's share of the venues, relative to an average value's."""
    variety: float = 4.46
    """For each tenfold rise in the number of values that the slot has."""

    repeated: float = 2.26
    """The value that the goal already holds."""
    repeated_back: float = 0.494
    """On top of that, where the system has just said it."""
    changed: float = 0.0527
    """Another value than the goal holds. The next seven come on top."""
    changed_grounded: float = 0.791
    """The visitor had agreed to the old value."""
    changed_claimed: float = 0.315
    """The system has just said the old value."""
    changed_no_match: float = 11.2
    changed_with_no: float = 1.95
    changed_with_alternative: float = 2.2
    """With a request for something else."""
    changed_when_asked: float = 0.271
    changed_to_dontcare: float = 0.495

    unchallenged: float = 0.958
    """Letting a wrong value pass."""
    echoed: float = 0.905
    """Letting pass an implicit confirmation or a no-match that names the goal's own value."""
    echoed_in_offer: float = 1.65
    """The same for an offer."""
    affirmed: float = 0.616
    """A yes to what the goal holds."""
    adopted: float = 0.453
    """A yes to a value for a slot that the goal leaves unstated."""
    contradicted: float = 0.27
    """A no to what the goal holds, or a yes to what it doesn't."""
    denial: float = 0.255
    """Ruling out a value that the system had not mentioned."""
    no_match: float = 0.179
    """The prior of a goal that no venue meets."""
    no_match_kept: float = 0.388
    """Holding on to such a goal for another turn."""
