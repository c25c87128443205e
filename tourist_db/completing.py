"""The facts that follow from a venue's others: its area from its position, and its price range
from its price. They are worked out when a town is indexed, and never stored."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from cicerone.acts import canonical
from cicerone.wire.turns import Facts
from tourist_db import prices
from tourist_db.geography import COMPASS, Map
from tourist_db.numbers import read_stars
from tourist_db.venue import Venue
from tourist_db.vocabulary import PRICE, STARS

CLEAR_DIFFERENCE = 0.15
"""A price within this share of the median is moderate, however many are dearer or cheaper."""


@dataclass(slots=True, frozen=True)
class PriceBands:
    """What is cheap and what is expensive for one type of venue: its lowest and highest thirds."""

    cheap_up_to: float
    expensive_from: float

    @classmethod
    def of(cls, amounts: Sequence[float]) -> "PriceBands":
        lower, median, upper = np.quantile(amounts, (1 / 3, 1 / 2, 2 / 3))
        return cls(
            min(lower, median * (1 - CLEAR_DIFFERENCE)), max(upper, median * (1 + CLEAR_DIFFERENCE))
        )

    def range_of(self, amount: float) -> str:
        if amount <= self.cheap_up_to:
            return "cheap"
        return "expensive" if amount >= self.expensive_from else "moderate"


class Completion:
    """Takes its measures from the whole town once, so that one edited venue can be completed."""

    def __init__(self, venues: Sequence[Venue], slots: Collection[str], town_map: Map) -> None:
        self._map = town_map
        self.gives_areas = _needs_compass(venues, town_map)
        amounts = defaultdict(list)
        for venue in venues if _has_prices(slots) else ():
            if (price := _price(venue)) and price.low:
                amounts[_kind(venue)].append(price.low)
        self._bands = {kind: PriceBands.of(of) for kind, of in amounts.items() if len(set(of)) > 1}

    def complete(self, venues: Sequence[Venue], slots: Collection[str]) -> list[Venue]:
        """`slots` are all that these venues have."""
        areas = self._map.compass_areas(venues) if self.gives_areas else [None] * len(venues)
        has_prices = _has_prices(slots)
        completed = []
        for venue, area in zip(venues, areas, strict=True):
            more = self._price_facts(venue) if has_prices else {}
            if area and "area" not in venue.facts:
                more["area"] = area
            stars = read_stars(venue.first(STARS)) if STARS in venue.facts else None
            if stars is not None and f"{stars:g}" != venue.facts[STARS]:
                more[STARS] = f"{stars:g}"
            completed.append(replace(venue, facts=venue.facts | more) if more else venue)
        return completed

    def _price_facts(self, venue: Venue) -> Facts:
        stated = venue.first("pricerange")
        if stated in prices.PRICE_RANGES:
            return {}
        if stated and (level := prices.level_of_range(stated)) is not None:
            return {"pricerange": prices.range_of_level(level)}
        if (price := _price(venue)) is None:
            return {}
        if price.level or price.low == 0:
            found = prices.range_of_level(price.level or 0)
        elif price.low and (bands := self._bands.get(_kind(venue))):
            found = bands.range_of(price.low)
        else:
            found = stated
        # A file's price range that is really a price is kept, to be told.
        kept: Facts = {PRICE: stated} if stated and not prices.texts_of(venue) else {}
        return kept | {"pricerange": found} if found else kept


def _has_prices(slots: Collection[str]) -> bool:
    return "pricerange" in slots or "fee" in slots or any(map(prices.is_price_slot, slots))


def _price(venue: Venue) -> prices.Price | None:
    """A price range in the file's own words, such as `upmarket`, is left as it is."""
    stated = venue.first("pricerange")
    if stated and stated not in prices.PRICE_RANGES:
        price = prices.read(stated)
        return price if price.low and prices.level_of_range(stated) is None else None
    return prices.main_price(prices.texts_of(venue))


def _kind(venue: Venue) -> str:
    return venue.first("type").lower()


def _needs_compass(venues: Sequence[Venue], town_map: Map) -> bool:
    """Not in a region, nor where the town mostly names its districts."""
    if town_map.centre is None or town_map.is_region:
        return False
    stated = [venue.first("area") for venue in venues if "area" in venue.facts]
    own_names = {canonical(area) for area in set(stated)} - {"centre", *COMPASS}
    return not own_names or 2 * len(stated) < len(venues)
