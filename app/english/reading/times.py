"""Finds a day and a time among a sentence's words: "on Sunday evening", "tomorrow at 8 pm"."""

import re
from collections.abc import Sequence

from app.english.words import NUMBERS
from tourist_db.moments import PARTS_OF_DAY, WEEKDAYS

_HOURS = NUMBERS | {"eleven": "11", "twelve": "12"}
_NOW = re.compile(r"\b(?:(?:right |just )?now|at the moment|currently|at this (?:time|hour))\b")
_DAY = re.compile(
    rf"\b(?:(?:on|this|next|at the|on the) )?({'|'.join(WEEKDAYS)}|today|tomorrow|tonight)s?\b"
)
_PART = re.compile(
    rf"\b(?:(?:in the|this|at|for|until) )?({'|'.join(PARTS_OF_DAY)}|breakfast|lunch|dinner)s?\b"
)
_CLOCK = re.compile(
    rf"\b(at|after|past|around|until|till) (?:(noon|midday|midnight)|(\d\d?|{'|'.join(_HOURS)})"
    r"(?:[:.]([0-5]\d))?(?: ([ap])(?:m| \. m)| oclock)?)\b"
)
_MEALS = {"breakfast": "morning", "lunch": "lunchtime", "dinner": "evening"}


def find(words: Sequence[str], start: int, end: int) -> tuple[str | None, set[int]]:
    """The time as `moments.resolve` takes it, and the places of its words."""
    line = " ".join(words[start:end])
    matches = now, day, part, clock = [p.search(line) for p in (_NOW, _DAY, _PART, _CLOCK)]
    places = {
        start + at
        for found in filter(None, matches)
        for at in range(line.count(" ", 0, found.start()), line.count(" ", 0, found.end()) + 1)
    }
    if not (day or part or clock):
        return ("now" if now else None), places
    date = day[1] if day else "today"
    time = _MEALS.get(part[1], part[1]) if part else None
    if date == "tonight":
        date, time = "today", time or "evening"
    if clock:
        time = _clock(clock, time)
    return (f"{date} {time}" if time else date), places


def _clock(found: re.Match[str], part: str | None) -> str:
    """Hours past 24 are the small hours of the night that follows the day."""
    link, noun, number, minutes, half = found.groups()
    if noun:
        hour = 24 if noun == "midnight" else 12
    else:
        hour = int(_HOURS.get(number, number)) % 25
        if half:
            hour = hour % 12 + 12 * (half == "p")
        elif 0 < hour < 12 and part != "morning" and not number.startswith("0"):
            # With no am or pm, "at 8" is dinner time, and "at 10" the morning unless it is night.
            hour += 12 * (hour < 9 or bool(part) or link not in ("at", "around"))
        hour += 24 * (hour < 5)
    minute = hour * 60 + int(minutes or 0) - (link in ("until", "till"))
    return f"{minute // 60:02}:{minute % 60:02}"
