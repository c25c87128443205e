"""Days and times in words."""

from datetime import date

from tourist_db import moments
from tourist_db.moments import DAWN, DAY, NOW, PARTS_OF_DAY, TONIGHT, WEEKDAYS, Span, digits

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip

_PARTS = {times: part for part, times in PARTS_OF_DAY.items()} | {
    TONIGHT: "night",
    "07:00-10:30": "morning for breakfast",
    "14:00-17:00": "afternoon after lunch",
}
_PARTS_OF_A_DATE = {"lunchtime": "at lunchtime", "night": "at night", "late": "late at night"}


def clock_time(minute: int) -> str:
    """A time of day, from the minutes since midnight.

    >>> clock_time(9 * 60), clock_time(16 * 60 + 30), clock_time(24 * 60)
    ('9 am', '4:30 pm', 'midnight')
    """
    hour, past = divmod(minute % DAY, 60)
    if not past and hour % 12 == 0:
        return "noon" if hour else "midnight"
    return f"{hour % 12 or 12}{f':{past:02}' if past else ''} {'am' if hour < 12 else 'pm'}"


def day_name(day: date, today: date | None) -> str:
    """The weekday alone where it is the coming one, and otherwise the date as well."""
    weekday = WEEKDAYS[day.weekday()].title()
    if today and 0 <= (day - today).days < 7:
        return weekday
    year = f" {day.year}" if today and not -30 < (day - today).days < 365 else ""
    return f"{weekday} {day.day} {MONTHS[day.month - 1]}{year}"


def on_day(day: date, today: date) -> str:
    """A day as the guide brings it up: "today", "tomorrow", "on Friday"."""
    return {0: "today", 1: "tomorrow"}.get((day - today).days) or f"on {day_name(day, today)}"


def when(value: str, today: date | None = None) -> str:
    """A value of `open` as it follows the word "open". The day is always named, as a check.

    >>> when("2027-01-09 25:00", date(2027, 1, 4)), when("2027-12-25")
    ('on Saturday night at 1 am', 'on Saturday 25 December')
    """
    span = moments.parse(value)
    if span is None:
        return NOW if value.startswith(NOW) else "then"
    day = day_name(span.day, today)
    if span.days > 1:
        last = day_name(span.dates[-1], today)
        days = f"on {day} or {last}" if span.days == 2 else f"between {day} and {last}"
    else:
        days = f"on {day}"
    part = _PARTS.get(f"{digits(span.start)}-{digits(span.end)}")
    is_weekday = not any(letter.isdigit() for letter in days) and span.days <= 2
    if part and is_weekday:
        return f"late {days}" if part == "late" else f"{days} {part}"
    if part:
        return f"{days} {_PARTS_OF_A_DATE.get(part, f'in the {part}')}"
    if span.start > DAY:
        days = f"{days} night" if is_weekday else f"in the night after {days.partition(' ')[2]}"
    return f"{days} {_times(span)}".rstrip()


def _times(span: Span) -> str:
    if span.is_whole_days:
        return ""
    if span.is_instant:
        on_the_hour = span.end % 60 == 0
        return (
            f"just before {clock_time(span.end)}" if on_the_hour else f"at {clock_time(span.start)}"
        )
    if span.end >= DAY + DAWN - 60:
        return f"after {clock_time(span.start)}"
    if span.start == DAWN:
        return f"before {clock_time(span.end)}"
    return f"between {clock_time(span.start)} and {clock_time(span.end)}"
