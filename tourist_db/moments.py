"""The values of `open`: `now`, or days and times in the town's own time.

| Plain value | Means |
|---|---|
| `now` | The minute of each turn |
| `2027-01-09` | That day |
| `2027-01-09 20:00`, `2027-01-09 18:00-23:00` | A time or a stretch; `25:00` is 1 am that night |
| `2027-01-09..2027-01-10`, with or without times | Each of those days |

`resolve` also takes these, and makes plain values of them:

| Part | Forms |
|---|---|
| Days | `today`, `tonight`, `tomorrow`, `friday`, `next-friday`, `next-week-friday`, `weekend`, |
| | `week`, `month` (each also with `next-`), `12-25`, `day-25`, `next-month-day-25`, |
| | `month-7`, `easter`, `holiday`, `holiday-thanksgiving`; any with `+2` days; two joined by `..` |
| Times | `20:00`, `18:00-23:00`, or one of `PARTS_OF_DAY`. With no day, the next such time. |
| Both | `now+90`, in minutes |
"""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from msgspec import Struct

from tourist_db.clock import YEARS, Clock
from tourist_db.public_holidays import PublicHolidays

NOW = "now"
DAY = 24 * 60
DAWN = 5 * 60
"""A bar that closes at two on Saturday night is not thereby open on Sunday."""
MAX_DAYS = 31
MAX_TIMES = 8
"""Different values of `open` in one turn or search."""
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PARTS_OF_DAY = {
    "morning": "06:00-12:00",
    "lunchtime": "12:00-14:00",
    "afternoon": "12:00-17:00",
    "evening": "18:00-23:00",
    "night": "19:00-28:00",
    "late": "23:00-28:00",
}
TONIGHT = "18:00-28:00"

_TIMES = re.compile(r"([0-3]\d):([0-5]\d)(?:-([0-4]\d):([0-5]\d))?", re.ASCII)


class Span(Struct, frozen=True, cache_hash=True):
    """The same stretch of time on one or more days. Open for any of it counts as open."""

    day: date
    start: int = DAWN
    """In minutes from the day's midnight."""
    end: int = DAY
    days: int = 1

    @classmethod
    def at(cls, moment: datetime) -> "Span":
        minute = moment.hour * 60 + moment.minute
        return cls(moment.date(), minute, minute + 1)

    @property
    def is_instant(self) -> bool:
        return self.end == self.start + 1

    @property
    def is_whole_days(self) -> bool:
        return (self.start, self.end) == (DAWN, DAY)

    @property
    def dates(self) -> list[date]:
        return [self.day + timedelta(ahead) for ahead in range(self.days)]

    @property
    def begins(self) -> datetime:
        return moment_of(self.day, self.start)

    @property
    def ends(self) -> datetime:
        return moment_of(self.day + timedelta(self.days - 1), self.end)

    def __str__(self) -> str:
        days = f"{self.day}..{self.dates[-1]}" if self.days > 1 else str(self.day)
        if self.is_whole_days:
            return days
        return f"{days} {digits(self.start)}{'' if self.is_instant else '-' + digits(self.end)}"


def moment_of(day: date, minute: int) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minute)


