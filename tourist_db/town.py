"""One revision of a town, indexed for search.

A set of venues is an int: bit `i` stands for `town.venues[i]`. A search is a few ANDs.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cicerone.acts import DONTCARE, canonical
from tourist_db import wants
from tourist_db.ontology import MIN_COVERAGE, derive
from tourist_db.venue import Venue

VenueSet = int
Constraints = Mapping[str, str]
"""Slot to want; see `tourist_db.wants`."""


class Town:
    def __init__(
        self,
        name: str,
        venues: Sequence[Venue],
        extra_values: Mapping[str, Iterable[str]] | None = None,
        synonyms: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
        revision: int = 0,
    ) -> None:
        self.name = name
        self.revision = revision
        self.venues = venues
        self.synonyms = synonyms or {}
        """Slot to canonical value to the operator's other words for it."""
        self.ontology = derive(venues, extra_values or {})
        self.everything: VenueSet = (1 << len(venues)) - 1
        self.index_of = {venue.id: index for index, venue in enumerate(venues)}
        self.names = self._indices("name")
        """Canonical name to the indices of the venues that bear it."""
        self._sets = {
            slot: {wants.UNSTATED: self.everything, DONTCARE: self.everything}
            | {value: self.set_of(found) for value, found in self._indices(slot).items()}
            for slot in self.ontology.values
        }
        self._known = {
            slot: self.set_of([i for i, venue in enumerate(venues) if slot in venue.facts])
            for slot in self.ontology.values
        }
        self._implied: dict[str, VenueSet] = defaultdict(int)
        for kind, described in self.ontology.types.items():
            for slot in described.searchable:
                if not self.ontology.is_yes_no(slot):
                    self._implied[slot] |= self.having("type", kind)

    def _indices(self, slot: str) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for index, venue in enumerate(self.venues):
            for value in venue.values(slot):
                found[canonical(value)].append(index)
        return dict(found)

    def set_of(self, indices: Sequence[int]) -> VenueSet:
        if len(indices) < 16:
            return sum(1 << index for index in set(indices))
        flags = np.zeros(len(self.venues), dtype=bool)
        flags[indices] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def can_search(self, slot: str) -> bool:
        return slot in self._sets or slot == "name"

    def known(self, slot: str) -> VenueSet:
        """The venues for which a want of this slot can be decided."""
        return self.everything if slot == "name" else self._known.get(slot, 0)

    def implied_by(self, slot: str) -> VenueSet:
        """The venues of the types that have this slot. A yes-or-no amenity implies no type."""
        return self._implied.get(slot, self.everything)

    def having(self, slot: str, want: str) -> VenueSet:
        """The venues known to meet a want. An unknown neither matches nor escapes an exclusion."""
        sets = self._sets.get(slot, {})
        if (found := sets.get(want)) is not None:
            return found
        if not wants.constrains(want):
            return self.everything
        found = 0
        for value in wants.values_of(want):
            if slot == "name":
                found |= self.set_of(self.names.get(value, ()))
            else:
                found |= sets.get(value, 0)
        return self.known(slot) & ~found if wants.is_exclusion(want) else found

    def matching(self, constraints: Iterable[tuple[str, str]]) -> VenueSet:
        """The venues that meet every want. With a name, the rest only picks among namesakes."""
        found, named = self.everything, 0
        for slot, want in constraints:
            if want:
                having = self.having(slot, want)
                found &= having
                if slot == "name" and want != DONTCARE and not wants.is_exclusion(want):
                    named = having
        return found or named

    def best(self, venues: VenueSet, constraints: Constraints, limit: int = 1) -> list[Venue]:
        """The first venues of a set, in the order in which to offer them."""
        chosen: list[Venue] = []
        while venues and len(chosen) < limit:
            lowest = venues & -venues
            chosen.append(self.venues[lowest.bit_length() - 1])
            venues ^= lowest
        return chosen

    def venue(self, venue_id: int | None) -> Venue | None:
        """None for a venue that has been deleted."""
        index = None if venue_id is None else self.index_of.get(venue_id)
        return None if index is None else self.venues[index]

    def set_of_ids(self, venue_ids: Iterable[int]) -> VenueSet:
        found = 0
        for venue_id in venue_ids:
            if (index := self.index_of.get(venue_id)) is not None:
                found |= 1 << index
        return found

    def tell(self, venue: Venue, slot: str, about: str | None, goal: Constraints) -> list[str]:
        """The answer to `request(slot, about)` or `confirm(slot, about)`; empty where unknown."""
        return venue.values(slot)

    def want_for(self, venue: Venue, slot: str) -> str:
        """A want of this slot that the venue meets."""
        values = venue.values(slot)
        return canonical(values[0]) if values and self.can_search(slot) else DONTCARE

    def open_questions(self, venues: VenueSet, stated: Constraints) -> list[str]:
        """The slots worth asking about to narrow these venues down, the best first."""
        if not venues & (venues - 1):
            return []
        first = self.venues[(venues & -venues).bit_length() - 1]
        kind = canonical(first.values("type")[0])
        if "type" not in stated and venues & ~self.having("type", kind):
            return ["type"]
        enough = MIN_COVERAGE * venues.bit_count()
        questions = []
        for slot in self.ontology.types[kind].askable:
            if slot not in stated:
                own = first.values(slot)
                differ = not own or venues & ~self.having(slot, canonical(own[0]))
                if differ and (venues & self._known[slot]).bit_count() >= enough:
                    questions.append(slot)
        return questions
