"""Spoken turns."""

from typing import Annotated, Literal

from msgspec import UNSET, UnsetType
from pydantic import BaseModel

from cicerone.records import Record, doc
from cicerone.wire.turns import Position, Problem, Reply, ScoredText


class SpokenReply(Reply, kw_only=True):
    asr: Annotated[
        list[ScoredText], doc("What was heard, the likeliest first. Empty where nobody spoke.")
    ]


class SpeechStatus(BaseModel):
    available: bool
    """Whether the server has the extra `speech`."""
    max_seconds: int


class VoiceEvent(Record, omit_defaults=True):
    """A text frame from `WS /v1/voice` that is not a reply."""

    event: Literal["ready", "speech", "words", "nothing", "spoken", "problem"]
    words: str | None = None
    problem: Problem | None = None


class VoiceCommand(Record, forbid_unknown_fields=True):
    """A text frame to `WS /v1/voice`. A field that is left out changes nothing."""

    action: Literal["hold", "end", "hush"] | None = None
    position: Position | UnsetType | None = UNSET
    aloud: bool | None = None
