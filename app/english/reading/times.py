"""Reads a day and a time: "on Sunday evening", "tomorrow at half past four", "25 December".

The result is a form that `tourist_db.moments.resolve` takes, so reading needs no clock.
"""

from collections.abc import Sequence

from app.english.reading.clock_times import NOON, ClockTime, in_the_night_after, read_clock
from app.english.reading.time_words import time_words
from app.english.words import split
from tourist_db.moments import DAWN, DAY, NOW, PARTS_OF_DAY, WEEKDAYS, digits
from tourist_db.schedule import minute_of

MAX_WORDS = 60

_LINKS = frozenset({
    "at", "around", "about", "by", "after", "past", "before", "until", "till", "til", "from",
    "between",
})  # fmt: skip
_THROUGH = frozenset({"to", "until", "till", "til", "through", "and", "or"})
_LEADING = _LINKS | {"on", "in", "the", "this", "next", "coming", "for", "over", "during", "of"}
_UNREAD = frozenset({"yesterday", "last", "ago", "except", "after", "before", "week", "weeks"})
"""Left over, one of these would change the meaning of the rest."""
_MINUTES = {"minute": 1, "minutes": 1, "mins": 1, "hour": 60, "hours": 60, "hrs": 60}
_DAYS = {"day": 1, "days": 1, "week": 7, "weeks": 7}


def read_time(words: str | Sequence[str]) -> str | None:
    """The value of `open` for words that name a time. None if they can't all be read.

    >>> read_time("on Tuesday at half past four"), read_time("Saturday night at 1")
    ('tuesday 16:30', 'saturday 25:00')
    >>> read_time("the day after tomorrow"), read_time("the day after my birthday")
    ('today+2', None)
    """
    text = words if isinstance(words, str) else " ".join(words)
    scan = _Scan(split(text)[:MAX_WORDS])
    left = (at for at in range(len(scan.words)) if at not in scan.places)
    if any(scan.words[at] in _UNREAD or scan.words[at][0].isdigit() for at in left):
        return None
    return scan.value()


