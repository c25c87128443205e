"""Reads a time of day: "half past four", "836pm", "ten to eight", "19:30"."""

from collections.abc import Sequence

from msgspec import Struct

from app.english.reading.time_words import time_words
from tourist_db.moments import DAWN, DAY

NOON = 12 * 60
_NAMED = {"noon": 12, "midday": 12, "midnight": 24}
_FRACTIONS = {"half": 30, "quarter": 15}
_SIGNS = {"past": 1, "after": 1, "to": -1, "before": -1, "till": -1, "til": -1}
_HALVES = {
    ("am",): "am", ("a", "m"): "am", ("a", ".", "m"): "am", ("a", ".", "m", "."): "am",
    ("pm",): "pm", ("p", "m"): "pm", ("p", ".", "m"): "pm", ("p", ".", "m", "."): "pm",
}  # fmt: skip
_SUFFIXES = frozenset({"oclock", "o", "clock", "hundred", "hours", "hrs", "h", "ish"})


class ClockTime(Struct, gc=False):
    hour: int
    minutes: int
    """Below zero for "ten to"."""
    end: int
    """Where its words end."""
    half: str = ""
    """`am`, `pm`, `24` for the 24-hour clock, or empty if it could be either."""

    def minute(self, likely_from: int) -> int:
        """Minutes from midnight; if it could be either half, the first from `likely_from` on."""
        if self.half == "24":
            return (self.hour * 60 + self.minutes) % DAY or DAY
        minute = self.hour % 12 * 60 + self.minutes
        if self.half:
            return (minute + NOON * (self.half == "pm")) % DAY or DAY
        return likely_from + (minute - likely_from) % NOON


def in_the_night_after(minute: int) -> int:
    """One in the morning, said of Saturday, belongs to the night that follows it."""
    return minute + DAY * (minute < DAWN)


def read_clock(words: Sequence[str], at: int, in_range: bool) -> ClockTime | None:
    """`in_range`: "from" or "between" stands before it, so "ten to eight" is two times."""
    time = (None if in_range else _minutes_first(words, at)) or _hour_first(words, at)
    if time is None or time.hour > 24 or time.minutes > 59:
        return None
    while time.end < len(words) and words[time.end] in _SUFFIXES:
        time.end += 1
    for length in (4, 3, 2, 1):
        said = tuple(words[time.end : time.end + length])
        if len(said) == length and said in _HALVES:
            time.half = _HALVES[said] if 0 < time.hour <= 12 else "24"
            time.end += length
            break
    return time


def _minutes_first(words: Sequence[str], at: int) -> ClockTime | None:
    """As in "twenty past seven", "a quarter to eight", "half four"."""
    at += words[at] == "a"
    word = _word(words, at)
    if word in _FRACTIONS:
        minutes, at = _FRACTIONS[word], at + 1
    elif (count := time_words().number(words, at)) and not count.is_ordinal:
        counted = _word(words, count.end) in ("minute", "minutes", "mins")
        if not (counted or count.value in (5, 10, 20, 25) or _word(words, count.end) == "past"):
            return None
        minutes, at = count.value, count.end + counted
    else:
        return None
    sign = _SIGNS.get(_word(words, at))
    if not (sign or word == "half") or not (time := _hour(words, at + bool(sign))):
        return None
    time.minutes = minutes * (sign or 1)
    return time


def _hour_first(words: Sequence[str], at: int) -> ClockTime | None:
    """As in "8:36", "836", "eight thirty six", "eight oh five"."""
    word = words[at]
    hour, mark, minutes = word.replace(".", ":").partition(":")
    if not mark and word.isdecimal() and len(word) in (3, 4):
        hour, minutes = word[:-2], word[-2:]
    if len(minutes) == 2 and len(hour) <= 2 and (hour + minutes).isdecimal():
        return ClockTime(int(hour), int(minutes), at + 1, _half(int(hour), hour))
    if (time := _hour(words, at)) and words[time.end - 1] not in _NAMED:
        after = time.end + (_word(words, time.end) in ("oh", "o", "zero", "h"))
        count = time_words().number(words, after)
        if count and not count.is_ordinal and count.value < 60:
            is_minutes = count.value >= 10 or after > time.end or words[after].startswith("0")
            if is_minutes:
                time.minutes, time.end = count.value, count.end
    return time


def _hour(words: Sequence[str], at: int) -> ClockTime | None:
    at += _word(words, at) in ("12", "twelve") and _word(words, at + 1) in _NAMED
    if (word := _word(words, at)) in _NAMED:
        return ClockTime(_NAMED[word], 0, at + 1, "24")
    hour = time_words().number(words, at)
    if hour is None or hour.is_ordinal:
        return None
    return ClockTime(hour.value, 0, hour.end, _half(hour.value, word))


def _half(hour: int, written: str) -> str:
    return "24" if hour > 12 or written.startswith("0") else ""


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""
