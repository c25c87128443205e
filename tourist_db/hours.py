"""Whether venues are open, by OpenStreetMap's syntax for opening hours."""

import re
import subprocess
import sys
from collections.abc import Sequence
from functools import cache, reduce
from importlib.resources import files
from operator import and_, or_
from statistics import median_low
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
from opening_hours import OpeningHours, State, validate

from cicerone.caching import remembering
from cicerone.errors import Invalid
from tourist_db import bitsets, moments
from tourist_db.bitsets import VenueSet
from tourist_db.clock import Clock
from tourist_db.moments import Span
from tourist_db.plain_hours import to_osm
from tourist_db.venue import Venue
from tourist_db.vocabulary import HOURS

MAX_CHARACTERS = 500
_LOOK_UP = """import sys, opening_hours
place = tuple(map(float, sys.argv[1:]))
print(opening_hours.OpeningHours("10:00-12:00", coords=place).next_change().tzinfo)"""
_SAYS_WHEN = re.compile(r"\d:\d\d|24/7|sunrise|sunset|dawn|dusk|closed|off")


class Timetable:
    """The hours of a town's venues, by their indices. Each wording is parsed once."""

    def __init__(self, venues: Sequence[Venue], timezone: str | None) -> None:
        self._zone = ZoneInfo(timezone) if timezone else None
        self._country = _countries().get(timezone) if timezone else None
        numbers: dict[str, int] = {}
        self._wording = np.array(
            [numbers.setdefault(str(v.facts.get(HOURS, "")), len(numbers)) for v in venues], int
        )
        _, examples = np.unique(self._wording, return_index=True)
        self._rules = [
            self._parse(text, venues[n]) for text, n in zip(numbers, examples, strict=True)
        ]
        self._which = remembering(256, Timetable._find, self)
        self.known = np.array([rule is not None for rule in self._rules], bool)[self._wording]

    def _parse(self, text: str, example: Venue) -> OpeningHours | None:
        if not text or len(text) > MAX_CHARACTERS:
            return None
        rules = text if _SAYS_WHEN.search(text) and validate(text) else to_osm(text)
        if not rules or not validate(rules):
            return None
        by_the_sun = any(word in rules for word in ("sun", "dawn", "dusk"))
        if by_the_sun and not (self._zone and example.position):
            return None
        return OpeningHours(
            rules,
            self._zone if by_the_sun else None,
            self._country if "PH" in rules and _has_holidays(self._country) else None,
            example.position if by_the_sun else None,
            auto_country=False,
            auto_timezone=False,
            max_interval_days=2,
        )

    def is_open(self, index: int, span: Span) -> bool | None:
        return _is_open(self._rules[self._wording[index]], span)

    def having(self, values: Sequence[str], closed: bool, clock: Clock) -> VenueSet:
        """The venues known to be open at one of these times, or closed at all of them."""
        spans = filter(None, (moments.span(value, clock) for value in values))
        sets = [self._which(span, not closed) for span in spans]
        return reduce(and_ if closed else or_, sets) if sets else 0

    def _find(self, span: Span, are_open: bool) -> VenueSet:
        flags = np.array([_is_open(rule, span) is are_open for rule in self._rules], bool)
        return bitsets.of_flags(flags.take(self._wording))


def _is_open(rule: OpeningHours | None, span: Span) -> bool | None:
    if rule is None:
        return None
    answer: bool | None = False
    for _, _, state, comment in rule.intervals(span.start, span.end):
        # A comment is a condition that only a person can judge: "by appointment".
        if state == State.OPEN and not comment:
            return True
        if state != State.CLOSED:
            answer = None
    return answer


@cache
def _countries() -> dict[str, str]:
    """Each time zone's country, whose public holidays apply."""
    lines = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines()
    return {line.split("\t")[2]: line[:2] for line in lines if not line.startswith("#")}


@cache
def _has_holidays(country: str | None) -> bool:
    try:
        OpeningHours("24/7", country=country)
    except Exception:  # the library does not export the class of its error
        return False
    return True


def check_timezone(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in known:
        raise Invalid(f"There is no time zone {name!r}. Give one such as Europe/London.")
    return known[name.lower()]


def find_timezone(venues: Sequence[Venue]) -> str | None:
    """The zone of the middle venue. The look-up keeps 100 MiB, so another process does it."""
    positions = [venue.position for venue in venues if venue.position]
    if not positions or not any(HOURS in venue.facts for venue in venues):
        return None
    command = [sys.executable, "-P", "-c", _LOOK_UP, *map(str, median_low(positions))]
    zone = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    return zone if zone in available_timezones() else None
