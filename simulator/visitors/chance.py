"""Weighted draws, at a fraction of the cost of `random.choices`."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T")


class Lottery(Generic[T]):
    def __init__(self, weights: Mapping[T, float]) -> None:
        self._prizes = [prize for prize, weight in weights.items() if weight]
        *self._bounds, self._total = accumulate(filter(None, weights.values()))

    def draw(self, rng: Random) -> T:
        return self._prizes[bisect(self._bounds, rng.random() * self._total)]


@lru_cache(256)
def of_index(weights: tuple[float, ...]) -> Lottery[int]:
    return Lottery(dict(enumerate(weights)))


def pick(rng: Random, items: Sequence[T]) -> T:
    return items[int(rng.random() * len(items))]


def happens(rng: Random, chance: float) -> bool:
    """A habit that is switched off draws no number, so it changes nothing else about a visitor."""
    return chance > 0 and rng.random() < chance
