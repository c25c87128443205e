"""Reads prices as files write them: `20000`, `£12.50`, `10-20 €`, `single 50`, `free`, `$$`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from tourist_db.folding import plain_words
from tourist_db.value_words import CONCESSIONS, CURRENCIES, FREE
from tourist_db.venue import Venue
from tourist_db.vocabulary import PRICE

PRICE_RANGES = ("free", "cheap", "moderate", "expensive")
OTHER_PRICE_SLOTS = ("entrance fee", "admission", "charge")
"""Where a town may hold a price, besides `price` and slots such as `single price`."""
MAX_LEVEL = 5
MAX_WORDS_OF_A_KIND = 4
MAX_CHARACTERS = 300

_NUMBER = r"\d{1,3}(?:[,. '\u2019]\d{3}(?!\d))+(?:[.,]\d\d?(?!\d))?|\d+(?:[.,]\d+)?"
_TOKEN = re.compile(rf"({_NUMBER})|([a-zA-Z]{{1,2}}\$|[^\W\d_]+|[^\w\s.,:;()])")
_RANGE_MARKS = frozenset({"-", "\u2013", "\u2014", "~", "to", "and", "a", "à", "bis"})


@dataclass(slots=True, frozen=True)
class Price:
    text: str
    """As the file gave it."""
    low: float | None = None
    """The amount, or where a range starts."""
    high: float | None = None
    """Where a range ends."""
    currency: str | None = None
    """A code such as `EUR`, or a sign that several currencies share."""
    kind: str = ""
    """What it is the price of: `single`, `adult`."""
    level: int | None = None
    """For `$$`, 2."""
    is_prose: bool = False
    """The text says more than these fields do."""


def number(digits: str) -> float:
    """`1,200`, `1.200`, `1 200,50` and `4,5` are all read as meant.

    >>> [number(text) for text in ("1,200", "1.200", "1 200,50", "4,5", "0.125")]
    [1200.0, 1200.0, 1200.5, 4.5, 0.125]
    """
    *groups, last = "".join(c if c.isdecimal() else " " for c in digits).split()
    in_thousands = len(last) == 3 and groups[:1] != ["0"] and len(groups[0] if groups else "") < 4
    if not groups or in_thousands:
        return float("".join([*groups, last]))
    return float(f"{''.join(groups)}.{last}")


def tokens(text: str) -> list[float | str]:
    """The numbers, lower-case words and signs of a text."""
    found = _TOKEN.findall(text[:MAX_CHARACTERS])
    return [number(digits) if digits else other.lower() for digits, other in found]


@lru_cache(4096)
def read(text: str) -> Price:
    """What can be read of one price. With neither `low` nor `level`, it can only be quoted.

    >>> price = read("double 60-75 €")
    >>> price.kind, price.low, price.high, price.currency
    ('double', 60.0, 75.0, 'EUR')
    """
    if level := _level(text):
        return Price(text, level=level)
    parts = tokens(text)
    currency = next((CURRENCIES[part] for part in parts if part in CURRENCIES), None)
    if sum(isinstance(part, float) for part in parts) > 1:
        parts = _from_first_price(parts)
    rest = [part for part in parts if part not in CURRENCIES]
    amounts = [(at, part) for at, part in enumerate(rest) if isinstance(part, float)]
    if not amounts:
        return _without_amount(text)
    at, low = amounts[0]
    after, high = rest[at + 1 :], None
    if after[1:] and after[0] in _RANGE_MARKS and isinstance(after[1], float) and after[1] >= low:
        high, after = after[1], after[2:]
    before = [str(word) for word in rest[:at]]
    if before == ["between"] or (before == ["from"] and high):
        before = []
    is_kind = len(before) <= MAX_WORDS_OF_A_KIND and all(map(str.isalpha, before))
    is_prose = bool(after) or not is_kind or "from" in before or len(parts) < len(tokens(text))
    kind = " ".join(before) if is_kind else ""
    return Price(text, low, None if high == low else high, currency, kind, is_prose=is_prose)


def _from_first_price(parts: list[float | str]) -> list[float | str]:
    """Leave out counts and ages that come before the first amount of money: `2 courses £20`."""
    for at, part in enumerate(parts):
        if not isinstance(part, float):
            continue
        before, after = parts[max(at - 1, 0) : at], parts[at + 1 : at + 2]
        signed = any(other in CURRENCIES for other in (*before, *after))
        if signed or (after and after[0] in _RANGE_MARKS and parts[at + 3 : at + 4] != ["years"]):
            pence = parts[at + 2 : at + 3] if after and after[0] in ("pound", "pounds") else []
            if pence and isinstance(pence[0], float) and pence[0] < 100:  # "4 pounds 25"
                return [*parts[:at], part + pence[0] / 100, *after, *parts[at + 3 :]]
            return [p for p in parts[:at] if not isinstance(p, float)] + parts[at:]
    return parts


def _without_amount(text: str) -> Price:
    words = plain_words(text)
    if " ".join(words) in FREE:
        return Price(text, 0.0)
    if 1 < len(words) <= MAX_WORDS_OF_A_KIND and words[-1] in FREE:
        return Price(text, 0.0, kind=" ".join(words[:-1]))
    return Price(text, is_prose=True)


def _level(text: str) -> int | None:
    """Of `$$ - $$$`, the lower."""
    signs = text.replace("-", " ").split()
    first = signs[0] if signs else ""
    of_one_currency = len(set("".join(signs))) == 1 and unicodedata.category(first[0]) == "Sc"
    return len(first) if of_one_currency and len(first) <= MAX_LEVEL else None


def is_price_slot(slot: str) -> bool:
    return slot == PRICE or slot in OTHER_PRICE_SLOTS or slot.endswith(" price")


def texts_of(venue: Venue) -> list[str]:
    """A venue's prices, from whichever slots hold them."""
    if PRICE in venue.facts:
        return venue.values(PRICE)
    texts = [
        text if slot in OTHER_PRICE_SLOTS else f"{slot.removesuffix(' price')} {text}"
        for slot in venue.facts
        if is_price_slot(slot)
        for text in venue.values(slot)
    ]
    return texts or (["free"] if venue.facts.get("fee") == "no" else [])


def main_price(texts: list[str]) -> Price | None:
    """The one to search and sort by: the lowest that an adult pays."""
    if len(texts) == 1:
        price = read(texts[0])
        return price if price.low or CONCESSIONS.isdisjoint(price.kind.split()) else None
    known = [price for price in map(read, texts) if price.low is not None]
    full = [price for price in known if CONCESSIONS.isdisjoint(plain_words(price.text))]
    return min(full or known, key=lambda price: (not price.low, price.low), default=None)


def level_of_range(price_range: str) -> int | None:
    """The level of a price range that is given as `$$` or `2`."""
    grade = price_range.removesuffix(".0")
    return int(grade) if len(grade) == 1 and grade in "012345" else _level(price_range)


def range_of_level(level: int) -> str:
    """`$` and 1 are cheap, `$$` and 2 moderate, and more is expensive."""
    return PRICE_RANGES[min(level, 3)]
