"""Spoken turns."""

from typing import Annotated

from pydantic import BaseModel

from cicerone.records import doc
from cicerone.wire.turns import Reply, ScoredText


class SpokenReply(Reply, kw_only=True):
    asr: Annotated[
        list[ScoredText], doc("What was heard, the likeliest first. Empty where nobody spoke.")
    ]


class SpeechStatus(BaseModel):
    available: bool
    """Whether the server has the extra `speech`."""
    max_seconds: int
