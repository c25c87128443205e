"""The summary states and actions over which a policy is defined.

The server computes them and learners read them, so their names are the contract between the two.
No name belongs to any town. Every feature lies between 0 and 1.
"""

from dataclasses import dataclass

from msgspec import Struct


@dataclass(frozen=True)
class Space:
    name: str
    features: tuple[str, ...]
    actions: tuple[str, ...]


class TouristFeatures(Struct, kw_only=True, gc=False):
    """Each formula stands beside its name in `app.dialogue.spaces.tourist`."""

    top_goal: float
    """Probability of the likeliest whole goal."""
    second_goal: float
    doubted_value: float
    """Probability of the likeliest value of the most doubtful slot."""
    rival_value: float
    """And of its runner-up."""
    stated: float
    """How many slots the top goal states."""
    open_questions: float
    """How many slots would narrow its matches down."""
    type_open: float
    """Its matches are of several types."""
    no_match: float
    matches: float
    """How many venues match, on a log scale."""
    candidate_fits: float
    """Probability that the venue which `offer` would name fits the goal."""
    has_venue: float
    """A venue is under discussion."""
    venue_fits: float
    """Probability that it fits the goal."""
    venue_fits_top: float
    answered: float
    """How many facts were given about it on request."""
    unseen: float
    """Some match has not been offered yet."""
    confidence: float
    """Of the turn's likeliest reading."""
    # From here: the probability that the turn held such an act.
    heard_nothing: float
    heard_constraint: float
    heard_question: float
    heard_alternative: float
    heard_no: float
    heard_assent: float
    heard_thanks: float
    heard_bye: float
    # From here: what the system did last.
    last_asked: float
    last_confirmed: float
    last_offered: float
    last_answered: float
    last_no_match: float
    last_stalled: float
    repeats: float
    """How often in a row it has said the same thing."""
    friction: float
    """How often the top goal has been overturned."""
    turn: float


TOURIST = Space(
    "tourist",
    features=TouristFeatures.__struct_fields__,
    actions=(
        "ask",
        "confirm",
        "confirm_and_ask",
        "select",
        "offer",
        "answer",
        "offer_another",
        "no_match",
        "ask_more",
        "ask_repeat",
        "close",
        "attend",  # reply to a direct request: greet, help, say again, list and the like
    ),
)

FORM_SLOTS = 3
FORM = Space(
    "form",
    features=tuple(f"confidence_{slot}" for slot in range(FORM_SLOTS)),
    actions=(
        *(f"ask_{slot}" for slot in range(FORM_SLOTS)),
        *(f"confirm_{slot}" for slot in range(FORM_SLOTS)),
        *(
            f"confirm_{slot}_ask_{other}"
            for slot in range(FORM_SLOTS)
            for other in range(FORM_SLOTS)
            if other != slot
        ),
        "close",
    ),
)
"""The form-filling task of Chandramohan et al. 2010, section 5.1."""

SPACES = {space.name: space for space in (TOURIST, FORM)}
