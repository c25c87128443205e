"""A turn and its reply."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from pydantic import Field

from cicerone.acts import Act, Confidence, ScoredActs
from cicerone.records import Record, doc

MAX_TEXT = 2_000
MAX_N_BEST = 100
MAX_INPUT_BYTES = 16 * 2**10
"""Of `text`, `asr` and `slu` together, as JSON. It bounds a turn's cost in time and on disk."""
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


ScoredTexts = Annotated[list[ScoredText], Meta(max_length=MAX_N_BEST)]
ScoredMeanings = Annotated[list[ScoredActs], Meta(max_length=MAX_N_BEST)]
TurnNumber = Annotated[int, Meta(ge=1, le=1_000_000)]
Seed = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class Position(Record, forbid_unknown_fields=True):
    latitude: Annotated[float, Meta(ge=-90, le=90)]
    longitude: Annotated[float, Meta(ge=-180, le=180)]


class Utterance(Record, kw_only=True, omit_defaults=True):
    """What the visitor said, as words, a recogniser's list or a list of acts."""

    text: Annotated[
        Words | None, doc("What the visitor typed. It is passed over where `asr` has entries.")
    ] = None
    asr: Annotated[ScoredTexts | None, doc("A recogniser's N-best list.")] = None
    slu: Annotated[
        ScoredMeanings | None,
        doc("An N-best list of acts. It may come with words. Confidences may sum to less than 1."),
    ] = None
    position: Annotated[
        Position | None,
        doc('Where the visitor is, for "near me". It holds until another is sent; never logged.'),
    ] = None


class Turn(Utterance, kw_only=True, forbid_unknown_fields=True):
    """Leave `dialogue_id` out to start a dialogue."""

    dialogue_id: Annotated[Identifier | None, doc("From an earlier reply.")] = None
    town: Annotated[
        Identifier | None,
        doc("Read when a dialogue starts. The server's default town if left out."),
    ] = None
    turn: Annotated[
        TurnNumber | None,
        doc("The number that the reply will carry. Sent again, the turn gets its stored reply."),
    ] = None
    include: Annotated[
        tuple[Literal["belief", "why", "features"], ...],
        Meta(max_length=3),
        doc("What to add to the reply. `features` takes the token."),
    ] = ()
    policy: Annotated[Identifier | None, doc("For a new dialogue. Takes the token.")] = None
    simulated: Annotated[
        bool,
        doc("Store nothing: each reply carries the `state` for the next turn. Takes the token."),
    ] = False
    state: Annotated[bytes | None, doc("The last simulated reply's, unchanged.")] = None
    exploration: Annotated[
        float,
        Meta(ge=0, le=1),
        doc("The chance that a random allowed action replaces the policy's. Takes the token."),
    ] = 0.0
    action: Annotated[
        Annotated[int, Meta(ge=0, le=62)] | None,
        doc("In a simulated turn, the allowed action to take in place of the policy's."),
    ] = None
    seed: Annotated[
        Seed | None,
        doc("Decides the exploration, and which of equal venues is offered. Takes the token."),
    ] = None
    at: Annotated[
        Annotated[str, Meta(max_length=50)] | None,
        doc(
            'An ISO 8601 time that stands for "now" in this turn, so that a dialogue can be '
            "replayed. Without an offset it is the town's own time. Takes the token."
        ),
    ] = None
    acts_only: Annotated[
        bool,
        doc("Leave the reply's `text` empty and its `venue` null, as a simulator reads neither."),
    ] = False


class Hypothesis(Record):
    """One whole goal. Values of which any will do are joined by `|`."""

    constraints: dict[str, str]
    probability: float
    matches: int
    venues: Annotated[list[str], doc("The names of the first few matches.")]
    grounded: Annotated[
        list[str], doc("The slots whose value the visitor has confirmed or let pass.")
    ]
    excluded: dict[str, list[str]]


class Belief(Record):
    goal: Annotated[
        dict[str, str],
        doc("The likeliest goal, without the slots that the visitor has not spoken of."),
    ]
    slots: Annotated[dict[str, dict[str, float]], doc("Each value's probability.")]
    requested: Annotated[list[str], doc("The facts that this turn asked for.")]
    hypotheses: Annotated[list[Hypothesis], doc("Whole goals, likeliest first.")]


class Why(Record):
    """What was understood, and how the policy scored the actions that were open to it."""

    understood: list[ScoredActs]
    action: str
    scores: dict[str, float]


class Decision(Record):
    """A learner's view of one turn. `GET /v1/spaces` names the features and actions."""

    features: list[float]
    mask: Annotated[int, doc("Bit `i` is set where action `i` was allowed.")]
    action: int


class Source(Record):
    """A note that a reply quotes."""

    ref: str
    kind: Annotated[str, doc("`faq`, `review` or `notice`.")]
    venue: Annotated[str | None, doc("Its venue's name. Null for a note about the town.")]
    text: Annotated[str, doc("All of it, though the reply may quote a part.")]


class WishStatus(Record):
    """How the venue under discussion stands with one of the visitor's wishes."""

    words: str
    status: Literal["met", "unmet", "unknown"]


class Reply(Record, omit_defaults=True):
    dialogue_id: str
    turn: Annotated[int, doc("The first is 1.")]
    text: str
    acts: list[Act]
    venue: Annotated[Facts | None, doc("The venue under discussion, keyed by slot.")]
    done: Annotated[bool, doc("The guide has said goodbye. A further turn still gets an answer.")]
    policy: Annotated[str, doc("The one that the dialogue started with.")]
    venues: Annotated[
        list[Facts] | None,
        doc("Every venue that the reply names, in its order: a list, a plan, several errands."),
    ] = None
    wishes: Annotated[list[WishStatus] | None, doc("Each wish, as it stands for `venue`.")] = None
    venue_ids: Annotated[
        list[int] | None, doc("The ids of `venues` or, without those, of `venue`.")
    ] = None
    sources: Annotated[list[Source] | None, doc("The notes that it quotes, best first.")] = None
    suggestions: Annotated[list[str] | None, doc("Answers to offer as buttons.")] = None
    belief: Annotated[Belief | None, doc("Where `include` names it.")] = None
    why: Annotated[Why | None, doc("Where `include` names it.")] = None
    decision: Annotated[Decision | None, doc("Where `include` names `features`.")] = None
    state: Annotated[
        bytes | None, doc("Of a simulated dialogue, to be sent with its next turn.")
    ] = None


class Problem(Record):
    """RFC 9457 problem details."""

    type: Annotated[str, doc("What a program should go by, such as `urn:cicerone:unknown-town`.")]
    title: str
    status: int
    detail: Annotated[str, doc("The cause and the mend, for people. Its wording may change.")]
