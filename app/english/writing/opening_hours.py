"""OpenStreetMap's opening hours in words. Hours that a person wrote are left as they are."""

import re

from tourist_db.moments import WEEKDAYS

_WORDS = {day[:2].title(): day.title() for day in WEEKDAYS} | {
    "PH": "public holidays",
    "SH": "school holidays",
    "off": "closed",
}
_DAY = "|".join(word for word in _WORDS if word != "off")
_SYNTAX = re.compile(rf"\b(?:{_DAY}) (?:\d\d:\d\d-|off\b|closed\b)")
_DAY_RANGE = re.compile(rf"\b({_DAY})-({_DAY})\b")
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})\b")
_TIGHT_COMMA = re.compile(r"(?<=[,;])(?=\S)")


def spell_hours(hours: str) -> str:
    if hours == "24/7":
        return "all day, every day"
    if not _SYNTAX.search(hours):
        return hours
    hours = _TIGHT_COMMA.sub(" ", _DAY_RANGE.sub(r"\1 to \2", hours))
    return _WORD.sub(lambda word: _WORDS[word[0]], hours)
