"""A turn and its reply."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from pydantic import Field

from cicerone.acts import Act, Confidence, ScoredActs
from cicerone.records import Record

MAX_TEXT = 2_000
MAX_N_BEST = 100
MAX_TURNS_PER_REQUEST = 2_000

_IDENTIFIER: dict[str, Any] = {"min_length": 1, "max_length": 200, "pattern": r"^[^\x00]*$"}

# Both records and pydantic's models hold these.
Words = Annotated[str, Meta(max_length=MAX_TEXT), Field(max_length=MAX_TEXT)]
Identifier = Annotated[str, Meta(**_IDENTIFIER), Field(**_IDENTIFIER)]
Facts = dict[str, str | list[str]]


class ScoredText(Record, forbid_unknown_fields=True):
    """One entry of a recogniser's N-best list."""

    text: Words
    confidence: Confidence = 1.0


class Position(Record, forbid_unknown_fields=True):
    latitude: Annotated[float, Meta(ge=-90, le=90)]
    longitude: Annotated[float, Meta(ge=-180, le=180)]


class Utterance(Record, kw_only=True, omit_defaults=True):
    """What the visitor said, as words, a recogniser's list or a list of acts."""

    text: Words | None = None
    """What the visitor typed. It is passed over where `asr` has entries."""
    asr: Annotated[list[ScoredText], Meta(max_length=MAX_N_BEST)] | None = None
    """A recogniser's N-best list."""
    slu: Annotated[list[ScoredActs], Meta(max_length=MAX_N_BEST)] | None = None
    """An N-best list of acts. It may come with words. Confidences may sum to less than 1."""
    position: Position | None = None
    """Where the visitor is, for "near me". It is not stored."""


class Turn(Utterance, kw_only=True, forbid_unknown_fields=True):
    """Leave `dialogue_id` out to start a dialogue."""

    dialogue_id: Identifier | None = None
    """From an earlier reply."""
    town: Identifier | None = None
    """Read when a dialogue starts. The server's default town if left out."""
    turn: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    """The number that the reply will carry. Sent again, the turn gets its stored reply."""
    include: Annotated[tuple[Literal["belief", "why", "features"], ...], Meta(max_length=3)] = ()
    """What to add to the reply. `features` takes the token."""
    policy: Identifier | None = None
    """The policy for a new dialogue. Takes the token."""
    simulated: bool = False
    """Store nothing: each reply carries the `state` to send with the next turn. Takes the token."""
    state: bytes | None = None
    """The last simulated reply's, unchanged."""
    exploration: Annotated[float, Meta(ge=0, le=1)] = 0.0
    """The chance that a random allowed action replaces the policy's. Takes the token."""
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None
    """Decides the exploration. Takes the token."""
    acts_only: bool = False
    """Leave the reply's `text` empty and its `venue` null, as a simulator reads neither."""


class Hypothesis(Record):
    """One whole goal. Values of which any will do are joined by `|`."""

    constraints: dict[str, str]
    probability: float
    matches: int
    venues: list[str]
    """The names of the first few matches."""
    grounded: list[str]
    """The slots whose value the visitor has confirmed or let pass."""
    excluded: dict[str, list[str]]


class Belief(Record):
    goal: dict[str, str]
    """The likeliest goal, without the slots that the visitor has not spoken of."""
    slots: dict[str, dict[str, float]]
    """Each value's probability."""
    requested: list[str]
    """The facts that this turn asked for."""
    hypotheses: list[Hypothesis]
    """Whole goals, likeliest first."""


class Why(Record):
    """What was understood, and how the policy scored the actions that were open to it."""

    understood: list[ScoredActs]
    action: str
    scores: dict[str, float]


class Decision(Record):
    """A learner's view of one turn. `GET /v1/spaces` names the features and actions."""

    features: list[float]
    mask: int
    """Bit `i` is set where action `i` was allowed."""
    action: int


class Reply(Record, omit_defaults=True):
    dialogue_id: str
    turn: int
    """The first is 1."""
    text: str
    acts: list[Act]
    venue: Facts | None
    """The venue under discussion, keyed by slot."""
    done: bool
    """The guide has said goodbye. A further turn still gets an answer."""
    policy: str
    """The one that the dialogue started with."""
    suggestions: list[str] | None = None
    """Answers to offer as buttons."""
    belief: Belief | None = None
    """Where `include` names it."""
    why: Why | None = None
    """Where `include` names it."""
    decision: Decision | None = None
    """Where `include` names `features`."""
    state: bytes | None = None
    """Of a simulated dialogue, to be sent with its next turn."""


class Problem(Record):
    """RFC 9457 problem details."""

    type: str
    title: str
    status: int
    detail: str
