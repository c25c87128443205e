"""Visitors' dialogues, as an operator reviews them."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from cicerone.acts import Act
from cicerone.wire.turns import Identifier, Utterance

Ending = Literal["not-helped", "unmet", "no-venue", "venue", "helped"]
"""The visitor's own verdict or, without one, what the replies show. The worst is first."""
ShortfallKind = Literal["question", "fact", "wish", "no-match", "not-understood", "declined"]


class DialogueSummary(BaseModel):
    dialogue_id: str
    policy: str
    started_at: datetime
    turns: int = Field(description="How often the visitor spoke.")
    ending: Ending
    opening: str = Field(description="The visitor's first words.")


class DialoguePage(BaseModel):
    items: list[DialogueSummary]
    next: str | None = Field(description="Send it as `after` for the next page.")


class Shortfall(BaseModel):
    """Something that a visitor wanted and did not get."""

    kind: ShortfallKind
    words: str = Field(description="The question, the wish, the fact's slot or the search.")
    venue: str | None = None
    venue_id: int | None = None


class ReviewedTurn(BaseModel):
    turn: int
    said: Utterance
    understood: list[Act] | None = Field(description="The likeliest reading.")
    text: str
    shortfalls: list[Shortfall]


class ReviewedDialogue(BaseModel):
    summary: DialogueSummary
    turns: list[ReviewedTurn]


class Success(BaseModel):
    """The visitors' own verdicts, apart from what is inferred where they gave none."""

    dialogues: int = Field(description="Those in which the visitor said something.")
    rated: int
    rated_success: float | None = Field(description="The share of those who said that it helped.")
    inferred_success: float | None = Field(description="Of the unrated, the share that got all.")


class Day(Success):
    day: date


class Statistics(Success):
    endings: dict[Ending, int]
    success: float | None = Field(description="The share that ended in `helped` or `venue`.")
    turns: float | None = Field(description="How often a visitor spoke, on average.")
    days: list[Day] = Field(description="Those with dialogues, oldest first, in the town's time.")


class UnclearPhrase(BaseModel):
    text: str
    count: int
    confidence: float = Field(description="The mean probability of its likeliest reading.")
    dialogue_id: str = Field(description="The latest in which it was said.")


class Request(BaseModel):
    """Something that visitors search for or, with no value, a fact that they ask for."""

    slot: str
    value: str | None
    dialogues: int


class UnmetPhrase(Shortfall):
    """One wording of a want, at one venue."""

    dialogues: int
    said: str = Field(description="The whole sentence, from the latest of them.")
    dialogue_id: str
    turn: int


class UnmetWant(BaseModel):
    """Shortfalls that mean the same."""

    kind: ShortfallKind
    words: str = Field(description="The commonest wording.")
    dialogues: int
    phrases: list[UnmetPhrase]


class Dismissal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: ShortfallKind
    words: list[Identifier] = Field(max_length=1000)


class Rechecked(BaseModel):
    tried: int
    mended: int
