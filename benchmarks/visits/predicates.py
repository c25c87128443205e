"""Predicates over raw rows. Each gives True, False, or None where the row can't tell."""

import operator
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from opening_hours import OpeningHours, ParserError

from benchmarks.visits.towns import Point, Town

BOUND = re.compile(r"(<=|>=|<|>)\s*([\d.]+)")
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RANKS = {"free": 0, "cheap": 1, "moderate": 2, "expensive": 3}
PRICES = ("pricerange", "price.double", "price.single", "entrance fee", "Price", "price")
OSM_KINDS = {"amenity", "shop"}  # a place without the tag is not of that kind
# Prose and lists of tags: what they leave out is unknown, not denied.
OPEN_ENDED = {
    "*", "notes", "name", "Name", "NOMBRE", "nombre", "introduction", "signature", "Description",
    "FacilitiesAndServices", "Tags", "DESCRIPCION-ENTIDAD", "EQUIPAMIENTO",
}  # fmt: skip


class NoVenueError(Exception):
    """A check refers to the venue of an earlier turn, which gave none."""


@dataclass
class Scene:
    """What a predicate may refer to. `named` has the rows of each turn so far, its own first."""

    town: Town
    position: Point | None = None
    named: list = field(default_factory=list)
    listed: list = field(default_factory=list)

    def venue(self, reference=None):
        """The row meant by a turn's number or a predicate; by default, the latest discussed."""
        discussed = [row for rows in reversed(self.named) for row in rows]
        if reference is None:
            rows = discussed
        elif isinstance(reference, int):
            rows = self.named[reference - 1]
        else:
            rows = [row for row in discussed + self.town.rows if self.holds(reference, row)]
        if not rows:
            raise NoVenueError
        return rows[0]

    def point(self, place):
        if isinstance(place, list):
            return Point(*place)
        point = self.position if place == "me" else self.venue(place).point
        if point is None:
            raise NoVenueError
        return point

    def fitting(self, predicate):
        return [row for row in self.town.rows if self.holds(predicate, row)]

    def holds(self, predicate, row):
        unsure = False
        for key, wanted in predicate.items():
            result = self._term(key, wanted, row)
            if result is False:
                return False
            unsure |= result is None
        return None if unsure else True

    def _term(self, key, wanted, row):
        match key:
            case "not":
                return not self.holds(wanted, row)
            case "any":
                results = [self.holds(part, row) for part in wanted]
                return True if any(results) else None if None in results else False
            case "turn" if isinstance(wanted, list):
                turn, place = wanted
                return row in self.listed[turn - 1][place - 1 : place]
            case "turn":
                return row in self.named[wanted - 1]
            case "within":
                return row.point and row.point.km_to(self.point(wanted[1])) <= wanted[0]
            case "open":
                return is_open(row, datetime.fromisoformat(wanted))
        values = row.values(key)
        if bound := BOUND.fullmatch(wanted):
            amount = number(values[0]) if values else None
            return None if amount is None else ORDERS[bound[1]](amount, float(bound[2]))
        if any(re.search(wanted, value, re.I) for value in values):
            return True
        first = key.split("|")[0]
        if first in OSM_KINDS:
            return False
        return False if first in row.cells and first not in OPEN_ENDED else None


def number(value):
    """A cell as a number: its first figure, a price range's rank, or a count of currency signs."""
    if value in RANKS:
        return RANKS[value]
    if figure := re.search(r"\d+(\.\d+)?", value):
        return float(figure[0])
    return len(value) if len(set(value)) == 1 else None


def is_cheaper(row, other):
    """Whether any price that both rows have is lower in the first."""
    for column in PRICES:
        own, others = (number(r.cells.get(column, "")) for r in (row, other))
        if own is not None and others is not None and own < others:
            return True
    return False


def is_open(row, local_time):
    # The syntax wants the capitals that folding took off.
    hours = re.sub(
        r"\b(mo|tu|we|th|fr|sa|su|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b",
        lambda day: day[0].title(),
        row.cells.get("opening_hours", ""),
    )
    with suppress(ParserError):
        parsed = OpeningHours(re.sub(r"\b[ps]h\b", lambda holiday: holiday[0].upper(), hours))
        return None if parsed.is_unknown(local_time) else parsed.is_open(local_time)
    return None


def terms(predicate, negated=True):
    """Every key and value of a predicate, at any depth. `negated` takes in those under `not`."""
    for key, wanted in predicate.items():
        if key == "any":
            for part in wanted:
                yield from terms(part, negated)
        elif key != "not":
            yield key, wanted
        elif negated:
            yield from terms(wanted)


def columns_of(predicate, negated=True):
    return {column for key, _ in terms(predicate, negated) for column in key.split("|")}
