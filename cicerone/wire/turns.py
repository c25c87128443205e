"""A turn and its reply.

These are plain dataclasses: pydantic checks them where they arrive as JSON, and code that makes
thousands a second pays nothing to check its own.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, with_config

from cicerone.acts import Act, ScoredActs

MAX_TEXT = 2_000
MAX_N_BEST = 100
MAX_TURNS_PER_REQUEST = 2_000

Words = Annotated[str, Field(max_length=MAX_TEXT)]
Identifier = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Facts = dict[str, str | list[str]]


@with_config(ConfigDict(extra="forbid"))
@dataclass(slots=True)
class ScoredText:
    """One entry of a recogniser's N-best list."""

    text: Words
    confidence: Annotated[float, Field(ge=0, le=1.05, allow_inf_nan=False)] = 1.0


@with_config(ConfigDict(extra="forbid"))
@dataclass(slots=True)
class Position:
    latitude: Annotated[float, Field(ge=-90, le=90)]
    longitude: Annotated[float, Field(ge=-180, le=180)]


@dataclass(slots=True, kw_only=True)
class Utterance:
    """What the visitor said, as words, a recogniser's list or a list of acts."""

    text: Words | None = None
    asr: Annotated[list[ScoredText], Field(max_length=MAX_N_BEST)] | None = None
    slu: Annotated[list[ScoredActs], Field(max_length=MAX_N_BEST)] | None = None
    position: Position | None = None


@with_config(
    ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"text": "a cheap Italian restaurant in the centre"}]},
    )
)
@dataclass(slots=True, kw_only=True)
class Turn(Utterance):
    """Leave `dialogue_id` out to start a dialogue. `policy` and what follows it take the token."""

    dialogue_id: Identifier | None = None
    town: Identifier | None = None
    turn: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    include: Annotated[tuple[Literal["belief", "why", "features"], ...], Field(max_length=3)] = ()
    policy: Identifier | None = None
    simulated: bool = False
    """Store nothing: each reply carries the `state` to send with the next turn."""
    state: str | None = None
    exploration: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The chance that a random allowed action replaces the policy's."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] | None = None
    acts_only: bool = False
    """Leave the reply's `text` empty and its `venue` null, as a simulator reads neither."""


@dataclass(slots=True)
class Hypothesis:
    """One whole goal. Values of which any will do are joined by `|`."""

    constraints: dict[str, str]
    probability: float
    matches: int
    venues: list[str]
    """The names of the first few matches."""
    grounded: list[str]
    """The slots whose value the visitor has confirmed or let pass."""
    excluded: dict[str, list[str]]


@dataclass(slots=True)
class Belief:
    goal: dict[str, str]
    slots: dict[str, dict[str, float]]
    requested: list[str]
    hypotheses: list[Hypothesis]


@dataclass(slots=True)
class Understood:
    acts: list[Act]
    confidence: float


@dataclass(slots=True)
class Why:
    """What was understood, and how the policy scored the actions that were open to it."""

    understood: list[Understood]
    action: str
    scores: dict[str, float]


@dataclass(slots=True)
class Decision:
    """A learner's view of one turn. `GET /v1/spaces` names the features and actions."""

    features: list[float]
    mask: int
    """Bit `i` is set where action `i` was allowed."""
    action: int


@dataclass(slots=True)
class Reply:
    dialogue_id: str
    turn: int
    text: str
    acts: list[Act]
    venue: Facts | None
    done: bool
    policy: str
    suggestions: list[str] | None = None
    belief: Belief | None = None
    why: Why | None = None
    decision: Decision | None = None
    state: str | None = None


@dataclass(slots=True)
class Problem:
    """RFC 9457 problem details."""

    type: str
    title: str
    status: int
    detail: str
