"""English for prices, ratings, capacities and the bounds that visitors set on them."""

from collections.abc import Sequence

from app.english.words import NUMBERS
from tourist_db import prices
from tourist_db.numbers import read_rating
from tourist_db.value_words import CONCESSIONS
from tourist_db.wants import Bound

ROOMS = frozenset({"single", "double", "twin", "triple", "family"})
PEOPLE = {"adult": "an adult", "child": "a child", "student": "a student", "senior": "a senior"}
USUAL_PRICE_SCALE = 4
MAX_PRICES = 6
_IN_WORDS = {digits: word for word, digits in NUMBERS.items()}


def in_words(number: str | int) -> str:
    """Up to ten."""
    return _IN_WORDS.get(str(number), str(number))


def within(slot: str, value: str) -> str:
    """What follows a noun, for a value of a numeric slot.

    >>> within("price", "<=80"), within("stars", "3..4"), within("capacity", ">=12")
    ('costing 80 or less', 'with 3 to 4 stars', 'with room for 12 or more')
    """
    bound = Bound.parse(value)
    if bound is None:
        extent = value
    elif bound.low is None:
        extent = f"{bound.high:.12g} or {'fewer' if slot in ('stars', 'capacity') else 'less'}"
    elif bound.high is None:
        extent = f"{bound.low:.12g} or more"
    else:
        extent = f"{bound.low:.12g} to {bound.high:.12g}"
    if slot == "stars":
        return f"with {extent} stars"
    return {"price": "costing", "rating": "rated", "capacity": "with room for"}[slot] + f" {extent}"


def costs(it: str, texts: Sequence[str]) -> str:
    """Amounts keep the file's wording, so that no currency is guessed.

    >>> costs("it", ["single £50", "double £75"])
    'it costs £50 for a single room, or £75 for a double room'
    """
    read = sorted(map(prices.read, texts[:MAX_PRICES]), key=_full_prices_first)
    first = read[0]
    if first.level:
        level, scale = in_words(first.level), in_words(max(first.level, USUAL_PRICE_SCALE))
        band = prices.range_of_level(first.level).replace("moderate", "moderately priced")
        return f"{it} is {band}: {level} out of {scale} on the price scale ({first.text})"
    if any(price.is_prose for price in read):
        told = "; ".join(text.rstrip(".") for text in texts[:MAX_PRICES])
        if told.lower().startswith("the price"):
            return told if it == "it" else f"at {it}, {told}"
        return f'{_its(it)} prices are given as "{told}"'
    if not any(price.low or price.high or price.kind for price in read):
        return f"{it} is free"
    if not (read[1:] or first.kind or first.currency):
        return f"{_its(it)} price is listed as {first.text}"
    *others, last = map(_one_price, read)
    return f"{it} costs {', '.join([*others, f'or {last}']) if others else last}"


def _full_prices_first(price: prices.Price) -> tuple[bool, float]:
    return not CONCESSIONS.isdisjoint(price.kind.split()), price.low or 0


def _one_price(price: prices.Price) -> str:
    amount = price.text
    if price.kind:
        amount = " ".join(amount.replace(":", " ").split()[len(price.kind.split()) :]) or amount
    amount = amount if price.low or price.high else "nothing"
    if price.kind in ROOMS:
        return f"{amount} for a {price.kind} room"
    if price.kind in PEOPLE:
        return f"{amount} for {PEOPLE[price.kind]}"
    return f"{amount} ({price.kind})" if price.kind else amount


def rated(it: str, text: str) -> str:
    if (rating := read_rating(text)) is None:
        unrated = prices.tokens(text) == [0]
        return f"{it} has no rating yet" if unrated else f'{it} is rated "{text}"'
    return f"{it} is rated {rating.score:g}" + (f" out of {rating.scale:g}" if rating.scale else "")


def _its(it: str) -> str:
    return "its" if it == "it" else f"{it}'s"
