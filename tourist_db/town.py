"""One revision of a town, indexed for search."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

from cicerone.acts import DONTCARE, canonical
from cicerone.arrays import Floats
from cicerone.caching import remembering
from cicerone.wire.towns import TownSnapshot
from tourist_db import bitsets, geography, moments, ontology, prices, revising, wants
from tourist_db.bitsets import VenueSet as VenueSet
from tourist_db.clock import Clock
from tourist_db.closures import Closures
from tourist_db.completing import Completion
from tourist_db.events.programme import NO_EVENTS, Programme
from tourist_db.geography import Position, Route
from tourist_db.hours import Timetable
from tourist_db.notes.notebook import NO_NOTES, Notebook
from tourist_db.numbers import Numbers
from tourist_db.office import Office
from tourist_db.ontology import index_slot
from tourist_db.places import Places, places_of
from tourist_db.ranking import NEAREST_FIRST, ORDERS, Ranking, Viewpoint
from tourist_db.revising import Edit, Index, revised_set
from tourist_db.venue import Venue
from tourist_db.vocabulary import DISTANCE, HOURS, NEAR, OPEN, ORDER, PLACE, PRICE, vocabulary
from tourist_db.wants import NUMERIC_SLOTS, Bound, Want

Constraints = Mapping[str, Want]
Part = TypeVar("Part")

READY_SETS = 256
"""Kept per slot. A set is as long as the town, so those of any further values come and go."""
CACHED_SETS = 1024
OSM_CREDIT = "© OpenStreetMap contributors, ODbL (openstreetmap.org/copyright)"
_CLOSED_NOW = wants.none_of([moments.NOW])


class Town:
    __slots__ = ("__dict__", "__weakref__", "clock", "here")  # see `seen_from`
    notes: Notebook = NO_NOTES
    office: Office = Office()
    programme: Programme = NO_EVENTS
    _closures: Closures | None = None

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
        self._extra_values, self._own_synonyms = extra_values or {}, synonyms or {}
        self.clock = Clock(timezone)
        self.here: Position | None = None
        """Where the visitor is."""
        self.edits: Sequence[Edit] = ()
        """How it differs from the town that it was `revised` from."""
        self._parts: dict[Callable[[Town], Any], Any] = {}
        self.map = geography.Map(venues)
        stated = ontology.coverage_of(venues)
        self._completion = Completion(venues, stated, self.map)
        self.venues = self._completion.complete(venues, stated)
        self.ontology, self._indexes = ontology.derive(self.venues, self._extra_values)
        slots = self.ontology.coverage
        self.derived_areas = slots.get("area", 0) - stated["area"]
        self.index_of = {venue.id: index for index, venue in enumerate(venues)}
        self.numbers = Numbers(self.venues, slots)
        self.places = Places(self.venues)
        self.ranking = Ranking(self.venues, self.map, self.numbers)
        self.timetable = Timetable(venues, timezone) if HOURS in slots else None
        self._known = {slot: self._holders(self._indexes[slot]) for slot in self.ontology.values}
        self._known[PLACE] = self._holders(self.places.index)
        self._open_for_search({})

    def revised(self, venue_id: int, venue: Venue | None) -> "Town | None":
        """The next revision, in which one venue is added, changed or, for None, deleted.

        It costs little whatever the town's size, because the centre, the areas and the price bands
        stay as they are. None for a town's first position, rating or hours, which need them anew.
        """
        if venue and self._is_a_first(venue):
            return None
        town = copy.copy(self)
        venue = venue and self._completion.complete([venue], venue.facts)[0]
        edits = revising.edits_for(self.venues, self.index_of.get(venue_id), venue)
        town.revision, town.edits = self.revision + 1, edits
        town.venues = venues = revising.revised_list(self.venues, edits)
        town.index_of = revising.revised_indices(self.index_of, edits)
        town.ontology, town._indexes = ontology.revise(
            self.ontology, self._indexes, edits, venues, self._extra_values
        )
        town.map, town.numbers = self.map.revised(edits), self.numbers.revised(edits)
        town.places = self.places.revised(edits)
        town.ranking = self.ranking.revised(edits, town.map, town.numbers)
        town.timetable = self.timetable and self.timetable.revised(edits, venues)
        town._known = {
            slot: revised_set(self._known[slot], edits, partial(Venue.values, slot=slot))
            if slot in self.ontology.values
            else town._holders(town._indexes[slot])
            for slot in town.ontology.values
        }
        town._known[PLACE] = revised_set(self._known[PLACE], edits, places_of)
        town._open_for_search(revising.revised_sets(self._sets["type"], edits, "type"))
        town._parts = {kind: part.revised(town) for kind, part in self._parts.copy().items()}
        return town

    def part(self, kind: "Callable[[Town], Part]") -> Part:
        """An index of this town that another module keeps. It is made once, as `kind(town)`, and
        follows each edit through its method `revised(town)`. It must not hold the town."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        part: Part = self._parts[kind]
        return part

    def _is_a_first(self, venue: Venue) -> bool:
        lacking = {HOURS, "rating"}.difference(self.ontology.coverage)
        return not lacking.isdisjoint(venue.facts) or bool(venue.position and not self.map.centre)

    def _holders(self, index: Index) -> VenueSet:
        return self.set_of([number for holders in index.values() for number in holders])

    def _open_for_search(self, of_types: Mapping[str, VenueSet]) -> None:
        """Work out what is cheap to work out, and start the caches empty."""
        self.everything: VenueSet = (1 << len(self.venues)) - 1
        self.names = self._indexes["name"]
        """Canonical name to the indices of the venues that bear it."""
        self.synonyms = vocabulary().synonyms(self.ontology.values)
        """Slot to canonical value to other words for it: the operator's, and translations."""
        for slot, by_value in self._own_synonyms.items():
            known = self.synonyms.setdefault(slot, {})
            known |= {value: [*words, *known.get(value, ())] for value, words in by_value.items()}
        self._closures = None
        self._other_index = lru_cache(4)(partial(index_slot, self.venues))
        self._work_out = remembering(CACHED_SETS, Town._find, self)
        self._reachable = remembering(CACHED_SETS, Town._within_reach, self)
        self._known["name"] = self._known[ORDER] = self.everything
        self._known[NEAR] = self._known.get(NEAR, 0) | bitsets.of_flags(self.map.located)
        self._known[OPEN] = bitsets.of_flags(self.timetable.known) if self.timetable else 0
        self._known |= {slot: self.numbers.known(slot) for slot in NUMERIC_SLOTS - {"stars"}}
        self._sets: dict[str, dict[Want, VenueSet]] = {
            slot: dict.fromkeys((wants.UNSTATED, DONTCARE), self.everything)
            for slot, known in self._known.items()
            if known or slot in self._indexes or slot == ORDER
        }
        self.searchable = frozenset(self._sets)
        self.usual_count = {
            slot: sum(counts.values()) / len(counts)
            for slot, counts in self.ontology.values.items()
            if counts
        }
        """Per slot, the mean number of venues that have a value."""
        self._implied: dict[str, VenueSet] = defaultdict(int)
        for kind, described in self.ontology.types.items():
            of_kind = of_types.get(kind) or self.having("type", kind)
            if kind in of_types:
                self._sets["type"][kind] = of_kind
            for slot in described.searchable:
                if not self.ontology.is_yes_no(slot) and slot != NEAR:
                    self._implied[slot] |= of_kind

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
        from_osm = any(venue.is_from_osm for venue in self.venues)
        return "; ".join(filter(None, [self._credit, OSM_CREDIT if from_osm else None])) or None

    @property
    def openings(self) -> Closures:
        """When the venues are open: their usual hours, and the notices that override them."""
        if self._closures is None or self._closures.notes is not self.notes:
            usual, zone = self.timetable, self.timezone
            self._closures = Closures(usual, self.notes, self.venues, self.index_of, zone)
        return self._closures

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
        if slot in (OPEN, NEAR):
            # What these two mean changes from turn to turn, so only their parts are cached.
            return self._find(slot, want)
        if len(sets) < READY_SETS and want in self.ontology.values.get(slot, ()):
            return sets.setdefault(want, self._find(slot, want))
        return self._work_out(slot, want)

    def _find(self, slot: str, want: Want) -> VenueSet:
        if slot == ORDER:
            return self.everything
        if isinstance(want, Bound):
            return self.numbers.within(slot, want) if slot in NUMERIC_SLOTS else 0
        excluded, values = wants.is_exclusion(want), wants.values_of(want)
        if slot == OPEN and self.timetable:
            return self.openings.having(values, excluded, self.clock)
        found = 0
        for value in values:
            found |= self._sets[slot].get(value) or self._with_value(slot, value)
        return self.known(slot) & ~found if excluded else found

    def _with_value(self, slot: str, value: str) -> VenueSet:
        if slot == PLACE:
            return self.set_of(self.places.holders(value))
        if slot in NUMERIC_SLOTS and value not in self._indexes.get(slot, ()):
            return self.numbers.meeting(slot, value)
        found = self.set_of(self._indexes.get(slot, {}).get(value, ()))
        return found | self._around(value) if slot == NEAR else found

    def number(self, venue: Venue, slot: str) -> float | None:
        """A venue's `rating`, `stars`, `capacity` or `price`: the lowest that an adult pays."""
        number: float = self.numbers.of[slot].item(self.index_of[venue.id])
        return None if math.isnan(number) else number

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
        if landmark:
            return landmark.position
        place = self.programme.places.get(value.removeprefix(geography.NEAREST))
        return place or geography.parse_point(value)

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

    def best(
        self,
        venues: VenueSet,
        goal: Constraints,
        count: int = 1,
        *,
        fit: Floats | None = None,
        seed: int = 0,
        for_now: bool = False,
    ) -> list[Venue]:
        """The first venues of a set, in the order in which to offer them: see `ranking`.

        `fit` says, by index and from 0 to 1, how well each venue suits the visitor's wishes. The
        seed picks among equals. `for_now` prefers what is open, unless the goal has another time.
        """
        if not venues or count < 1:
            return []
        if isinstance(near := goal.get(NEAR), str) and (landmark := self.landmark(near)):
            venues = venues & ~self.set_of_ids([landmark.id]) or venues
        if venues.bit_count() == 1:
            return [self.venues[venues.bit_length() - 1]]
        if self.notes.notices and OPEN not in goal:
            shut = venues & self.openings.shut_on(self.clock.now().date())
            if shut not in (0, venues):
                ranked = partial(self.best, goal=goal, count=count, fit=fit, seed=seed)
                return [*ranked(venues ^ shut, for_now=for_now), *ranked(shut)][:count]
        timely = for_now and OPEN not in goal and self.clock.is_set
        view = self.viewpoint(goal, self.having(OPEN, _CLOSED_NOW) if timely else 0)
        return [self.venues[index] for index in self.ranking.first(venues, view, count, fit, seed)]

    def viewpoint(self, goal: Constraints, closed: VenueSet = 0) -> Viewpoint:
        near, order = goal.get(NEAR), goal.get(ORDER)
        origin = self._origin(near) if isinstance(near, str) else None
        if not isinstance(order, str) or order not in ORDERS:
            order = NEAREST_FIRST if origin else None
        return Viewpoint(order, origin or self.here, closed)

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
        if slot == PRICE or slot in prices.OTHER_PRICE_SLOTS:
            return prices.texts_of(venue)
        if slot == PLACE:
            return list(places_of(venue).values())
        if slot == DISTANCE:
            return [str(route)] if (route := self.route(venue, about, goal)) else []
        if slot == OPEN:
            when = about or moments.NOW
            span = moments.span(when, self.clock)
            index = self.index_of[venue.id]
            is_open = self.openings.is_open(index, span) if span else None
            return [] if is_open is None else ["yes" if is_open else "no"]
        if slot in self.ontology.coverage:
            return []
        return venue.values(vocabulary().slot(slot))  # a client may know it by its column's name

    def route(self, venue: Venue, start: str | None, goal: Constraints) -> Route | None:
        """From a value of `near`; without one, from the goal's, the visitor or the centre."""
        near = start or goal.get(NEAR, wants.UNSTATED)
        if near == "centre" and not self.map.is_region:
            origin, name = self.map.centre, geography.CENTRE
        elif isinstance(near, str) and wants.constrains(near):
            landmark = self.landmark(near)
            spot = near.removeprefix(geography.NEAREST)
            unnamed = spot if spot in self.programme.places else geography.VISITOR
            origin, name = self._origin(near), landmark.name if landmark else unnamed
        elif self.here or self.map.is_region:
            origin, name = self.here, geography.VISITOR
        else:
            origin, name = self.map.centre, geography.CENTRE
        return Route.between(origin, venue.position, name) if origin and venue.position else None

    def want_for(self, venue: Venue, slot: str) -> str:
        """A want of this slot that the venue meets."""
        values = venue.values(slot)
        return canonical(values[0]) if values and slot in self._indexes else DONTCARE
