"""Dialogues as they were logged, and recorded ones to be tracked."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, field
from pydantic import BaseModel, ConfigDict

from cicerone.acts import Act, ScoredActs
from cicerone.records import Record
from cicerone.wire.turns import Belief, Decision, Facts, Identifier, Source, Utterance, WishStatus

MAX_TURNS_PER_DIALOGUE = 1_000


class LoggedTurn(BaseModel):
    """What the visitor said, and the reply that they got."""

    turn: int
    said: Utterance
    text: str
    acts: list[Act]
    venue: Facts | None
    done: bool
    venues: list[Facts] = []
    wishes: list[WishStatus] = []
    venue_ids: list[int] = []
    sources: list[Source] = []
    suggestions: list[str] = []


class Dialogue(BaseModel):
    dialogue_id: str
    town: str
    policy: str
    helped: bool | None
    turns: list[LoggedTurn]
    next_turn: int | None = None
    """Where the turns did not fit one reply: the `from_turn` that gives the rest."""


class Feedback(BaseModel):
    model_config = ConfigDict(extra="forbid")

    helped: bool


class SystemTurn(Record):
    """A reply of the guide's. It has no limit of its own, as it may quote a long description."""

    text: str = ""
    acts: list[Act] = field(default_factory=list)


class RecordedTurn(Utterance, kw_only=True):
    system: SystemTurn = field(default_factory=SystemTurn)
    """What the system said before the visitor spoke."""


class Label(Record):
    acts: list[Act] = field(default_factory=list)
    goal: dict[str, str] = field(default_factory=dict)
    requested: list[str] = field(default_factory=list)


class CorpusTurn(RecordedTurn, kw_only=True):
    label: Label | None = None
    understood: list[ScoredActs] | None = None
    """In a server's own log: what it made of the visitor's words."""
    decision: Decision | None = None
    """In a server's own log: how its policy then acted."""
    said_at: datetime | None = None
    """In a server's own log: when the turn was answered."""


class CorpusDialogue(Record, omit_defaults=True):
    """One line of a corpus file, or of `GET /v1/log`."""

    turns: list[CorpusTurn]
    id: str = ""
    success: bool | None = None
    town: str | None = None
    policy: str | None = None
    started_at: datetime | None = None
    last_reply: SystemTurn | None = None
    """The guide's reply to the last turn. Each earlier one is the `system` of the turn after."""


class TrackRequest(Record):
    dialogues: Annotated[
        list[Annotated[list[RecordedTurn], Meta(max_length=MAX_TURNS_PER_DIALOGUE)]],
        Meta(max_length=20_000),
    ]
    town: Identifier | None = None


class Tracked(Record):
    dialogues: list[list[Belief]]
