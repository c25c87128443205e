"""A reply's text as a person would read it out."""

import re
import textwrap

from cicerone.wire.turns import Facts

_DIGITS = ("oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LETTERS = {"A": "eigh", "Z": "zed"}
"""The voice reads any other capital by its name."""
_TIME = r"\b([01]?\d|2[0-4]):([0-5]\d)\b"
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[MD]r\.)(?<! [A-Z]\.)\s+(?![a-z])")
_STREET_OR_SAINT = re.compile(r"(?P<street>\w (?!The )[A-Z]\w* St\b)|\bSt\.? (?=[A-Z])")
_PAUSE = re.compile(r"(?<=[a-z][,:;]) (?=.{20})")
LONG_OPENING = 60
MAX_PIECE = 300
"""The voice's time and memory grow faster than the length of what it is given."""


def pieces(text: str, venue: Facts | None) -> list[str]:
    """What to say, in the pieces in which to say it: sentences, as a rule."""
    text = re.sub(r"https?://(www\.)?|[\[\]]", "", text)  # the voice takes [[...]] for phonemes
    text = _STREET_OR_SAINT.sub(lambda found: found["street"] or "Saint ", text)
    sentences = _SENTENCE_END.split(text.strip())
    if len(sentences[0]) > LONG_OPENING:
        # Nothing is heard until the first piece is ready, so it ends where a reader would pause.
        sentences[:1] = _PAUSE.split(sentences[0], maxsplit=1)
    read = (_hours(_codes(sentence, venue or {})) for sentence in sentences)
    return [piece for sentence in read for piece in textwrap.wrap(sentence, MAX_PIECE)]


def _codes(text: str, venue: Facts) -> str:
    for slot, read in (("phone", _phone), ("postcode", _postcode)):
        fact = venue.get(slot, [])
        for value in [fact] if isinstance(fact, str) else fact:
            written = rf"(?<!\w){re.escape(value)}(?!\w)"
            text = re.sub(written, read(value), text, flags=re.IGNORECASE)
    return text


def _phone(number: str) -> str:
    """Digit by digit, in the written groups. A long group is said in threes."""
    groups = []
    for written in re.findall(r"\+|\d+|[^\W\d_]+", number):
        long = written.isdecimal() and len(written) > 5
        groups += re.findall(r"\d{4}$|\d{2,3}", written) if long else [written]
    said = [_spell(group) if group.isdecimal() else group for group in groups]
    return ", ".join(said).replace("+,", "plus")


def _postcode(code: str) -> str:
    plain = re.sub(r"[\W_]", "", code).upper()
    british = re.fullmatch(r"([A-Z]{1,2}\d[A-Z\d]?)(\d[A-Z]{2})", plain)
    return ", ".join(map(_spell, british.groups() if british else re.findall(r"\w+", code.upper())))


def _spell(group: str) -> str:
    return " ".join(_DIGITS[int(c)] if c.isdecimal() else _LETTERS.get(c, c) for c in group)


def _hours(text: str) -> str:
    """Such as `09:00-17:30`."""
    if not re.search(_TIME, text):
        return text
    text = re.sub(r"(?<=:\d\d) ?[-\u2013] ?(?=\d)", " to ", text)
    return re.sub(rf"{_TIME}(?! ?[ap]\.?m\b)", lambda at: _clock(int(at[1]) % 24, at[2]), text)


def _clock(hour: int, minutes: str) -> str:
    if minutes == "00" and hour % 12 == 0:
        return "noon" if hour else "midnight"
    past = "" if minutes == "00" else f" {minutes}".replace(" 0", " oh ")
    return f"{hour % 12 or 12}{past} {'eigh' if hour < 12 else 'P'} M"
