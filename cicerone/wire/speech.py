"""Spoken turns."""

from dataclasses import dataclass

from pydantic import BaseModel

from cicerone.wire.turns import Reply, ScoredText


@dataclass(slots=True, kw_only=True)
class SpokenReply(Reply):
    asr: list[ScoredText]
    """What was heard, the likeliest first. Empty where nobody spoke."""


class SpeechStatus(BaseModel):
    available: bool
    """Whether the server has the extra `speech`."""
    max_seconds: int
