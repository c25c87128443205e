"""Distances, what counts as near, and areas derived from positions."""

import math
import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cicerone.acts import canonical
from tourist_db.bitsets import Indices
from tourist_db.venue import Venue

EARTH_RADIUS = 6_371_000.0
NEAR_METRES = 1000.0
"""A quarter of an hour on foot. In a whole region, near is a tenth of its typical radius."""
CENTRAL_SHARE = 1 / 3
MIN_CENTRE_METRES = 250.0
COMPASS = ("north", "east", "south", "west")
POSITION_DECIMALS = 3
"""About 100 m: enough to search by, and all that is kept of where a visitor is."""
ME = "me"
"""The value of `near` for wherever the visitor is at each turn."""
NEAREST = "nearest:"
"""Starts a value of `near` for which any distance will do, the shortest first."""

Position = tuple[float, float]
Floats = NDArray[np.float64]

_POINT = re.compile(r"(-?\d{1,2}\.\d+), ?(-?\d{1,3}\.\d+)")


def rough(position: Position) -> Position:
    return round(position[0], POSITION_DECIMALS), round(position[1], POSITION_DECIMALS)


def parse_point(value: str) -> Position | None:
    found = _POINT.fullmatch(value.removeprefix(NEAREST))
    return (float(found[1]), float(found[2])) if found else None


def spell_distance(metres: float) -> str:
    """No more exactly than a straight line from a rounded position deserves."""
    if metres < 75:
        return "less than 100 metres"
    if metres < 975:
        return f"about {round(metres / 50) * 50} metres"
    kilometres = round(metres / 1000, 1 if metres < 10_000 else 0)
    return f"about {kilometres:g} kilometre{'' if kilometres == 1 else 's'}"


def _directions(positions: Floats) -> Floats:
    """Unit vectors from the Earth's centre, which have no seam at the date line."""
    latitude, longitude = np.radians(positions).T
    ring = np.cos(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=-1)


class Map:
    """The positions of a town's venues, by their indices."""

    def __init__(self, venues: Sequence[Venue]) -> None:
        nowhere = (math.nan, math.nan)
        self._positions = np.array([v.position or nowhere for v in venues], float).reshape(-1, 2)
        self._directions = _directions(self._positions)
        self.located = ~np.isnan(self._positions[:, 0])
        found = np.flatnonzero(self.located)
        self._northwards = found[np.argsort(self._positions[found, 0])]
        self._latitudes = self._positions[self._northwards, 0]
        self.centre: Position | None = None
        self.near_metres = NEAR_METRES
        if len(found):
            central = [
                n for n in found.tolist() if venues[n].facts.get("area") in ("centre", "Centre")
            ]
            x, y, z = np.median(self._directions[central or found], axis=0)
            self.centre = (
                math.degrees(math.atan2(z, math.hypot(x, y))),
                math.degrees(math.atan2(y, x)),
            )
            self.near_metres = max(NEAR_METRES, np.median(self.metres(self.centre, found)) / 10)

    def metres(self, origin: Position, indices: Indices) -> Floats:
        """Great-circle distances; NaN for a venue that has no position."""
        chords = self._directions.take(indices, axis=0) - _directions(np.array(origin))
        halves = np.sqrt(np.einsum("ij,ij->i", chords, chords)) / 2
        distances: Floats = 2 * EARTH_RADIUS * np.arcsin(np.minimum(halves, 1))
        return distances

    def around(self, origin: Position) -> Indices:
        reach = math.degrees(self.near_metres / EARTH_RADIUS)
        south, north = np.searchsorted(self._latitudes, (origin[0] - reach, origin[0] + reach))
        band = self._northwards[south:north]
        return band[self.metres(origin, band) <= self.near_metres]

    def nearest(self, origin: Position, indices: Indices, limit: int) -> Indices:
        distances = np.nan_to_num(self.metres(origin, indices), nan=math.inf)
        if limit < len(indices):
            close = distances <= np.partition(distances, limit)[limit]
            indices, distances = indices[close], distances[close]
        return indices[np.argsort(distances, kind="stable")[:limit]]

    def with_areas(self, venues: Sequence[Venue]) -> Sequence[Venue]:
        """The venues, with the centre or a point of the compass for those that have no area.

        Where a town mostly names its districts, a missing one stays unknown.
        """
        if self.centre is None:
            return venues
        stated = [venue.values("area")[0] for venue in venues if "area" in venue.facts]
        own_names = {canonical(area) for area in set(stated)} - {"centre", *COMPASS}
        if len(stated) == len(venues) or (own_names and 2 * len(stated) >= len(venues)):
            return venues
        found = np.flatnonzero(self.located)
        distances = self.metres(self.centre, found)
        central = distances <= max(MIN_CENTRE_METRES, np.quantile(distances, CENTRAL_SHARE))
        north, east = (self._positions[found] - self.centre).T
        east = ((east + 180) % 360 - 180) * math.cos(math.radians(self.centre[0]))
        quarters = np.round(np.arctan2(east, north) / (math.pi / 2)).astype(int) % 4
        completed = list(venues)
        for index, inner, quarter in zip(found.tolist(), central, quarters.tolist(), strict=True):
            if "area" not in (facts := venues[index].facts):
                area = "centre" if inner else COMPASS[quarter]
                completed[index] = replace(venues[index], facts=facts | {"area": area})
        return completed
