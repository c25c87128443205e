"""Spoken turns."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from cicerone.wire.turns import Reply, ScoredText


@dataclass(slots=True)
class Heard(ScoredText):
    confidence: float = field()  # with no default, a reply never leaves it out


@dataclass(slots=True, kw_only=True)
class SpokenReply(Reply):
    asr: list[Heard]
    """What was heard, the likeliest first. Empty where nobody spoke."""


class SpeechStatus(BaseModel):
    available: bool
    """Whether the server has the extra `speech`."""
    max_seconds: int