class _Scan:
    """One pass over some words, which notes each day, part of the day and clock time."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.places: set[int] = set()
        self._days: list[str] = []
        self._parts: list[str] = []
        self._clocks: list[ClockTime] = []
        self._now = self._link = self._days_link = ""
        at = 0
        while at < len(words):
            end = self._offset(at) or self._date(at) or self._phrase(at) or self._clock(at)
            if end:
                while at and words[at - 1] in _LEADING and at - 1 not in self.places:
                    if words[at - 1] in _UNREAD and not self._link:
                        break
                    at -= 1
                self.places.update(range(at, end))
            at = end or at + 1

    def _word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def _note_day(self, day: str, at: int) -> None:
        if self._days:
            link = at - 1 - (self._word(at - 1) in ("the", "on"))
            self._days_link = self._word(link)
            self.places.update([link] * (self._days_link in _THROUGH))
        self._days.append(day)

    def _offset(self, at: int) -> int | None:
        """As in "in two hours" and "three days from now"."""
        count = time_words().number(self.words, at)
        if not (count or self._word(at) == "a") or (count and count.is_ordinal):
            return None
        amount, unit_at = (count.value, count.end) if count else (1, at + 1)
        unit, following = self._word(unit_at), self.words[unit_at + 1 : unit_at + 3]
        from_now = [*following] in (["from", "now"], ["from", "today"])
        if not (from_now or "in" in (self._word(at - 1), self._word(at - 2))):
            return None
        if unit in _MINUTES:
            self._now = f"{NOW}+{amount * _MINUTES[unit]}"
        elif unit in _DAYS:
            self._note_day(f"today+{amount * _DAYS[unit]}", at)
        else:
            return None
        return unit_at + 1 + 2 * from_now

    def _date(self, at: int) -> int | None:
        """As in "25 December", "Dec 25th 2027", "the 25th", "25/12" and "2027-12-25"."""
        known = time_words()
        if month := self._month(at):
            day = known.number(self.words, at + 1 + (self._word(at + 1) == "the"))
            if day and 0 < day.value <= 31:
                return self._note_date(month, day.value, at, day.end)
            if self._word(at - 1) in ("in", "during"):
                self._note_day(f"month-{month}", at)
                return at + 1
        if not (first := known.number(self.words, at)):
            return None
        month_at = first.end + (self._word(first.end) == "of")
        if (month := self._month(month_at)) and first.value <= 31:
            return self._note_date(month, first.value, at, month_at + 1)
        second, third = self._word(at + 1), self._word(at + 2)
        if first.value > 2000 and (second + third).isdecimal() and len(second + third) == 4:
            self._note_day(f"{first.value}-{second}-{third}", at)
            return at + 3
        # A slash has become "or". Only a day above 12 shows which number is the month.
        if second == "or" and third.isdecimal() and len(third) < 3 and self.words[at].isdecimal():
            month, day_number = sorted((first.value, int(third)))
            if 0 < month <= 12 < day_number <= 31:
                return self._note_date(month, day_number, at, at + 3)
        if first.is_ordinal and first.value <= 31:
            if (phrase := known.phrase(self.words, at)) and phrase.length > 1:
                return None  # "first thing"
            self._note_day(f"day-{first.value}", at)
            return first.end
        return None

    def _month(self, at: int) -> int | None:
        phrase = time_words().phrase(self.words, at)
        return int(phrase.value) if phrase and phrase.kind == "months" else None

    def _note_date(self, month: int, day: int, at: int, end: int) -> int:
        year_at = end + (self._word(end) in (",", "or"))
        year = self._word(year_at)
        has_year = len(year) == 4 and year.isdecimal() and year.startswith("20")
        self._note_day(f"{year}-" * has_year + f"{month:02}-{day:02}", at)
        return year_at + 1 if has_year else end

    def _phrase(self, at: int) -> int | None:
        phrase = time_words().phrase(self.words, at)
        if phrase is None or phrase.kind == "months":
            return None
        before = self._word(at - 1)
        if phrase.kind == "now":
            self._now = self._now or phrase.value
        elif phrase.kind == "parts":
            self._parts.append(phrase.value)
            if before == "this" and not self._days:
                self._days.append("today")
        else:
            is_next = before == "next" and phrase.value in WEEKDAYS
            self._note_day("next-" * is_next + phrase.value, at)
        return at + phrase.length

    def _clock(self, at: int) -> int | None:
        link = self._word(at - 1)
        if link in ("about", "around") and self._word(at - 2) in _LINKS:
            link = self._word(at - 2)
        is_second = len(self._clocks) == 1 and (link in _THROUGH or self._clocks[0].end == at)
        time = read_clock(self.words, at, in_range=link in ("from", "between"))
        if time is None:
            return None
        if is_second:
            self.places.add(at - 1)
        else:
            self._link = link
        self._clocks.append(time)
        return time.end

    def value(self) -> str | None:
        if len(self._clocks) > 2 or (day := self._day()) is None:
            return None
        time = self._time(day) if self._clocks else self._part(day)
        if self._now and not (time or day not in ("", "today")):
            return self._now
        return f"{day} {time}".strip() or None

    def _day(self) -> str | None:
        """Empty if none is named; None if those named are no one stretch of days."""
        days = list(dict.fromkeys(self._days))
        if len(days) != 2:
            return None if days[2:] else "".join(days)
        first, last = days
        if self._days_link in _THROUGH - {"and", "or"}:
            return f"{first}..{last}"
        if self._days_link in ("and", "or"):
            order = (*WEEKDAYS, "monday", "", "today", "tomorrow")
            in_a_row = first in order and order[order.index(first) :][1:2] == (last,)
            return f"{first}..{last}" if in_a_row else None
        if first.startswith("day-") and last in ("month", "next-month"):
            return f"{last}-{first}".removeprefix("month-")
        weekday, other = (first, last) if first in WEEKDAYS else (last, first)
        if weekday not in WEEKDAYS:
            return "tonight" if {first, last} == {"today", "tonight"} else None
        if other in ("next-week", "next-weekend"):
            return f"next-week-{weekday}"
        if other in ("week", "weekend"):
            return weekday
        return f"{weekday}+7" if other == "today+7" else other

    def _part(self, day: str) -> str:
        """Of "late on Saturday night" and "for breakfast in the morning", the narrower."""
        if day == "tonight" and self._parts == ["night"]:
            return ""
        broad = ("morning", "afternoon", "evening", "night")
        return min(self._parts, key=lambda part: part in broad, default="")

    def _time(self, day: str) -> str:
        first, link = self._clocks[0], self._link
        part = self._part(day) or "night" * (day == "tonight")
        part_start = minute_of(PARTS_OF_DAY.get(part, part)) if part else None
        if part_start is not None:
            # Morning runs from 1 to noon, the afternoon from 11, and the night from 5 to 5.
            likely_from = 60 if part_start < NOON else 11 * 60 if part_start < 17 * 60 else 17 * 60
        elif link in ("until", "till", "til", "after", "past") and not self._clocks[1:]:
            likely_from = NOON if link == "after" else 15 * 60
        else:
            likely_from = 7 * 60 if link == "before" else 8 * 60 + 30  # "at 8" is dinner time
        start = first.minute(likely_from)
        # A date in figures, or "morning" without "night", is meant to the letter.
        literal = day[:1].isdigit() and part_start is None
        if not (literal or self._parts == ["morning"]) or day == "tonight":
            start = in_the_night_after(start)
        if self._clocks[1:]:
            return _range(first, self._clocks[1], start)
        if link in ("after", "past", "from"):
            return f"{digits(start)}-{digits(max(DAY + DAWN - 60, start + 60))}"
        if link == "before":
            return f"{digits(min(DAWN, start - 1) if start < DAY else NOON)}-{digits(start)}"
        return digits(start - (link in ("until", "till", "til")))


def _range(first: ClockTime, last: ClockTime, start: int) -> str:
    end = last.minute(start + 1)
    if last.half and not first.half:
        start = first.minute(end - NOON) % DAY  # "from 2 to 4 pm"
    return f"{digits(start)}-{digits(end)}"
