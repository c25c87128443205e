"""When an event is on: its times, checked, and its repeats, worked out by `dateutil`."""

from calendar import isleap, weekday
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from msgspec import Struct

from cicerone.errors import Invalid
from cicerone.wire.events import Event
from tourist_db.clock import check_time
from tourist_db.hours import check_timezone

FREQUENCIES = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
RULE_PARTS = frozenset({
    "FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", "BYMONTH", "BYMONTHDAY", "BYYEARDAY",
    "BYWEEKNO", "BYSETPOS",
})  # fmt: skip
_DATE_CHARACTERS = len("2027-01-09")


class Occurrence(Struct, frozen=True, gc=False):
    """In the town's own time. A day without times runs from midnight to midnight."""

    start: datetime
    end: datetime
    """The same as `start` where no end is given."""


def is_all_day(event: Event) -> bool:
    return len(event.start) == _DATE_CHARACTERS


def checked(event: Event, town_zone: str) -> Event:
    """The event with its times in one form: local, and to the minute."""
    zone = ZoneInfo(check_timezone(event.timezone) if event.timezone else town_zone)
    start = _local(event.start, "start", zone)
    end = _local(event.end, "end", zone) if event.end else None
    if isinstance(end, datetime) and not isinstance(start, datetime):
        end = end.date()
    elif end and isinstance(start, datetime) and not isinstance(end, datetime):
        end = None if end == start.date() else datetime.combine(end, time(23, 59))
    if end and end < start:
        raise Invalid(f"it ends ({event.end}) before it starts ({event.start}).")
    if (event.latitude is None) != (event.longitude is None):
        raise Invalid("it needs both `latitude` and `longitude`, or neither.")
    left_out = (_local(day, "exceptions", zone) for day in event.exceptions)
    return event.model_copy(
        update={
            "start": _written(start),
            "end": _written(end) if end and end != start else None,
            "repeats": _rule(event.repeats, start, zone) if event.repeats else None,
            "exceptions": sorted({_written(day)[:_DATE_CHARACTERS] for day in left_out}),
            "timezone": None if zone.key == town_zone else zone.key,
        }
    )


def _local(text: str, field: str, zone: ZoneInfo) -> date:
    moment = check_time(text, field)
    if len(text) <= _DATE_CHARACTERS:
        return moment.date()
    return moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment


def _written(moment: date) -> str:
    return moment.isoformat(timespec="minutes") if isinstance(moment, datetime) else str(moment)


def rule_parts(rule: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in rule.upper().removeprefix("RRULE:").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if name.strip()}


def _rule(text: str, start: date, zone: ZoneInfo) -> str:
    parts = rule_parts(text)
    mend = "Give a rule such as FREQ=WEEKLY;BYDAY=FR;UNTIL=20271231."
    if parts.get("FREQ") not in FREQUENCIES or not parts.keys() <= RULE_PARTS:
        raise Invalid(f"repeats: {text!r} is no daily, weekly, monthly or yearly rule. {mend}")
    if "UNTIL" in parts:
        last = _local(parts["UNTIL"], "repeats: UNTIL", zone)
        last = last if isinstance(last, datetime) else datetime.combine(last, time.max)
        parts["UNTIL"] = f"{last:%Y%m%dT%H%M%S}"
    # `dateutil` looks for a day that never comes until the year 9999, so try a like year near that.
    like = next(year for year in range(9950, 9990) if _calendar(year) == _calendar(start.year))
    endless = ";".join(f"{name}={value}" for name, value in parts.items() if name != "UNTIL")
    try:
        trial = rrulestr(endless, dtstart=datetime(like, start.month, start.day))
        comes = int(parts.get("INTERVAL", 1)) > 0 and next(iter(trial), None)
    except (ValueError, TypeError, IndexError, OverflowError):
        comes = None
    if not comes:
        raise Invalid(f"repeats: {text!r} is faulty, or names a day that never comes. {mend}")
    return ";".join(f"{name}={value}" for name, value in parts.items())


def _calendar(year: int) -> tuple[bool, int]:
    return isleap(year), weekday(year, 1, 1)


def occurrences(
    event: Event, town_zone: str | None, since: datetime, until: datetime
) -> Iterator[Occurrence]:
    """Of a checked event. A single one is given whenever it is; repeats only within these times."""
    start = datetime.fromisoformat(event.start)
    length = datetime.fromisoformat(event.end or event.start) - start
    length += timedelta(days=is_all_day(event))
    starts = [start]
    if event.repeats:
        rule = rrulestr(event.repeats, dtstart=start)
        starts = rule.between(max(since, start + length) - length, until, inc=True)
    left_out = set(map(date.fromisoformat, event.exceptions))
    for start in starts:
        if start.date() in left_out:
            continue
        if event.timezone and town_zone and not is_all_day(event):
            there = start.replace(tzinfo=ZoneInfo(event.timezone))
            start = there.astimezone(ZoneInfo(town_zone)).replace(tzinfo=None)
        yield Occurrence(start, start + length)
