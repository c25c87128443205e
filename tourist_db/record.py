"""A town as it is stored and edited."""

from dataclasses import dataclass, field

from msgspec import Struct

from tourist_db.town import Town
from tourist_db.venue import Venue

CUSTOMS_MEMBER = "cicerone"
"""Where an exported GeoJSON file keeps the customs."""


class Customs(Struct, omit_defaults=True):
    """All that is known of a town beside its venues."""

    extra_values: dict[str, list[str]] = {}
    """Per slot, what visitors may ask for though no venue has it."""
    synonyms: dict[str, dict[str, list[str]]] = {}
    timezone: str | None = None
    credit: str | None = None

    def absorb(self, other: "Customs") -> None:
        _unite(self.extra_values, other.extra_values)
        for slot, by_value in other.synonyms.items():
            _unite(self.synonyms.setdefault(slot, {}), by_value)
        self.timezone = other.timezone or self.timezone
        self.credit = other.credit or self.credit


def _unite(lists: dict[str, list[str]], more: dict[str, list[str]]) -> None:
    for name, items in more.items():
        lists[name] = list(dict.fromkeys([*lists.get(name, ()), *items]))


@dataclass(slots=True)
class TownRecord:
    name: str
    venues: list[Venue] = field(default_factory=list)
    customs: Customs = field(default_factory=Customs)
    revision: int = 0
    """0 for a town that has never been stored."""
    next_id: int = 1
    """Dialogues remember venues by id, so none is ever given out twice."""
    edition: str | None = None
    """Which set of stored rows holds its venues. None: the town is new, or was deleted."""

    def build(self) -> Town:
        customs = self.customs
        return Town(
            self.name,
            self.venues,
            customs.extra_values,
            customs.synonyms,
            self.revision,
            customs.timezone,
            customs.credit,
        )
