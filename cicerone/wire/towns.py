"""Towns and their venues."""

from pydantic import BaseModel

from cicerone.wire.turns import Facts


class TownInfo(BaseModel):
    name: str
    venues: int
    types: dict[str, int]
    default: bool


class VenuePage(BaseModel):
    total: int
    items: list[Facts]


class TownSnapshot(BaseModel):
    """All that a simulator needs to draw goals and to check answers."""

    name: str
    revision: int
    venues: list[Facts]
    extra_values: dict[str, list[str]]
