"""A place that a visitor may be sent to."""

from msgspec import Struct

from cicerone.wire.turns import Facts


class Venue(Struct, gc=False):
    id: int
    facts: Facts
    """Spelled as the source spells them. `name` and `type` are always there; unknowns never are."""
    position: tuple[float, float] | None = None
    """Latitude, longitude."""

    @property
    def name(self) -> str:
        return self.values("name")[0]

    def values(self, slot: str) -> list[str]:
        fact = self.facts.get(slot, [])
        return [fact] if isinstance(fact, str) else fact
