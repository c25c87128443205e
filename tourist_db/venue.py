"""A place that a visitor may be sent to."""

from msgspec import Struct

from cicerone.wire.towns import FlatVenue
from cicerone.wire.turns import Facts
from tourist_db.vocabulary import OSM_ID


class Venue(Struct, gc=False):
    id: int
    facts: Facts
    """Spelled as the source spells them. `name` and `type` are always there; unknowns never are."""
    position: tuple[float, float] | None = None
    """Latitude, longitude."""
    source: str | None = None
    """The name of the file that it last came from."""
    source_id: str | None = None
    """Its id in that file."""

    @property
    def name(self) -> str:
        return self.first("name")

    @property
    def public_id(self) -> str:
        """Its id in an exported file."""
        return self.source_id or str(self.id)

    @property
    def is_from_osm(self) -> bool:
        return OSM_ID.fullmatch(self.source_id or "") is not None

    def flat(self) -> FlatVenue:
        place = dict(zip(("latitude", "longitude"), self.position or (), strict=False))
        return {"id": self.id, **self.facts, **place}

    def first(self, slot: str) -> str:
        """The first value, or nothing."""
        fact = self.facts.get(slot, "")
        return fact if isinstance(fact, str) else fact[0]

    def values(self, slot: str) -> list[str]:
        fact = self.facts.get(slot, [])
        return [fact] if isinstance(fact, str) else fact
