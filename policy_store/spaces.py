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


class OpenFeatures(Struct, kw_only=True, gc=False):
    """What the open space adds. The formulas are in `app.dialogue.spaces.open`."""

    typed: float
    spoken: float
    """Neither: the turn came as acts."""
    unclear_so_far: float
    """How far confidences have fallen short of 1, on average."""
    readings: float
    """How many the turn has."""
    overruled: float
    """Probability that it stated a value which the likeliest goal does not hold."""
    heard_hello: float
    heard_more: float
    """Probability of "tell me more"."""
    heard_contact: float
    """Of a question about the address, phone number or postcode."""
    heard_check: float
    """Of a question that names a value: "is it cheap?"."""
    check_fails: float
    """Of one to which the answer is not yes."""
    same_questions: float
    """The last reply answered just these questions."""
    by_name: float
    one_match: float
    grounded: float
    """How many wants the visitor has confirmed or let pass."""
    doubt_grounded: float
    """The slot that `confirm` would check is one of them."""
    doubt_just_checked: float
    asked: float
    """How many slots have been asked about."""
    asked_in_vain: float
    """The slot that `ask` would name is one of them."""
    offered: float
    """How many venues have been offered."""
    details_given: float
    """How many contact details of the venue under discussion."""
    last_listed: float
    last_offered_help: float
    last_length: float
    """How many acts the last reply had."""
    misheard: float
    """How many turns in a row were not understood."""
    repeats_so_far: float


OPEN = Space(
    "open",
    features=TouristFeatures.__struct_fields__ + OpenFeatures.__struct_fields__,
    actions=(
        "ask",  # about the slot that tells the matches apart best
        "ask_second",
        "ask_third",
        "confirm",
        "confirm_and_ask",
        "select",
        "offer_briefly",  # a venue, with only the facts that the visitor asked for
        "offer",  # and with its kind, area, price range and the like
        "offer_with_details",  # and with its address, phone number and postcode
        "offer_in_full",  # and with its other searchable facts
        "offer_another",
        "offer_another_in_full",
        "shortlist",
        "answer",
        "answer_with_details",  # and volunteer the contact details not yet given
        "no_match",  # or no other
        "suggest_relaxation",  # no match, and what to change for one
        "offer_help",  # of the office's staff
        "ask_more",
        "ask_repeat",
        "close",
        "attend",
    ),
)
"""Its mask rules out only what is impossible or untrue."""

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

SPACES = {space.name: space for space in (OPEN, TOURIST, FORM)}