def digits(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def span(value: str, clock: Clock) -> Span | None:
    """The stretch of time that a plain value stands for."""
    return Span.at(clock.now()) if value == NOW and clock.is_set else parse(value)


@lru_cache(1024)
def parse(value: str) -> Span | None:
    """A plain value other than `now`."""
    days, _, times = value.partition(" ")
    first, _, last = days.partition("..")
    try:
        return _span(date.fromisoformat(first), date.fromisoformat(last or first), times)
    except ValueError:
        return None


def _span(first: date, last: date, times: str) -> Span | None:
    days = (last - first).days + 1
    if first.year not in YEARS or not 0 < days <= MAX_DAYS:
        return None
    if not times:
        return Span(first, days=days)
    if not (found := _TIMES.fullmatch(PARTS_OF_DAY.get(times, times))):
        return None
    start = int(found[1]) * 60 + int(found[2])
    end = int(found[3]) * 60 + int(found[4]) if found[3] else start + 1
    end += DAY * (end <= start)
    return Span(first, start, end, days) if start < end <= 2 * DAY else None


def resolve(spoken: str, clock: Clock) -> str | None:
    """The plain value of a time. None if it is none, or if it takes a clock that is not set.

    >>> monday = Clock("Europe/London", datetime(2027, 1, 4, 21, 0))
    >>> resolve("weekend", monday), resolve("09:00", monday), resolve("now+90", monday)
    ('2027-01-09..2027-01-10', '2027-01-05 09:00', '2027-01-04 22:30')
    """
    if spoken.startswith(NOW) and not clock.is_set:
        return None
    if spoken == NOW:
        return NOW
    with suppress(ValueError, OverflowError):
        found = _resolve(spoken, clock.now(), PublicHolidays.of(clock.timezone))
        return str(found) if found and found.day.year in YEARS else None
    return None


def _resolve(spoken: str, now: datetime, holidays: PublicHolidays) -> Span | None:
    if spoken.startswith(f"{NOW}+"):
        return Span.at(now + timedelta(minutes=int(spoken.partition("+")[2])))
    if spoken and _span(now.date(), now.date(), spoken):
        days = (now.date() + timedelta(ahead) for ahead in (-1, 0, 1))
        return next(s for day in days if (s := _span(day, day, spoken)) and s.ends > now)
    days_named, _, times = spoken.partition(" ")
    if days_named == "tonight":
        day = (now - timedelta(hours=4)).date()
        return _span(day, day, times or TONIGHT)
    first, _, last = days_named.partition("..")
    start, end = _days(first, now.date(), holidays)
    return _span(start, _days(last, start, holidays)[1] if last else end, times)


def _days(named: str, today: date, holidays: PublicHolidays) -> tuple[date, date]:
    """The first and the last day of the next such time. Raises ValueError if there is none."""
    name, _, offset = named.partition("+")
    monday = today - timedelta(today.weekday())
    match name.split("-"):
        case ["today" | "tomorrow"]:
            first = last = today + timedelta(name == "tomorrow")
        case [*next_one, weekday] if weekday in WEEKDAYS and next_one in ([], ["next"]):
            since = today + timedelta(len(next_one))
            first = last = since + timedelta((WEEKDAYS.index(weekday) - since.weekday()) % 7)
        case ["next", "week", weekday]:
            first = last = monday + timedelta(7 + WEEKDAYS.index(weekday))
        case [*next_one, "week" | "weekend" as kind] if next_one in ([], ["next"]):
            monday += timedelta(7 * len(next_one))
            first = max(today, monday + timedelta(5 * (kind == "weekend")))
            last = monday + timedelta(6)
        case ["month"]:
            first, last = today, _month_end(today)
        case ["next", "month"]:
            last = _month_end(first := _month_end(today) + timedelta(1))
        case ["next", "month", "day", day]:
            first = last = (_month_end(today) + timedelta(1)).replace(day=int(day))
        case ["month", month]:
            first = max(today, date(today.year + (int(month) < today.month), int(month), 1))
            last = _month_end(first)
        case ["easter"]:
            feasts = (holidays.easter(today.year + ahead) for ahead in (0, 1))
            first = last = next(d for d in feasts if d + timedelta(int(offset or 0)) >= today)
        case ["holiday", *words] if holiday := holidays.next(today, " ".join(words)):
            first = last = holiday
        case ["day", day]:
            first = last = _next_date(today, None, int(day))
        case [month, day]:
            first = last = _next_date(today, int(month), int(day))
        case _:
            first = last = date.fromisoformat(name)
    shift = timedelta(int(offset or 0))
    return first + shift, last + shift


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _next_date(today: date, month: int | None, day: int) -> date:
    for ahead in range(12 * 4 + 1):  # as far as the next 29 February
        years, index = divmod(today.month - 1 + ahead, 12)
        with suppress(ValueError):
            found = date(today.year + years, index + 1, day)
            if found >= today and month in (None, found.month):
                return found
    raise ValueError("There is no such date.")
