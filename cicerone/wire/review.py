"""Visitors' dialogues, as an operator reviews them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Ending = Literal["not-helped", "no-venue", "venue", "helped"]
"""The visitor's own verdict or, without one, whether a venue was offered. The worst is first."""


class DialogueSummary(BaseModel):
    dialogue_id: str
    policy: str
    started_at: datetime
    turns: int
    ending: Ending
    opening: str
    """The visitor's first words."""


class DialoguePage(BaseModel):
    items: list[DialogueSummary]
    next: str | None
    """Send it as `after` for the next page."""


class Statistics(BaseModel):
    """Of dialogues in which the visitor said something."""

    dialogues: int
    endings: dict[Ending, int]
    success: float | None
    """The share that ended in `helped` or `venue`."""
    turns: float | None
    """The mean number of replies."""


class UnclearPhrase(BaseModel):
    text: str
    count: int
    confidence: float
    """The mean probability of its likeliest reading."""
    dialogue_id: str
    """The latest in which it was said."""
