"""Reads the words of an amount as a bound on a price, a rating, stars or a capacity."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from text_to_num import alpha2digit

from tourist_db.prices import tokens
from tourist_db.value_words import CURRENCIES
from tourist_db.vocabulary import CAPACITY, PRICE, RATING, STARS
from tourist_db.wants import NUMERIC_SLOTS, Bound

Token = float | str

ROUGHLY = 0.2
"""How far from "about 80" will do."""
MAX_SCORE = 10
"""With no word to go by, a higher number is taken for a price."""

_CUES = {
    RATING: {"rated", "rating", "ratings", "score", "scores", "scoring", "review", "reviews", "%"},
    STARS: {"star", "stars", "starred", "*", "★"},
    PRICE: {
        *CURRENCIES, "quid", "bucks", "price", "priced", "cost", "costs", "costing", "spend", "pay",
        "budget", "cheaper", "afford", "night", "head", "each", "pp",
    },
    CAPACITY: {
        "people", "persons", "guests", "adults", "kids", "children", "us", "table", "party",
        "group", "seats", "seat", "seating", "sleeps", "capacity", "pax", "fits", "room", "space",
    },
}  # fmt: skip
_PEOPLE = frozenset({"people", "persons", "guests", "adults", "kids", "children", "pax"})
_NO_AMOUNTS = frozenset({"nights", "days", "weeks", "rooms", "minutes", "hours", "courses"})
_BELOW = frozenset({"under", "below", "less", "fewer", "cheaper", "lower", "worse", "<"})
_ABOVE = frozenset({"over", "above", "more", "higher", "better", "exceed", "exceeding", ">"})
_AT_MOST = frozenset({"max", "maximum", "most", "within", "tops", "budget", "limit", "≤"})
_AT_LEAST = frozenset({"least", "min", "minimum", "plus", "+", "upwards", "from", "≥"})
_ABOUT = frozenset({"about", "around", "roughly", "approximately", "approx", "ish", "~"})
_NEGATIONS = frozenset({"no", "not", "t", "dont", "cant", "cannot", "wont", "nothing", "never"})
_LINKS = frozenset({"and", "to", "or", "-", "\u2013"})
_NOTES = {"fiver": 5.0, "tenner": 10.0}


@dataclass(slots=True, frozen=True)
class Amount:
    slot: str
    value: str
    """As an act carries it: `<=80`, `>=4`, `20..40` or, for stars, a plain `3`."""


def read_amount(
    text: str, asked: str | None = None, searchable: Container[str] = NUMERIC_SLOTS
) -> Amount | None:
    """None where the words hold no amount.

    `asked` is the slot that the guide has just asked about. `searchable` settles whether "four
    stars" are a hotel's or its reviewers', in a town that has only one of the two.

    >>> read_amount("no more than eighty pounds a night")
    Amount(slot='price', value='<=80')
    >>> read_amount("table for 12")
    Amount(slot='capacity', value='>=12')
    """
    words = _words(text)
    places = [
        at
        for at, word in enumerate(words)
        if isinstance(word, float)
        and _NO_AMOUNTS.isdisjoint(words[at + 1 : at + 2])
        and words[max(at - 2, 0) : at] != ["out", "of"]
        and words[at - 1 : at] != ["/"]
    ]
    if not places:
        return None
    # In "80 pounds for 2 people", the amount is the money.
    uncounted = [at for at in places if _PEOPLE.isdisjoint(words[at + 1 : at + 2])]
    priced = [at for at in uncounted if not _CUES[PRICE].isdisjoint(words[max(at - 1, 0) : at + 2])]
    at = (priced or uncounted or places)[0]
    ends = [other for other in places if other == at or _are_linked(words, at, other)][:2]
    numbers = [float(words[end]) for end in ends]
    slot = _slot(words, numbers[-1], asked, searchable) if uncounted else CAPACITY
    if slot == CAPACITY:
        party = numbers[-1] if uncounted else sum(float(words[place]) for place in places)
        return Amount(slot, str(Bound(low=party)))
    if numbers[1:]:
        return Amount(slot, str(Bound(min(numbers), max(numbers))))
    return Amount(slot, _bound(slot, numbers[0], words[:at], words[at + 1 :]))


def _words(text: str) -> list[Token]:
    text = text.lower().replace("a hundred", "one hundred").replace("a thousand", "one thousand")
    if text.count("hundred and") and "between" in text:
        text = text.replace("hundred and", "hundred to", 1)  # or the two ends would be one number
    words: list[Token] = []
    for word in tokens(alpha2digit(text, "en", 0)):
        if word == "half" and words[-2:] == ["and", "a"] and isinstance(words[-3:][0], float):
            words[-3:] = [float(words[-3]) + 0.5]
        elif word == "k" and words and isinstance(words[-1], float):
            words[-1] *= 1000
        elif word in _NOTES:
            words += [_NOTES[str(word)], "pounds"]
        else:
            words.append(word)
    return words


def _are_linked(words: Sequence[Token], one: int, other: int) -> bool:
    """Whether two numbers are the ends of one range."""
    gap = words[min(one, other) + 1 : max(one, other)]
    counts_people = not _PEOPLE.isdisjoint(words[other + 1 : other + 2])
    linked = not _LINKS.isdisjoint(gap) or "but" in gap
    return linked and len(gap) <= 5 and not counts_people


def _slot(
    words: Sequence[Token], number: float, asked: str | None, searchable: Container[str]
) -> str:
    slot = next((slot for slot, cues in _CUES.items() if not cues.isdisjoint(words)), None)
    limited = any(not cues.isdisjoint(words) for cues in (_BELOW, _AT_MOST))
    if slot == CAPACITY and limited:
        return PRICE  # "a room under 80"
    if slot is None:
        if asked in NUMERIC_SLOTS or asked == "pricerange":
            return PRICE if asked == "pricerange" else asked
        if words[-2:-1] == ["for"]:
            return CAPACITY
        return PRICE if number > MAX_SCORE or (limited and number.is_integer()) else RATING
    if slot == STARS and (STARS not in searchable or not number.is_integer()):
        return RATING if RATING in searchable else STARS
    return STARS if slot == RATING and RATING not in searchable and STARS in searchable else slot


def _bound(slot: str, number: float, before: Sequence[Token], after: Sequence[Token]) -> str:
    words = {*before, *after}
    below, above = not _BELOW.isdisjoint(words), not _ABOVE.isdisjoint(words)
    if below and above:  # "more or less"
        below = above = False
    negated = not _NEGATIONS.isdisjoint(words)
    if negated:
        below, above = above, below
    # Only stars come in whole steps, so that "more than 3" leaves 3 out.
    step = slot == STARS and not negated and "or" not in after and "and" not in after
    if below or (not above and (not _AT_MOST.isdisjoint(words) or "up" in before)):
        return str(Bound(high=number - (step and below)))
    if above or not _AT_LEAST.isdisjoint(words) or "up" in after:
        return str(Bound(low=number + (step and above)))
    if slot == PRICE and not _ABOUT.isdisjoint(words):
        return str(Bound(round(number * (1 - ROUGHLY), 2), round(number * (1 + ROUGHLY), 2)))
    if slot == STARS:
        return f"{number:g}"
    return str(Bound(high=number) if slot == PRICE else Bound(low=number))
