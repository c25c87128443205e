"""A town as the simulator knows it: to draw goals from, to mishear, and to check answers by."""

from collections.abc import Mapping

from cicerone.acts import canonical
from cicerone.errors import Invalid
from tourist_db.town import Town, VenueSet
from tourist_db.venue import Venue


class World:
    def __init__(self, town: Town) -> None:
        if not town.venues:
            raise Invalid(f"{town.name} has no venues to draw goals from. Import some first.")
        self.town = town
        self.name = town.name
        ontology = town.ontology
        self.several_types = len(ontology.types) > 1
        self.values = {
            slot: list(counts)
            for slot, counts in ontology.values.items()
            if counts and (slot != "type" or self.several_types)
        }
        self.slots = list(self.values)
        self.requestable = [slot for slot in ontology.requestable if slot not in ("name", "type")]

    def matching(self, constraints: Mapping[str, str]) -> VenueSet:
        found = self.town.everything
        for slot, value in constraints.items():
            found &= self.town.having(slot, value)
        return found

    def fitting(self, name: str, constraints: Mapping[str, str]) -> list[Venue]:
        """The venues of this name that meet the constraints."""
        town, found = self.town, self.matching(constraints)
        return [town.venues[i] for i in town.names.get(canonical(name), ()) if found >> i & 1]
