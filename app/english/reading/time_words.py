"""The English words for days, times and their numbers, from `data/times.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from app.english.glossary import DATA

LONGEST_PHRASE = 6
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_ROUND_ORDINALS = {"twentieth": 20, "thirtieth": 30}


class Phrase(Struct, frozen=True):
    kind: str
    """`days`, `parts`, `now` or `months`."""
    value: str
    length: int


class Number(Struct, frozen=True):
    value: int
    end: int
    """Where its words end."""
    is_ordinal: bool = False


class TimeWords:
    def __init__(self, entries: dict[str, dict[str, str]]) -> None:
        numbers = entries.pop("numbers")
        self._cardinals, self._ordinals = (
            {word.strip(): value for value, word in enumerate(numbers[kind].split(","))}
            for kind in ("cardinals", "ordinals")
        )
        self._phrases = {
            (words := tuple(phrase.split())): Phrase(kind, value, len(words))
            for kind, table in entries.items()
            for value, line in table.items()
            for phrase in line.split(",")
        }

    def phrase(self, words: Sequence[str], at: int) -> Phrase | None:
        """The longest that starts here."""
        ends = range(min(at + LONGEST_PHRASE, len(words)), at, -1)
        return next(filter(None, (self._phrases.get(tuple(words[at:end])) for end in ends)), None)

    def number(self, words: Sequence[str], at: int) -> Number | None:
        """`25`, `25th`, "twenty five" or "twenty fifth"."""
        word, following = [*words[at : at + 2], "", ""][:2]
        digits = word.rstrip("stndrh")
        if digits.isdecimal() and len(digits) <= 4:
            return Number(int(digits), at + 1, digits != word)
        if word in _TENS:
            unit = self._cardinals.get(following) or self._ordinals.get(following, 0)
            if 0 < unit < 10:
                return Number(_TENS[word] + unit, at + 2, following in self._ordinals)
            return Number(_TENS[word], at + 1)
        if word in self._cardinals:
            return Number(self._cardinals[word], at + 1)
        rank = self._ordinals.get(word) or _ROUND_ORDINALS.get(word)
        return Number(rank, at + 1, True) if rank else None


@cache
def time_words() -> TimeWords:
    return TimeWords(tomllib.loads((DATA / "times.toml").read_text("utf-8")))
