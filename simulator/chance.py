"""Weighted draws, at a fraction of the cost of `random.choices`."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


def draw_index(rng: Random, weights: Sequence[float]) -> int:
    point = rng.random() * sum(weights)
    for index, weight in enumerate(weights):
        point -= weight
        if point < 0:
            return index
    return weights.index(max(weights))


def draw_key(rng: Random, weights: Mapping[T, float]) -> T:
    return list(weights)[draw_index(rng, list(weights.values()))]


def pick(rng: Random, items: Sequence[T]) -> T:
    return items[int(rng.random() * len(items))]
