"""What a visitor wants of one slot. Wants are immutable, so whole goals hash and store cheaply.

| Want | Means |
|---|---|
| `"thai"` | This canonical value |
| `UNSTATED` | The slot has not been spoken of |
| `DONTCARE` | Any value will do |
| `AnyOf(("indian", "thai"))` | Either will do |
| `NoneOf(("expensive",))` | These are ruled out |
| `Bound(high=80)` | A number in this range |
"""

import math
from collections.abc import Collection, Iterable
from typing import TypeAlias

from msgspec import Struct

from cicerone.acts import DONTCARE

UNSTATED = ""
NUMERIC_SLOTS = frozenset({"price", "rating", "stars", "capacity"})
"""The slots whose acts may carry a bound."""


class AnyOf(Struct, frozen=True, cache_hash=True, tag="any_of", tag_field="kind"):
    """Two or more values, sorted. Make one with `any_of`."""

    values: tuple[str, ...]


class NoneOf(Struct, frozen=True, cache_hash=True, tag="none_of", tag_field="kind"):
    """One or more values, sorted. Make one with `none_of`."""

    values: tuple[str, ...]


class Bound(Struct, frozen=True, cache_hash=True, tag="bound", tag_field="kind"):
    """A range of numbers that includes its ends. `str` gives it as an act's value.

    >>> Bound.parse("20..40").holds(40), str(Bound(high=80)), Bound.parse("cheap")
    (True, '<=80', None)
    """

    low: float | None = None
    high: float | None = None

    @classmethod
    def parse(cls, text: str) -> "Bound | None":
        """Read `<=80`, `>=4` or `20..40`; None for any other text."""
        if text.startswith(("<=", ">=")):
            if (end := _number(text[2:])) is None:
                return None
            return cls(high=end) if text[0] == "<" else cls(low=end)
        first, _, last = text.partition("..")
        low, high = _number(first), _number(last)
        return None if low is None or high is None else cls(min(low, high), max(low, high))

    def holds(self, number: float) -> bool:
        above = self.low is None or number >= self.low
        return above and (self.high is None or number <= self.high)

    def __str__(self) -> str:
        if self.low is None:
            return f"<={self.high:.12g}"
        return f">={self.low:.12g}" if self.high is None else f"{self.low:.12g}..{self.high:.12g}"


Want: TypeAlias = str | AnyOf | NoneOf | Bound


def of_act(slot: str, value: str) -> Want:
    """The want that an act's canonical value states.

    >>> of_act("price", "<=80"), of_act("stars", "4")
    (Bound(low=None, high=80.0), '4')
    """
    return (slot in NUMERIC_SLOTS and Bound.parse(value)) or value


def any_of(values: Iterable[str]) -> Want:
    """The want that any of these values meets. One value stands for itself."""
    distinct = sorted(set(values))
    return AnyOf(tuple(distinct)) if len(distinct) > 1 else "".join(distinct)


def none_of(values: Iterable[str]) -> NoneOf:
    return NoneOf(tuple(sorted(set(values))))


def joined(first: Want, second: Want) -> Want:
    """Two wants of one slot, said in one breath: either value, or both ends of a range.

    >>> joined("thai", "indian"), str(joined(Bound(low=20), Bound(high=40)))
    (AnyOf(values=('indian', 'thai')), '20..40')
    """
    if isinstance(first, Bound) and isinstance(second, Bound):
        low = first.low if second.low is None else second.low
        high = first.high if second.high is None else second.high
        return Bound(low, high) if low is None or high is None or low <= high else second
    if isinstance(first, Bound) or isinstance(second, Bound):
        return second
    return any_of([*values_of(first), *values_of(second)])


def is_exclusion(want: Want) -> bool:
    return isinstance(want, NoneOf)


def constrains(want: Want) -> bool:
    return want != UNSTATED and want != DONTCARE


def values_of(want: Want) -> list[str]:
    """The values that a want asks for or, if it is an exclusion, rules out, as acts carry them."""
    return [*want.values] if isinstance(want, AnyOf | NoneOf) else [str(want)]


def accepts(want: Want, values: Collection[str]) -> bool:
    """Whether something with these canonical values would do.

    Only a town can read an amount such as `£20 a night`, so a bound lets those pass.
    """
    if isinstance(want, str):
        return want in values or not constrains(want)
    if isinstance(want, Bound):
        return any(number is None or want.holds(number) for number in map(_number, values))
    return any(value in values for value in want.values) == isinstance(want, AnyOf)


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
