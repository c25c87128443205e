"""A set of venues is an int: bit `i` stands for `town.venues[i]`. A search is a few ANDs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

VenueSet = int
Indices = NDArray[np.intp]

_HEAD = (1 << 2048) - 1


def of_flags(flags: NDArray[np.bool_]) -> VenueSet:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def of_indices(indices: Sequence[int] | Indices, size: int) -> VenueSet:
    if len(indices) < 4:
        return sum(1 << int(index) for index in set(indices))
    flags = np.zeros(size, dtype=bool)
    flags[indices] = True
    return of_flags(flags)


def flags(venues: VenueSet, size: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(venues.to_bytes((size + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(bool)


def indices(venues: VenueSet) -> Indices:
    return np.flatnonzero(flags(venues, venues.bit_length()))


def first(venues: VenueSet) -> int:
    """The lowest index in a set that is not empty. It is mostly near the start of a long one."""
    head = venues & _HEAD or venues
    return (head ^ (head - 1)).bit_length() - 1
