"""Whether a town's venues are open."""

import copy
import subprocess
import sys
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cached_property, reduce
from operator import and_, or_
from statistics import median_low
from zoneinfo import available_timezones

import numpy as np

from cicerone.caching import remembering
from cicerone.errors import Invalid
from tourist_db import bitsets, moments, schedule
from tourist_db.bitsets import VenueSet
from tourist_db.clock import Clock
from tourist_db.moments import DAY, Span, moment_of
from tourist_db.public_holidays import PublicHolidays
from tourist_db.revising import Edit, revised_array
from tourist_db.schedule import Minutes, Place, Schedule, bits
from tourist_db.venue import Venue
from tourist_db.vocabulary import HOURS

REGION_SLOTS = ("region", "state", "addr state", "county", "country", "city")
"""The facts that may name a part of the country with holidays of its own."""
SUN_DECIMALS = 1
"""Venues within a tenth of a degree share their sunrise, to the minute."""
CACHED_SPANS, CACHED_DAYS = 256, 40

UNKNOWN = Minutes(0, bits(0, DAY))
_LOOK_UP = """import sys, opening_hours
place = tuple(map(float, sys.argv[1:]))
print(opening_hours.OpeningHours("10:00-12:00", coords=place).next_change().tzinfo)"""

_Wording = tuple[Schedule | None, tuple[float, float] | None]
"""Hours, with a position if they follow the sun."""


class Openings(ABC):
    """When a town's venues are open, by their indices."""

    @abstractmethod
    def on(self, index: int, day: date) -> Minutes:
        """A venue's opening that belongs to this day, with what runs on past its midnight."""

    @abstractmethod
    def which(self, span: Span, closed: bool, since: datetime | None) -> VenueSet:
        """The venues known to be open in a span, or closed; with `since`, in the rest of it."""

    def timeline(self, index: int, day: date, days: int) -> Minutes:
        """A venue's minutes from this day's midnight on, the end of the night before included."""
        sure = possible = 0
        for ahead in range(days + 1):
            minutes = self.on(index, day + timedelta(ahead - 1))
            sure |= minutes.sure << ahead * DAY
            possible |= minutes.possible << ahead * DAY
        return Minutes(sure >> DAY, possible >> DAY)

    def is_open(self, index: int, span: Span, since: datetime | None = None) -> bool | None:
        """None where that can't be told."""
        days = [(self.on(index, day), asked) for day, asked in _asked(span, since).items()]
        if any(minutes.sure & asked for minutes, asked in days):
            return True
        return None if any(minutes.possible & asked for minutes, asked in days) else False

    def having(self, values: Sequence[str], closed: bool, clock: Clock) -> VenueSet:
        """The venues known to be open at one of these times, or closed at all of them.

        Of a stretch that has begun, only the rest counts: nobody is sent to a place that has shut.
        """
        now = clock.now()
        sets = [
            self.which(
                span, closed, now if clock.is_set and span.begins < now < span.ends else None
            )
            for value in values
            if (span := moments.span(value, clock))
        ]
        return reduce(and_ if closed else or_, sets) if sets else 0


class Timetable(Openings):
    """The venues' usual hours. Each wording is worked out once a day."""

    def __init__(self, venues: Sequence[Venue], timezone: str | None) -> None:
        self._venues, self._timezone = venues, timezone
        self._numbers: dict[_Wording, int] = {(None, None): 0}
        self._wording = np.array([self._number(venue) for venue in venues], int)
        self._derive()

    def revised(self, edits: Sequence[Edit], venues: Sequence[Venue]) -> "Timetable":
        timetable = copy.copy(self)
        timetable._venues, timetable._numbers = venues, self._numbers.copy()
        timetable._wording = revised_array(self._wording, edits, timetable._number)
        timetable._derive()
        return timetable

    def _derive(self) -> None:
        self.known = self._wording != 0
        """Per venue, whether its hours can be read."""
        self._day = remembering(CACHED_DAYS, Timetable._work_out_day, self)
        self._which = remembering(CACHED_SPANS, Timetable._find, self)

    def _number(self, venue: Venue) -> int:
        hours, position = schedule.read(venue.first(HOURS)), None
        if hours and hours.by_the_sun and venue.position:
            latitude, longitude = venue.position
            position = round(latitude, SUN_DECIMALS), round(longitude, SUN_DECIMALS)
        return self._numbers.setdefault((hours, position), len(self._numbers))

    @cached_property
    def holidays(self) -> PublicHolidays:
        places = {venue.first(slot) for venue in self._venues for slot in REGION_SLOTS}
        return PublicHolidays.of(self._timezone, places - {""})

    def _work_out_day(self, day: date) -> list[Minutes]:
        """Per wording."""
        anywhere = Place(self.holidays, self._timezone, None)
        return [
            hours.on(day, Place(self.holidays, self._timezone, at) if at else anywhere)
            if hours
            else UNKNOWN
            for hours, at in self._numbers
        ]

    def on(self, index: int, day: date) -> Minutes:
        minutes: Minutes = self._day(day)[self._wording[index]]
        return minutes

    def which(self, span: Span, closed: bool, since: datetime | None) -> VenueSet:
        found: VenueSet = self._which(span, closed, since)
        return found

    def _find(self, span: Span, closed: bool, since: datetime | None) -> VenueSet:
        flags = np.zeros(len(self._numbers), bool)
        for day, asked in _asked(span, since).items():
            flags |= [bool((m.possible if closed else m.sure) & asked) for m in self._day(day)]
        return bitsets.of_flags((flags ^ closed).take(self._wording))


def _asked(span: Span, since: datetime | None) -> dict[date, int]:
    """The minutes of a span, as each day that may own some of them counts them."""
    asked: dict[date, int] = defaultdict(int)
    for day in span.dates:
        passed = (since - moment_of(day, 0)) // timedelta(minutes=1) if since else 0
        if (start := max(span.start, passed)) < span.end:
            minutes = bits(start, span.end)
            asked[day - timedelta(1)] |= minutes << DAY
            asked[day] |= minutes
            if span.end > DAY:
                asked[day + timedelta(1)] |= minutes >> DAY
    return asked


def check_timezone(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in known:
        raise Invalid(f"There is no time zone {name!r}. Give one such as Europe/London.")
    return known[name.lower()]


def find_timezone(venues: Sequence[Venue]) -> str | None:
    """Only for venues that have hours: others need none."""
    return timezone_of(venues) if any(HOURS in venue.facts for venue in venues) else None


def timezone_of(venues: Sequence[Venue]) -> str | None:
    """The zone of the middle venue. The look-up keeps 100 MiB, so another process does it."""
    positions = [venue.position for venue in venues if venue.position]
    if not positions:
        return None
    command = [sys.executable, "-P", "-c", _LOOK_UP, *map(str, median_low(positions))]
    zone = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    return zone if zone in available_timezones() else None
