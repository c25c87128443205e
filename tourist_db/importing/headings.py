"""What a column's heading says, before its cells are looked at."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise

from tourist_db.vocabulary import by_word, comma_list, key, read_data, vocabulary

BY_WORDS_RANK = 100
"""A heading that is read word by word ranks after every whole heading in the vocabulary."""
DAYS = {
    "Mo": "monday", "Tu": "tuesday", "We": "wednesday", "Th": "thursday", "Fr": "friday",
    "Sa": "saturday", "Su": "sunday",
}  # fmt: skip
LONG_MARK = 8
"""A mark of this many letters counts within a word too, as in `internalnotes`."""
ENGLISH = ("en", "eng", "english")


@dataclass(slots=True, frozen=True)
class Heading:
    slots: tuple[str, ...] = ()
    """What it means, the likeliest first."""
    rank: int = BY_WORDS_RANK
    """Of two headings for one slot, the lower wins."""
    language: str | None = None
    currency: str | None = None
    hints: frozenset[str] = frozenset()
    """The slots that some of its words stand for, where others are unknown."""


class Words:
    """The lists of `data/headings.toml`."""

    def __init__(self) -> None:
        entries = read_data("headings")
        self.lists = {name: frozenset(comma_list(line)) for name, line in entries["lists"].items()}
        self.private = {name: comma_list(line) for name, line in entries["private"].items()}
        self.for_visitors = frozenset(map(key, self.lists["for_visitors"]))
        self.days = by_word(entries["days"])
        self.facilities = by_word(entries["facilities"])


@cache
def known_words() -> Words:
    return Words()


def words_of(heading: str) -> list[str]:
    """Splits at punctuation, capitals and digits, and drops case and accents.

    >>> words_of("TéléphoneDuLieu_2")
    ['telephone', 'du', 'lieu', '2']
    """
    letters = [c for c in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(c)]
    spaced = "".join(
        f" {letter}" if letter.isupper() and before.islower() else letter
        for before, letter in zip([" ", *letters], letters, strict=False)
    )
    runs = groupby(spaced.casefold(), lambda c: "digit" if c.isdigit() else c.isalpha())
    return ["".join(run) for kind, run in runs if kind]


@lru_cache(4096)
def read(heading: str) -> Heading:
    if whole := vocabulary().meanings(heading):
        language = "en" if heading.lower().endswith(("_en", ":en", " en")) else None
        signs = _currency_sign(heading)
        return Heading(tuple(slot for slot, _ in whole), whole[0][1], language, signs)
    lists, words = known_words().lists, words_of(heading)
    language = None
    if len(words) > 1 and words[-1] in lists["languages"]:
        language = words.pop()[:2]
    codes = [word for word in words if word in lists["currencies"]]
    currency = codes[0].upper() if codes and len(codes[0]) == 3 else next(iter(codes), None)
    words = [word for word in words if word not in codes]
    slots = _day(words) or _price(words) or _usual(words)
    pairs = map("".join, pairwise(words))
    hints = frozenset(s for word in (*words, *pairs) if len(word) > 2 for s in _slots(word))
    return Heading(slots, BY_WORDS_RANK, language, currency or _currency_sign(heading), hints)


def _currency_sign(heading: str) -> str | None:
    return next((c for c in heading if unicodedata.category(c) == "Sc"), None)


def _slots(heading: str) -> tuple[str, ...]:
    return tuple(slot for slot, _ in vocabulary().meanings(heading))


def _usual(words: list[str]) -> tuple[str, ...]:
    """The meaning of the longest run of words that has only fillers around it."""
    lists = known_words().lists
    if len(words) > 8:
        return ()
    found = []
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            run, rest = words[start:end], {*words[:start], *words[end:]} - lists["fillers"]
            if rest <= lists["labels"] and (slots := _slots("".join(run))):
                # In `address city` and `hotel phone`, the word that could be left out gives way.
                weak = set(run) <= lists["fillers"], set(run) <= lists["labels"]
                found.append((weak, -len(run), -start, slots))
    if not found:
        return ()
    (only_fillers, _), *_, slots = min(found)
    return () if only_fillers and slots[0] == "name" else slots


def _day(words: list[str]) -> tuple[str, ...]:
    """`MON`, `hours_tuesday` and `Friday close` are parts of the opening hours."""
    known = known_words()
    days = [known.days[word] for word in words if word in known.days]
    rest = {word for word in words if word not in known.days}
    edge = rest - known.lists["day_fillers"]
    if len(days) != 1 or not edge <= known.lists["opens"] | known.lists["closes"]:
        return ()
    if not edge or ("hours" in rest and edge <= known.lists["opens"]):
        return (f"{DAYS[days[0]]} hours",)
    return (f"{DAYS[days[0]]} {'opens' if edge <= known.lists['opens'] else 'closes'}",)


def _price(words: list[str]) -> tuple[str, ...]:
    """`Ticket price` is the price, and `Price per adult` the price of one kind."""
    lists = known_words().lists
    kinds = [word for word in words if word in lists["price_kinds"]]
    rest = [word for word in words if word not in kinds and word not in lists["fillers"]]
    named = [word for word in rest if _slots(word) == ("price",)]
    if not named or not set(rest) - set(named) <= lists["price_fillers"] or len(set(named)) > 2:
        return ()
    return (" ".join([*kinds, "price"]),)


def marks_column(heading: str, is_yes_or_no: bool) -> bool:
    """Whether a heading marks its column as private."""
    return _is_marked(heading, is_yes_or_no, ())


def marks_sheet(name: str) -> bool:
    return _is_marked(name, True, known_words().private["not_of_sheets"])


def _is_marked(name: str, may_be_facility: bool, exempt: Collection[str]) -> bool:
    marks = known_words().private
    line = f" {' '.join(words_of(name))} "
    for phrase in marks["harmless"]:
        line = line.replace(f" {phrase}", " ")

    def has(phrases: Collection[str]) -> bool:
        return any((f" {p} " in line or f" {p}s " in line) and p not in exempt for p in phrases)

    is_facility = may_be_facility and has(marks["facilities"])
    run_together = any(len(mark) >= LONG_MARK and mark in line for mark in marks["always"])
    return run_together or has(marks["always"]) or (has(marks["usually"]) and not is_facility)
