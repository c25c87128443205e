"""The settings of a simulated visitor and of the channel that garbles what it says."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from cicerone.acts import UserActName


def _some_weight(weights: tuple[float, ...]) -> tuple[float, ...]:
    if not sum(weights) > 0:
        raise ValueError("at least one weight must be above 0")
    return weights


Chance = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1e9)]
Weights = Annotated[
    tuple[Weight, ...], Field(min_length=1, max_length=10), AfterValidator(_some_weight)
]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


Annoyance = Literal[
    "repetition", "wrong_offer", "guess", "vague_offer", "needless_question", "not_understood",
    "ignored", "long_reply", "unasked_details", "dead_end",
]  # fmt: skip


class UserSettings(Frozen):
    """Every probability of the agenda-based user (Schatzmann et al. 2007, section 2)."""

    constraints: Weights = (0.15, 0.45, 0.4)
    """A goal has 1, 2, 3... constraints besides the venue type, with these weights."""
    dontcare: Chance = 0.0
    """That a constraint of a new goal is `dontcare`."""
    matches: tuple[int, int] | None = None
    """The least and most venues that should meet a goal; any number if left out."""
    unsatisfiable: Chance = 0.1
    """That no venue meets the goal at first."""
    by_name: Chance = 0.03
    """That the goal is one venue, asked for by name."""
    requests: Weights = (0.1, 0.45, 0.35, 0.1)
    """The visitor wants 0, 1, 2... facts besides the name, with these weights."""
    contact_requests: Chance = 0.8
    """That a wanted fact is the address, phone number or postcode, not just any slot."""
    alternative: Chance = 0.15
    """That the visitor turns a fitting venue down and asks for another."""
    alternative_with_constraint: Chance = 0.3
    """That a constraint is stated again with that request."""
    change_of_mind: Chance = 0.08
    """That a constraint changes after a fitting offer."""
    changes_silently: Chance = 0.0
    """That the visitor then just asks for an alternative, without saying what has changed."""
    wish: Chance = 0.0
    """That the first constraint comes with a wish that is no slot, such as "quiet"."""
    open_question: Chance = 0.0
    """That the visitor ends with a question that no slot answers, and needs a reply to it."""
    second_errand: Chance = 0.0
    """That a goal for another type of venue follows the first. Both must succeed."""

    initiative: Weights = (0.5, 0.35, 0.15)
    """P(n): 1, 2, 3... items are popped off the agenda in a turn, with these weights."""
    answer_only: Chance = 0.4
    """That a reply to a question or a correction stops there, whatever n is."""
    states_all: Chance = 0.0
    """That a constraint not yet spoken is still stated after an offer that meets it."""
    asks_early: Chance = 0.05
    """That a request is made before a venue has been accepted."""
    new_constraint: Chance = 0.4
    """That being asked about a new slot adds a constraint; otherwise the answer is `dontcare`."""
    short_dontcare: Chance = 0.7
    """That `dontcare` in answer to a question is said of `this`, not of the slot by name."""
    relax_to_dontcare: Chance = 0.4
    """That, on no match, the constraint is lifted and not changed to another value."""
    corrections: Weights = (0.4, 0.4, 0.15, 0.05)
    """A wrong value is met by inform, negate and inform, deny and inform, or a bare negate."""
    corrects_one: Chance = 0.0
    """That only the first of several wrong values is corrected."""
    yields: Chance = 0.0
    """That, told of no match for a slot outside the goal, the visitor lifts any one of the
    constraints named, and does not point that slot out."""
    overlooks: Chance = 0.1
    """That a wrong implicit confirmation goes unnoticed."""
    forgets: Chance = 0.0
    """That a visitor who has objected to an offer assumes all is well, unless reminded."""
    affirm_with_value: Chance = 0.2
    """That a yes repeats the value."""
    checks: Chance = 0.3
    """That a constraint which an offer leaves out is asked about, not stated again."""
    rechecks: Chance = 0.0
    """Per act of a reply, that the visitor asks about a constraint which that reply leaves out."""
    assumes: Chance = 0.0
    """That a constraint which was said, and which an offer leaves out, is taken to be met."""
    inattentive: Chance = 0.0
    """That an offer's wrong value for a constraint which was said goes unnoticed."""
    holds_on: Chance = 0.0
    """That a visitor who had accepted a venue, and is offered another, insists on the first."""
    misses_unasked: Chance = 0.0
    """That a wanted fact is not taken in when it is given before it is asked for."""
    takes_suggestion: Chance = 0.0
    """That a change which the guide suggests, where nothing matches, is accepted."""
    asks_for_more: Chance = 0.0
    """That "tell me more" is tried before asking for a contact detail."""
    acknowledges: Chance = 0.0
    """That a fitting offer or an answer is met by a bare thanks or okay, before going on."""
    greets_back: Chance = 0.0
    """That a greeting which asks nothing is answered with a bare hello."""
    waits: Chance = 0.0
    """That the visitor waits to be greeted, which counts as a turn."""
    hello: Chance = 0.1
    thanks: Chance = 0.5
    """That the goodbye comes with thanks."""
    mumbles: Chance = 0.01
    """That a turn holds no act at all."""

    patience: tuple[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=1)]] = (4, 6)
    """It starts in this range and falls by what the visitor `minds`. At 0 the visitor leaves."""
    minds: dict[Annoyance, Annotated[float, Field(ge=0, le=100)]] = {"repetition": 1}
    """The patience that each costs. `repetition`: the same reply again. `wrong_offer`: a venue
    against what was said. `guess`: a venue on the type alone. `vague_offer`: one with under three
    facts. `needless_question`: about what was said, or does not matter. `not_understood`: being
    asked to say it again. `ignored`: a reply that passes over what was said. `long_reply`: each
    fact too many. `unasked_details`: contact details that were not asked for. `dead_end`: no match,
    and no suggestion."""
    snaps: Chance = 0.0
    """At each annoyance the visitor leaves with this times (the share of patience lost) squared."""
    hangs_up: Chance = 0.0
    """The same, on hearing a value that conflicts with the goal."""
    displeasure: Annotated[float, Field(ge=0, le=100)] = 0.0
    """Reward lost with each unit of patience, so that a learner feels even a small annoyance."""
    walks_out: Chance = 0.05
    """That a wrong value makes a visitor leave who has already lost some patience."""
    lingers: Chance = 0.7
    """That a goodbye which the system misses is said again."""
    max_turns: Annotated[int, Field(ge=1, le=100)] = 30

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.corrections) != 4:
            raise ValueError("corrections takes four weights")
        for name, span in (("patience", self.patience), ("matches", self.matches)):
            if span and span[0] > span[1]:
                raise ValueError(f"{name} gives the least first, then the most")
        return self


