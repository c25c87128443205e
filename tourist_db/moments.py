"""Between "now" or "on Sunday evening" and the plain values of `open`."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from tourist_db.clock import Clock

NOW = "now"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PARTS_OF_DAY = {
    "morning": "06:00-12:00",
    "lunchtime": "12:00-14:00",
    "afternoon": "12:00-17:00",
    "evening": "18:00-23:00",
    "night": "20:00-24:00",
    "late": "23:00-26:00",
}

DAWN = timedelta(hours=5)
"""A bar that closes at two on Saturday night is not thereby open on Sunday."""

_SPAN = re.compile(r"(now )?(\d{4}-\d\d-\d\d)(?: (\d\d):(\d\d)(?:-(\d\d):(\d\d))?)?")
_SPOKEN = re.compile(
    rf"(today|tomorrow|{'|'.join(WEEKDAYS)})(?: ({'|'.join(PARTS_OF_DAY)}|[0-2]\d:[0-5]\d))?"
)


@dataclass(slots=True, frozen=True)
class Span:
    """A stretch of the town's own time. A venue is open then if it is open for any of it."""

    start: datetime
    end: datetime

    @classmethod
    def parse(cls, value: str) -> "Span | None":
        """A value of `open`: `2027-01-03`, `2027-01-03 20:00`, `2027-01-03 18:00-22:00`, or
        `now 2027-01-03 20:00`."""
        if not (found := _SPAN.fullmatch(value)):
            return None
        try:
            day = datetime.fromisoformat(found[2])
        except ValueError:
            return None
        if not 1900 < day.year < 9000:
            return None
        if not found[3]:
            return cls(day + DAWN, day + timedelta(days=1))
        start = day + timedelta(hours=int(found[3]), minutes=int(found[4]))
        end = day + timedelta(hours=int(found[5] or 0), minutes=int(found[6] or 0))
        return cls(start, max(end, start + timedelta(minutes=1)))


def resolve(spoken: str, clock: Clock) -> str | None:
    """`now`, or a day with a time or a part of the day: `sunday`, `today 20:00`, `friday late`.

    None if it is none of these, or if it is `now` in a town whose time zone is unknown.
    """
    if Span.parse(spoken):
        return spoken
    now = clock.now()
    if spoken == NOW:
        return NOW if clock.is_set else None
    if not (found := _SPOKEN.fullmatch(spoken)):
        return None
    day, time = found.groups()
    ahead = (WEEKDAYS.index(day) - now.weekday()) % 7 if day in WEEKDAYS else int(day == "tomorrow")
    date = now.date() + timedelta(days=ahead)
    return f"{date} {PARTS_OF_DAY.get(time, time)}" if time else str(date)


def span(value: str, clock: Clock) -> Span | None:
    """The stretch of time that a value of `open` stands for."""
    if value == NOW and clock.is_set:
        return Span(now := clock.now(), now + timedelta(minutes=1))
    return Span.parse(value)


def spell(value: str) -> str:
    """What follows "open"."""
    span = Span.parse(value)
    if span is None or value.startswith("now"):
        return "now" if span else value
    time = value.partition(" ")[2]
    day = WEEKDAYS[(span.start - DAWN if time >= "24" else span.start).weekday()].title()
    part = next((name for name, hours in PARTS_OF_DAY.items() if hours == time), None)
    if part == "late":
        return f"late on {day}"
    if part:
        return f"on {day} {part}"
    if time >= "24:01":
        return f"on {day} night at {span.start:%H:%M}"
    if time:
        return f"on {day} at {'midnight' if time == '24:00' else f'{span.start:%H:%M}'}"
    return f"on {day}"
