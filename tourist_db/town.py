"""One revision of a town, indexed for search."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property, lru_cache, partial

import numpy as np

from cicerone.acts import DONTCARE, canonical
from cicerone.caching import remembering
from cicerone.wire.towns import TownSnapshot
from tourist_db import bitsets, geography, moments, wants
from tourist_db.bitsets import VenueSet as VenueSet
from tourist_db.clock import Clock
from tourist_db.geography import Position
from tourist_db.hours import Timetable
from tourist_db.ontology import MIN_COVERAGE, derive, index_slot
from tourist_db.venue import Venue
from tourist_db.vocabulary import DISTANCE, HOURS, NEAR, OPEN, OSM_ID, vocabulary
from tourist_db.wants import Want

Constraints = Mapping[str, Want]

READY_SETS = 256
"""Per slot. A set is as long as the town, so those of rarer values are made on demand."""
CACHED_SETS = 1024
OSM_CREDIT = "© OpenStreetMap contributors, ODbL (openstreetmap.org/copyright)"


class Town:
    __slots__ = ("__dict__", "__weakref__", "clock", "here")  # see `seen_from`

    def __init__(
        self,
        name: str,
        venues: Sequence[Venue],
        extra_values: Mapping[str, Iterable[str]] | None = None,
        synonyms: Mapping[str, Mapping[str, Sequence[str]]] | None = None,
        revision: int = 0,
        timezone: str | None = None,
        credit: str | None = None,
    ) -> None:
        self.name, self.revision, self.timezone, self._credit = name, revision, timezone, credit
        self.clock = Clock(timezone)
        self.here: Position | None = None
        """Where the visitor is."""
        self.map = geography.Map(venues)
        self.venues = self.map.with_areas(venues)
        self.derived_areas = sum(a is not b for a, b in zip(venues, self.venues, strict=True))
        self.ontology, self._indexes = derive(self.venues, extra_values or {})
        self.synonyms = vocabulary().synonyms(self.ontology.values)
        """Slot to canonical value to other words for it: the operator's, and translations."""
        for slot, by_value in (synonyms or {}).items():
            known = self.synonyms.setdefault(slot, {})
            known |= {value: [*words, *known.get(value, ())] for value, words in by_value.items()}
        self.everything: VenueSet = (1 << len(venues)) - 1
        self.index_of = {venue.id: index for index, venue in enumerate(venues)}
        self.names = self._indexes["name"]
        """Canonical name to the indices of the venues that bear it."""
        self.timetable = Timetable(venues, timezone) if HOURS in self.ontology.coverage else None
        self._other_index = lru_cache(4)(partial(index_slot, self.venues))
        self._work_out = remembering(CACHED_SETS, Town._find, self)
        self._reachable = remembering(CACHED_SETS, Town._within_reach, self)
        self._sets: dict[str, dict[Want, VenueSet]] = {}
        self._known = {"name": self.everything}
        for slot in self.ontology.values:
            index = self._indexes[slot]
            ready = [] if slot == NEAR else sorted(index, key=lambda value: -len(index[value]))
            self._sets[slot] = {value: self.set_of(index[value]) for value in ready[:READY_SETS]}
            self._known[slot] = self.set_of([n for numbers in index.values() for n in numbers])
        if self.map.centre:
            self._known[NEAR] = self._known.get(NEAR, 0) | bitsets.of_flags(self.map.located)
        if self.timetable and self.timetable.known.any():
            self._known[OPEN] = bitsets.of_flags(self.timetable.known)
        for slot in self._known:
            sets = self._sets.setdefault(slot, {})
            sets[wants.UNSTATED] = sets[DONTCARE] = self.everything
        self.searchable = frozenset(self._sets)
        self.usual_count = {
            slot: sum(counts.values()) / len(counts)
            for slot, counts in self.ontology.values.items()
            if counts
        }
        """Per slot, the mean number of venues that have a value."""
        self._shared = remembering(CACHED_SETS, Town._shared_with, self)
        self._implied: dict[str, VenueSet] = defaultdict(int)
        for kind, described in self.ontology.types.items():
            for slot in described.searchable:
                if not self.ontology.is_yes_no(slot) and slot != NEAR:
                    self._implied[slot] |= self.having("type", kind)

    @classmethod
    def of(cls, snapshot: TownSnapshot) -> "Town":
        venues = [Venue(number, facts) for number, facts in enumerate(snapshot.venues)]
        return cls(snapshot.name, venues, snapshot.extra_values)

    def seen_from(self, here: Position | None, at: datetime | None) -> "Town":
        """The same town for one turn, with its own `me` and `now`. All else is shared."""
        view = object.__new__(Town)
        view.__dict__, view.here, view.clock = self.__dict__, here, Clock(self.timezone, at)
        return view

    @cached_property
    def credit(self) -> str | None:
        """What has to be shown beside the town's data."""
        from_osm = any(OSM_ID.fullmatch(venue.source_id or "") for venue in self.venues)
        return "; ".join(filter(None, [self._credit, OSM_CREDIT if from_osm else None])) or None

    def set_of(self, indices: Sequence[int]) -> VenueSet:
        return bitsets.of_indices(indices, len(self.venues))

    def can_search(self, slot: str) -> bool:
        return slot in self._sets

    def known(self, slot: str) -> VenueSet:
        """The venues for which a want of this slot can be decided."""
        return self._known.get(slot, 0)

    def implied_by(self, slot: str) -> VenueSet:
        """The venues of the types that have this slot. A yes-or-no amenity implies no type."""
        return self._implied.get(slot, self.everything)

    def having(self, slot: str, want: Want) -> VenueSet:
        """The venues known to meet a want. An unknown neither matches nor escapes an exclusion."""
        sets = self._sets.get(slot)
        if sets is None:
            return 0 if wants.constrains(want) else self.everything
        found = sets.get(want)
        if found is not None:
            return found
        # What these two mean changes from turn to turn, so only their parts are cached.
        return self._find(slot, want) if slot in (OPEN, NEAR) else self._work_out(slot, want)

    def _find(self, slot: str, want: Want) -> VenueSet:
        excluded, values = wants.is_exclusion(want), wants.values_of(want)
        if slot == OPEN and self.timetable:
            return self.timetable.having(values, excluded, self.clock)
        found, index = 0, self._indexes.get(slot, {})
        for value in values:
            found |= self._sets[slot].get(value) or self.set_of(index.get(value, ()))
            if slot == NEAR:
                found |= self._around(value)
        return self.known(slot) & ~found if excluded else found

    def scan(self, slot: str, values: Iterable[str]) -> VenueSet:
        """The venues that have one of these values of a slot that dialogues don't search by."""
        index = self._other_index(slot)
        return self.set_of([number for value in values for number in index.get(value, ())])

    def landmark(self, value: str) -> Venue | None:
        """The venue that a value of `near` names: `the castle`, or among namesakes `costa #12`."""
        value = value.removeprefix(geography.NEAREST)
        name, _, number = value.rpartition(" #")
        if name and value not in self.names and number.isdecimal() and len(number) < 10:
            return self.venue(int(number))
        namesakes = (self.venues[index] for index in self.names.get(value, ()))
        return next((venue for venue in namesakes if venue.position), None)

    def near_want(self, venue: Venue) -> str:
        name = canonical(venue.name)
        return name if len(self.names[name]) == 1 else f"{name} #{venue.id}"

    def can_place(self, value: str) -> bool:
        """Whether it is known what is near this."""
        return value in self._indexes.get(NEAR, ()) or self._origin(value) is not None

    def _origin(self, value: str) -> Position | None:
        if value.removeprefix(geography.NEAREST) == geography.ME:
            return self.here
        landmark = self.landmark(value)
        return landmark.position if landmark else geography.parse_point(value)

    def _around(self, value: str) -> VenueSet:
        if (origin := self._origin(value)) is None:
            return 0
        found = self._reachable(None if value.startswith(geography.NEAREST) else origin)
        landmark = self.landmark(value)
        return found & ~self.set_of_ids([landmark.id]) if landmark else found

    def _within_reach(self, origin: Position | None) -> VenueSet:
        """With no origin, any distance will do."""
        if origin is None:
            return bitsets.of_flags(self.map.located)
        return bitsets.of_indices(self.map.around(origin), len(self.venues))

    def matching(self, constraints: Iterable[tuple[str, Want]]) -> VenueSet:
        """The venues that meet every want. With a name, the rest only picks among namesakes."""
        found = everything = self.everything
        named, ready = 0, self._sets
        for slot, want in constraints:
            if not want:
                continue
            having = (slot in ready and ready[slot].get(want)) or self.having(slot, want)
            if having is not everything:
                found = having if found is everything else found & having
                if slot == "name" and not wants.is_exclusion(want):
                    named = having
        return found or named

    def best(self, venues: VenueSet, constraints: Constraints, limit: int = 1) -> list[Venue]:
        """The first venues of a set, in the order in which to offer them: the nearest first."""
        if not venues or limit < 1:
            return []
        if isinstance(near := constraints.get(NEAR), str) and (origin := self._origin(near)):
            if landmark := self.landmark(near):
                venues = venues & ~self.set_of_ids([landmark.id]) or venues
            order = self.map.nearest(origin, bitsets.indices(venues), limit)
            return [self.venues[index] for index in order.tolist()]
        if limit > 8:
            return [self.venues[index] for index in bitsets.indices(venues)[:limit].tolist()]
        chosen: list[Venue] = []
        while True:
            index = bitsets.first(venues)
            chosen.append(self.venues[index])
            if len(chosen) == limit or venues.bit_length() == index + 1:
                return chosen
            venues ^= 1 << index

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
        if slot in venue.facts:
            return venue.values(slot)
        if slot == DISTANCE:
            return self._distance(venue, about or goal.get(NEAR, ""))
        if slot == OPEN:
            when = about or moments.NOW
            span = moments.span(when, self.clock)
            index = self.index_of[venue.id]
            is_open = self.timetable.is_open(index, span) if span and self.timetable else None
            return [] if is_open is None else ["yes" if is_open else "no"]
        if slot in self.ontology.coverage:
            return []
        return venue.values(vocabulary().slot(slot))  # a client may know it by its column's name

    def _distance(self, venue: Venue, near: Want) -> list[str]:
        """From a landmark or the visitor or, where neither is given, from the centre."""
        if not wants.constrains(near) or wants.is_exclusion(near):
            origin, place = self.map.centre, "the centre"
        elif not isinstance(near, str):
            return []
        else:
            landmark = self.landmark(near)
            origin, place = self._origin(near), landmark.name if landmark else "you"
        if origin is None:
            return []
        metres = self.map.metres(origin, np.array([self.index_of[venue.id]]))[0]
        return [] if math.isnan(metres) else [f"{geography.spell_distance(metres)} from {place}"]

    def want_for(self, venue: Venue, slot: str) -> str:
        """A want of this slot that the venue meets."""
        values = venue.values(slot)
        return canonical(values[0]) if values and self.can_search(slot) else DONTCARE

    def open_questions(self, venues: VenueSet, stated: Constraints) -> list[str]:
        """The slots worth asking about to narrow these venues down, the best first."""
        if not venues or (index := bitsets.first(venues)) + 1 == venues.bit_length():
            return []
        kind = stated.get("type", "")
        if not isinstance(kind, str) or kind not in self.ontology.types:
            kind = canonical(self.venues[index].first("type"))
        if "type" not in stated and venues & self.having("type", kind) != venues:
            return ["type"]
        questions = []
        for slot in self.ontology.types[kind].askable:
            # Where the visitor has said what to be near, the area is settled.
            if slot in stated or (slot == "area" and NEAR in stated):
                continue
            known = self._known[slot]
            holes = known != self.everything
            if holes and (venues & known).bit_count() < MIN_COVERAGE * venues.bit_count():
                continue
            if venues & self._shared(index, slot) != venues:
                questions.append(slot)
        return questions

    def _shared_with(self, index: int, slot: str) -> VenueSet:
        """The venues that have this one's first value of a slot."""
        own = self.venues[index].first(slot)
        return self.having(slot, canonical(own)) if own else 0