MAX_FURTHER_MISTAKE = 0.9
"""At 1, a hypothesis would never be finished."""
Mistake = Literal["act", "slot", "value", "drop", "insert", "silence"]


class ChannelSettings(Frozen):
    """How true acts become a scored N-best list."""

    error_rate: Chance = 0.15
    """That the top hypothesis is wrong."""
    mistakes: dict[Mistake, Weight] = {
        "act": 0.15, "slot": 0.15, "value": 0.45, "drop": 0.1, "insert": 0.05, "silence": 0.1,
    }  # fmt: skip
    """A wrong hypothesis has another act type, slot or value, an act less or more, or no acts."""
    flawless_at_zero: bool = False
    """At an error rate of 0, the truth is sent alone and as certain."""
    further_mistake: Annotated[float, Field(ge=0, le=MAX_FURTHER_MISTAKE)] = 0.0
    """That a wrong hypothesis has another mistake, and after that one another."""
    by_sound: Chance = 0.0
    """That a wrong value is one of the three that sound most like the right one."""
    persistence: Chance = 0.0
    """That a wrong hypothesis repeats what the same act was misheard as before."""
    stray_acts: dict[UserActName, Weight] = {
        "inform": 3, "request": 2, "confirm": 1, "deny": 1, "affirm": 1, "negate": 1, "reqalts": 1,
        "reqmore": 1, "repeat": 1, "ack": 1, "hello": 1, "thankyou": 1, "bye": 1,
    }  # fmt: skip
    """The act types that are heard by mistake, with their weights."""
    lengths: Weights = (0.3, 0.4, 0.3)
    """The list has 1, 2, 3... hypotheses, with these weights."""
    truth_lower: Chance = 0.6
    """That the truth is lower in the list, when the top is wrong."""
    right_confidence: Annotated[float, Field(gt=0, le=1)] = 0.82
    """The top score's mean when it is right."""
    wrong_confidence: Annotated[float, Field(gt=0, le=1)] = 0.58
    right_spread: Annotated[float, Field(ge=0, le=0.5)] = 0.14
    """Its standard deviation."""
    wrong_spread: Annotated[float, Field(ge=0, le=0.5)] = 0.17
    listed_share: Chance = 0.8
    """The share of the remaining probability that the lower hypotheses get."""
    form: Literal["slu", "top", "text", "asr"] = "slu"
    """What is sent: the list of acts, its top alone as if certain, typed words, or an N-best list
    of words. For words, `error_rate` is the word error rate, and the rest is unused."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        _some_weight(tuple(self.mistakes.values()))
        _some_weight(tuple(self.stray_acts.values()))
        return self


class Visitors(Frozen):
    """A kind of simulated visitor, and the line that they speak over."""

    user: UserSettings = UserSettings()
    channel: ChannelSettings = ChannelSettings()
