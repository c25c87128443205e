"""Between "now" or "on Sunday evening" and the plain values of `open`. This reads the clock."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tourist_db.hours import DAWN, Span

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PARTS_OF_DAY = {
    "morning": "06:00-12:00",
    "lunchtime": "12:00-14:00",
    "afternoon": "12:00-17:00",
    "evening": "18:00-23:00",
    "night": "20:00-24:00",
    "late": "23:00-26:00",
}

_SPOKEN = re.compile(
    rf"(today|tomorrow|{'|'.join(WEEKDAYS)})(?: ({'|'.join(PARTS_OF_DAY)}|[0-2]\d:[0-5]\d))?"
)


def local_time(timezone: str | None) -> datetime:
    return datetime.now(ZoneInfo(timezone) if timezone else UTC).replace(tzinfo=None)


def resolve(spoken: str, timezone: str | None) -> str | None:
    """`now`, or a day with a time or a part of the day: `sunday`, `today 20:00`, `friday late`.

    None if it is none of these, or if it is `now` in a town whose time zone is unknown.
    """
    if Span.parse(spoken):
        return spoken
    now = local_time(timezone)
    if spoken == "now":
        return f"now {now:%Y-%m-%d %H:%M}" if timezone else None
    if not (found := _SPOKEN.fullmatch(spoken)):
        return None
    day, time = found.groups()
    ahead = (WEEKDAYS.index(day) - now.weekday()) % 7 if day in WEEKDAYS else int(day == "tomorrow")
    date = now.date() + timedelta(days=ahead)
    return f"{date} {PARTS_OF_DAY.get(time, time)}" if time else str(date)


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
