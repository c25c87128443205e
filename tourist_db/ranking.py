"""The order in which to offer venues.

A venue's merit is the sum of the signals below. Where the visitor asks for an order (the cheapest,
the nearest), that comes before merit, and how well a venue fits their wishes comes before both.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec import Struct

from cicerone.arrays import Floats, Indices
from cicerone.caching import remembering
from tourist_db import bitsets
from tourist_db.bitsets import VenueSet
from tourist_db.geography import Map, Position
from tourist_db.numbers import PRICE_LEVEL, Numbers
from tourist_db.revising import Edit, revised_array
from tourist_db.value_words import SERVICES
from tourist_db.venue import Venue
from tourist_db.vocabulary import HOURS, PRICE, RATING, STARS

CHEAPEST, DEAREST, BEST, NEAREST_FIRST = ORDERS = ("cheapest", "dearest", "best", "nearest")
ORDER_OF = {"cheaper": CHEAPEST, "dearer": DEAREST, "better": BEST, "closer": NEAREST_FIRST}

NEARNESS = 1.0
"""At the visitor's feet or the centre. It is half of this at twice what counts as near."""
UNLOCATED = 0.4
"""The share of that for a venue whose position is unknown."""
RATED = 2.0
"""For a whole scale above or below `USUAL_RATING`: 4.5 of 5 gains 0.2."""
USUAL_RATING = 0.8
HIGHLIGHT = 0.5
CLOSED = -0.4
DETAIL = 0.06
"""For each of `DETAILS` that is known."""
DETAILS = frozenset({"address", "phone", "website", "description", "pricerange", HOURS})
ONE_KIND = 0.3
"""Divided by the number of its types: a stadium with a café is the last café to offer."""
SERVICE = -3.0
EQUAL_MERIT = 0.1
"""Venues this close to the best take turns at being offered first."""
EQUAL_FIT = 0.05
CACHED_RANKINGS = 512


class Viewpoint(Struct, frozen=True, gc=False):
    """What one visitor's ranking depends on."""

    order: str | None = None
    origin: Position | None = None
    """Where distances count from, if not from the centre."""
    closed: VenueSet = 0
    """The venues that are known to be closed at present."""


@dataclass(slots=True, frozen=True)
class _Leaders:
    indices: Indices
    """The best first."""
    equals: int
    """How many of the first are as good as one another."""


class Ranking:
    def __init__(self, venues: Sequence[Venue], town_map: Map, numbers: Numbers) -> None:
        self._attach(town_map, numbers)
        self.ids = np.array([venue.id for venue in venues], int)
        self._merit = np.array([self._own_merit(venue) for venue in venues], float)

    def _attach(self, town_map: Map, numbers: Numbers) -> None:
        self._map, self._numbers = town_map, numbers
        self._recall = remembering(CACHED_RANKINGS, Ranking._leaders, self)

    def revised(self, edits: Sequence[Edit], town_map: Map, numbers: Numbers) -> "Ranking":
        ranking = copy.copy(self)
        ranking._attach(town_map, numbers)
        ranking.ids = revised_array(self.ids, edits, lambda venue: venue.id)
        ranking._merit = revised_array(self._merit, edits, self._own_merit)
        return ranking

    def _own_merit(self, venue: Venue) -> float:
        facts = venue.facts
        kinds = facts.get("type", "")
        merit = DETAIL * len(DETAILS.intersection(facts))
        merit += _merit_of_kinds(kinds) if isinstance(kinds, str) else _merit_of_kinds(*kinds)
        if (share := self._numbers.share_of_full_marks(venue)) is not None:
            merit += RATED * (share - USUAL_RATING)
        return merit + HIGHLIGHT if facts.get("highlight") == "yes" else merit

    def first(
        self, venues: VenueSet, view: Viewpoint, count: int, fit: Floats | None, seed: int
    ) -> list[int]:
        """The indices of the best few. The seed picks which of several equals comes first."""
        rank = self._recall if fit is None else self._leaders
        leaders = rank(venues, view, count, fit)
        indices, equals = leaders.indices, leaders.equals
        start = seed % equals
        chosen: list[int] = indices[start : min(start + count, equals)].tolist()
        if len(chosen) < count:
            chosen += indices[:start][: count - len(chosen)].tolist()
            chosen += indices[equals:][: count - len(chosen)].tolist()
        return chosen

    def _leaders(
        self, venues: VenueSet, view: Viewpoint, count: int, fit: Floats | None
    ) -> _Leaders:
        indices = bitsets.indices(venues)
        keys = [] if fit is None else [(fit[indices].max() - fit[indices]) // EQUAL_FIT]
        if view.order:
            keys.append(np.nan_to_num(self.sort_key(indices, view), nan=math.inf))
        if keys:
            kept = _contenders(keys[0], count, 0)
            indices, keys = indices[kept], [key[kept] for key in keys]
        demerit = -self._merits(indices, view)
        if not keys:
            kept = _contenders(demerit, count, EQUAL_MERIT)
            indices, demerit = indices[kept], demerit[kept]
        order = np.lexsort([self.ids[indices], demerit, *keys[::-1]])
        equal = demerit <= demerit[order[0]] + EQUAL_MERIT
        for key in keys:
            equal &= key == key[order[0]]
        equals = int(equal.sum())
        return _Leaders(indices[order[: max(count, equals)]], equals)

    def _merits(self, indices: Indices, view: Viewpoint) -> Floats:
        merits: Floats = self._merit[indices]
        if view.origin or not self._map.is_region:
            nearness = 1 / (1 + self._metres(indices, view) / (2 * self._map.near_metres))
            merits += NEARNESS * np.where(np.isnan(nearness), UNLOCATED, nearness)
        if view.closed:
            merits += CLOSED * bitsets.flags(view.closed, len(self._merit))[indices]
        return merits

    def _metres(self, indices: Indices, view: Viewpoint) -> Floats:
        if view.origin:
            return self._map.metres(view.origin, indices)
        if self._map.is_region:
            return np.full(len(indices), math.nan)
        return self._map.from_centre[indices]

    def sort_key(self, indices: Indices, view: Viewpoint) -> Floats:
        """What the view's order sorts these venues by, the lowest first; NaN where unknown."""
        numbers = self._numbers.of
        if view.order == NEAREST_FIRST:
            return self._metres(indices, view)
        if view.order == BEST:
            ratings = numbers[RATING][indices]
            return -(numbers[STARS][indices] if np.isnan(ratings).all() else ratings)
        costs = _costs(numbers[PRICE][indices], numbers[PRICE_LEVEL][indices])
        return costs if view.order == CHEAPEST else -costs


@lru_cache(1024)
def _merit_of_kinds(*kinds: str) -> float:
    is_service = SERVICES.issuperset(map(str.lower, kinds))
    return ONE_KIND / len(kinds) + (SERVICE if is_service else 0)


def _contenders(key: Floats, count: int, slack: float) -> Indices:
    """The places of the lowest few and of all that tie with them, which spares sorting the rest."""
    if count >= len(key):
        return np.arange(len(key))
    cut = max(np.partition(key, count - 1)[count - 1], key.min() + slack)
    return np.flatnonzero(key <= cut)


def _costs(amounts: Floats, levels: Floats) -> Floats:
    """A venue that has only a price range is placed where that range lies among the amounts."""
    unknown = np.isnan(amounts)
    if unknown.all():
        return levels
    if unknown.any():
        usual = [0, *np.quantile(amounts[~unknown], (1 / 6, 1 / 2, 5 / 6))]
        return np.where(unknown, np.interp(levels, range(len(usual)), usual), amounts)
    return amounts
