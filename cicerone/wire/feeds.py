"""A feed: an address from which a town is imported again and again."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl

from cicerone.wire.towns import ImportReport
from cicerone.wire.turns import Identifier

Outcome = Literal["imported", "unchanged", "failed", "held"]
Choices = Annotated[dict[Identifier, Identifier], Field(max_length=1000)]


class FeedSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: HttpUrl = Field(description="Of any file that can be imported.")
    every_hours: int = Field(default=24, ge=1, le=24 * 366)
    type: Identifier | None = Field(default=None, description="For venues that have none.")
    replace: bool = Field(default=False, description="Delete the venues that the feed lacks.")
    encoding: Identifier | None = None


class NewFeed(FeedSettings):
    """`map` and `sheets` join the choices that the town remembers, which every fetch follows."""

    map: Choices = {}
    sheets: Choices = {}


class Fetch(BaseModel):
    time: datetime
    outcome: Outcome = Field(
        description="After `failed`, and `held` for one that has shrunk, the town is as it was."
    )
    message: str


class Feed(BaseModel):
    settings: FeedSettings
    last: Fetch
    last_good: datetime = Field(description="When the town was last known to be up to date.")
    next: datetime


class FeedReport(BaseModel):
    feed: Feed | None = Field(description="None after a dry run.")
    report: ImportReport | None = Field(
        description="What the import did or, if it was held or a dry run, would do."
    )
