"""What a page shows of venues, beyond their facts."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from cicerone.wire.turns import Position

MAX_CARDS = 12


class CardsRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"ids": [1, 2]}]})

    ids: Annotated[list[int], Field(max_length=MAX_CARDS)]
    """A reply's `venue_ids`."""
    position: Position | None = None
    """Where the visitor is. It is not stored."""


class Spot(BaseModel):
    name: str
    position: Position | None


class Card(Spot):
    hours: str | None
    """In words."""
    open_now: bool | None
    distance: str | None
    """In words, from the visitor or else from the centre."""


class Cards(BaseModel):
    cards: list[Card | None]
    """In the order asked for. Null for a venue that has since been deleted."""
    surroundings: list[Spot]
    """Other venues close by, to give a map its bearings."""
