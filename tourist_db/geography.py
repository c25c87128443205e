"""Distances, what counts as near, and areas derived from positions."""

import copy
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cicerone.arrays import Flags, Floats, Indices
from tourist_db.revising import Edit, revised_array
from tourist_db.venue import Venue

EARTH_RADIUS = 6_371_000.0
NEAR_METRES = 1000.0
"""A quarter of an hour on foot. In a whole region, near is a tenth of its typical radius."""
MAX_NEAR_METRES = 25_000.0
REGION_METRES = 12_000.0
"""Where half of the venues are further than this from their middle, they are not in one town."""
CENTRAL_SHARE = 1 / 3
MIN_CENTRE_METRES = 250.0
COMPASS = ("north", "east", "south", "west")
EIGHT_POINTS = (
    "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west",
)  # fmt: skip
POSITION_DECIMALS = 3
"""About 100 m: enough to search by, and all that is kept of where a visitor is."""
DETOUR = 1.3
"""How much longer the way through streets is than a straight line."""
METRES_PER_MINUTE = 80
MAX_WALK_MINUTES = 60
VISITOR, CENTRE = "you", "the centre"
ME = "me"
"""The value of `near` for wherever the visitor is at each turn."""
NEAREST = "nearest:"
"""Starts a value of `near` for which any distance will do, the shortest first."""

Position = tuple[float, float]

_POINT = re.compile(r"(-?\d{1,2}\.\d+), ?(-?\d{1,3}\.\d+)")


@dataclass(slots=True, frozen=True)
class Route:
    """The straight line to a venue."""

    metres: float
    direction: str
    origin: str
    """A landmark's name, `VISITOR` or `CENTRE`."""

    @classmethod
    def between(cls, start: Position, end: Position, origin: str) -> "Route":
        return cls(metres_between(start, end), direction(start, end), origin)

    def __str__(self) -> str:
        minutes = walking_minutes(self.metres)
        walk = f", about {minutes} min on foot" if 1 < minutes <= MAX_WALK_MINUTES else ""
        return f"{spell_distance(self.metres)} from {self.origin}{walk}"


def walking_minutes(metres: float) -> int:
    """An estimate from a straight line, rounded to five minutes from a quarter of an hour up."""
    minutes = metres * DETOUR / METRES_PER_MINUTE
    return max(1, round(minutes)) if minutes < 15 else 5 * round(minutes / 5)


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


def _position(venue: Venue) -> Position:
    return venue.position or (math.nan, math.nan)


def _positions(venues: Sequence[Venue]) -> Floats:
    return np.array([_position(venue) for venue in venues], float).reshape(-1, 2)


def _points(origin: Position, positions: Floats, parts: int) -> Floats:
    """Which of so many points of the compass each position lies at, clockwise from north."""
    north, east = (positions - origin).T
    east = ((east + 180) % 360 - 180) * math.cos(math.radians(origin[0]))
    points: Floats = np.round(np.arctan2(east, north) / (2 * math.pi / parts)) % parts
    return points


def metres_between(origin: Position, target: Position) -> float:
    return float(_metres(origin, _directions(np.array([target])))[0])


def direction(origin: Position, target: Position) -> str:
    """
    >>> direction((52.2, 0.1), (52.21, 0.115))
    'north-east'
    """
    return EIGHT_POINTS[int(_points(origin, np.array([target]), len(EIGHT_POINTS))[0])]


def _metres(origin: Position, directions: Floats) -> Floats:
    chords = directions - _directions(np.array(origin))
    halves = np.sqrt(np.einsum("ij,ij->i", chords, chords)) / 2
    distances: Floats = 2 * EARTH_RADIUS * np.arcsin(np.minimum(halves, 1))
    return distances


class Map:
    """The positions of a town's venues, by their indices."""

    def __init__(self, venues: Sequence[Venue]) -> None:
        self._positions = _positions(venues)
        self._directions = _directions(self._positions)
        found = np.flatnonzero(~np.isnan(self._positions[:, 0]))
        self._northwards = found[np.argsort(self._positions[found, 0])]
        self._latitudes = self._positions[self._northwards, 0]
        self.centre: Position | None = None
        self.from_centre = np.full(len(venues), math.nan)
        """In metres."""
        self.near_metres, self._central_metres = NEAR_METRES, MIN_CENTRE_METRES
        self.outskirts_metres = math.inf
        """Three venues in four are nearer to the centre."""
        self.is_region = False
        """The venues are spread over several towns, so that their centre means nothing."""
        if len(found):
            central = [
                n for n in found.tolist() if venues[n].facts.get("area") in ("centre", "Centre")
            ]
            x, y, z = np.median(self._directions[central or found], axis=0)
            self.centre = (
                math.degrees(math.atan2(z, math.hypot(x, y))),
                math.degrees(math.atan2(y, x)),
            )
            self.from_centre = _metres(self.centre, self._directions)
            shares = (CENTRAL_SHARE, 0.5, 0.75)
            inner, typical, self.outskirts_metres = np.quantile(
                self.from_centre[found], shares
            ).tolist()
            self.near_metres = min(max(NEAR_METRES, typical / 10), MAX_NEAR_METRES)
            self._central_metres = max(MIN_CENTRE_METRES, inner)
            self.is_region = typical > REGION_METRES

    @property
    def located(self) -> Flags:
        located: Flags = ~np.isnan(self.from_centre)
        return located

    def revised(self, edits: Sequence[Edit]) -> "Map":
        """The centre stays where it is, so the map must have one if a venue gains a position."""
        new = copy.copy(self)
        new._positions = revised_array(self._positions, edits, _position)
        new._directions = revised_array(
            self._directions, edits, lambda venue: _directions(np.array(_position(venue)))
        )
        new.from_centre = revised_array(self.from_centre, edits, self._from_centre)
        for edit in edits:
            stays = new._northwards != edit.index
            new._northwards, new._latitudes = new._northwards[stays], new._latitudes[stays]
            if edit.new and edit.new.position:
                at = np.searchsorted(new._latitudes, latitude := edit.new.position[0])
                new._northwards = np.insert(new._northwards, at, edit.index)
                new._latitudes = np.insert(new._latitudes, at, latitude)
        return new

    def _from_centre(self, venue: Venue) -> float:
        return metres_between(self.centre, _position(venue)) if self.centre else math.nan

    def metres(self, origin: Position, indices: Indices) -> Floats:
        """Great-circle distances; NaN for a venue that has no position."""
        return _metres(origin, self._directions.take(indices, axis=0))

    def around(self, origin: Position) -> Indices:
        reach = math.degrees(self.near_metres / EARTH_RADIUS)
        south, north = np.searchsorted(self._latitudes, (origin[0] - reach, origin[0] + reach))
        band = self._northwards[south:north]
        return band[self.metres(origin, band) <= self.near_metres]

    def compass_areas(self, venues: Sequence[Venue]) -> list[str | None]:
        """For each venue that has a position, the centre or a point of the compass."""
        if self.centre is None:
            return [None] * len(venues)
        positions = _positions(venues)
        central = _metres(self.centre, _directions(positions)) <= self._central_metres
        numbers = np.where(central, len(COMPASS), _points(self.centre, positions, len(COMPASS)))
        names = dict(enumerate((*COMPASS, "centre")))
        return [names.get(number) for number in numbers.tolist()]
