"""The summary states and actions over which a policy is defined.

The server computes them and learners read them, so their names are the contract between the two.
No name belongs to any town. Every feature lies between 0 and 1.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Space:
    name: str
    features: tuple[str, ...]
    actions: tuple[str, ...]


TOURIST = Space(
    "tourist",
    features=(
        "top_goal",  # probability of the likeliest whole goal
        "second_goal",
        "doubted_value",  # probability of the likeliest value of the most doubtful slot
        "rival_value",  # and of its runner-up
        "stated",  # how many slots the top goal states
        "open_questions",  # how many slots would narrow its matches down
        "type_open",  # its matches are of several types
        "no_match",
        "matches",  # how many venues match, on a log scale
        "candidate_fits",  # probability that the venue which `offer` would name fits the goal
        "has_venue",  # a venue is under discussion
        "venue_fits",  # probability that it fits the goal
        "venue_fits_top",
        "answered",  # how many facts were given about it on request
        "unseen",  # some match has not been offered yet
        "confidence",  # of the turn's likeliest reading
        "heard_nothing",  # from here: the probability that the turn held such an act
        "heard_constraint",
        "heard_question",
        "heard_alternative",
        "heard_no",
        "heard_assent",
        "heard_thanks",
        "heard_bye",
        "last_asked",  # from here: what the system did last
        "last_confirmed",
        "last_offered",
        "last_answered",
        "last_no_match",
        "last_stalled",
        "repeats",  # how often in a row it has said the same thing
        "friction",  # how often the top goal has been overturned
        "turn",
    ),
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
        "attend",  # greet, help, start over, say again, count, list, or decline a service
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
