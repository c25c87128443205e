"""The prices, ratings, stars and capacities of a town's venues, as numbers."""

import copy
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cicerone.arrays import Floats
from tourist_db import bitsets, prices
from tourist_db.bitsets import VenueSet
from tourist_db.revising import Edit, revised_array
from tourist_db.venue import Venue
from tourist_db.vocabulary import CAPACITY, PRICE, RATING, STARS
from tourist_db.wants import Bound

PRICE_LEVEL = "price level"
"""From 0 for free to 4 for `$$$$`: what is known of the price where no amount is."""
USUAL_SCALES = (5, 10, 20, 100)
MAX_STARS = 7


@dataclass(slots=True, frozen=True)
class Rating:
    score: float
    scale: float | None
    """What it is out of, where the file says."""


@lru_cache(1024)
def read_rating(text: str) -> Rating | None:
    """Files give 0 for a venue that nobody has rated.

    >>> read_rating("4,5/5"), read_rating("87%").scale, read_rating("0")
    (Rating(score=4.5, scale=5.0), 100.0, None)
    """
    match prices.tokens(text):
        case [float(score), "%", *_]:
            return Rating(score, 100.0)
        case [float(score), "/" | "of", float(scale), *_] | [
            float(score), "out", "of", float(scale), *_
        ]:  # fmt: skip
            return Rating(score, scale) if 0 < score <= scale else None
        case [float(score), *_] if 0 < score <= USUAL_SCALES[-1]:
            return Rating(score, None)
    return None


@lru_cache(256)
def read_stars(text: str) -> float | None:
    """
    >>> [read_stars(text) for text in ("3.0", "4 étoiles", "★★", "superior")]
    [3.0, 4.0, 2.0, None]
    """
    parts = prices.tokens(text)
    counts = [part for part in parts if isinstance(part, float)]
    counts = counts or [float(sum(part in ("*", "★", "⭐") for part in parts)) or math.inf]
    return counts[0] if len(counts) == 1 and counts[0] <= MAX_STARS else None


def _price(venue: Venue) -> float | None:
    price = prices.main_price(prices.texts_of(venue))
    return price.low if price else None


def _price_level(venue: Venue) -> float | None:
    if PRICE in venue.facts and (level := prices.read(venue.first(PRICE)).level):
        return level
    stated = venue.first("pricerange").lower()
    return prices.PRICE_RANGES.index(stated) if stated in prices.PRICE_RANGES else None


def _rating(venue: Venue) -> float | None:
    rating = read_rating(venue.first(RATING))
    return rating.score if rating else None


def _capacity(venue: Venue) -> float | None:
    parts = [part for text in venue.values(CAPACITY) for part in prices.tokens(text)]
    return max((part for part in parts if isinstance(part, float)), default=None) or None


READERS: dict[str, Callable[[Venue], float | None]] = {
    PRICE: _price,
    PRICE_LEVEL: _price_level,
    RATING: _rating,
    STARS: lambda venue: read_stars(venue.first(STARS)),
    CAPACITY: _capacity,
}


class Numbers:
    """One array for each of `READERS`, by the venues' indices, with NaN for what is unknown."""

    def __init__(self, venues: Sequence[Venue], slots: Collection[str]) -> None:
        """`slots` are all that the venues have, which saves looking for the others."""
        held = {*slots, PRICE_LEVEL}
        if "fee" in slots or any(map(prices.is_price_slot, slots)):
            held.add(PRICE)
        unknown = np.full(len(venues), math.nan)
        self.of: dict[str, Floats] = {
            slot: np.array([read(venue) for venue in venues], float) if slot in held else unknown
            for slot, read in READERS.items()
        }
        highest = float(np.nanmax(self.of[RATING], initial=0))
        self.rating_scale = next((top for top in USUAL_SCALES if highest <= top), highest)
        """What ratings seem to be out of."""

    def revised(self, edits: Sequence[Edit]) -> "Numbers":
        numbers = copy.copy(self)
        numbers.of = {s: revised_array(self.of[s], edits, read) for s, read in READERS.items()}
        return numbers

    def known(self, slot: str) -> VenueSet:
        return bitsets.of_flags(~np.isnan(self.of[slot]))

    def within(self, slot: str, bound: Bound) -> VenueSet:
        low = -math.inf if bound.low is None else bound.low
        high = math.inf if bound.high is None else bound.high
        return bitsets.of_flags((self.of[slot] >= low) & (self.of[slot] <= high))

    def meeting(self, slot: str, value: str) -> VenueSet:
        """For a bound as an act writes it, or for one amount: `<=80`, `80`, `free`."""
        exact = prices.read(value).low
        bound = Bound.parse(value) or (None if exact is None else Bound(exact, exact))
        return self.within(slot, bound) if bound else 0

    def share_of_full_marks(self, venue: Venue) -> float | None:
        """A venue's rating from 0 to 1, whatever its scale."""
        rating = read_rating(venue.first(RATING)) if RATING in venue.facts else None
        return min(rating.score / (rating.scale or self.rating_scale), 1) if rating else None
