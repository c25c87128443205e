"""How an index follows an edit: each part of a town makes a copy of itself that differs by a few
entries. Turns that are under way keep the old one, so none needs a lock."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tourist_db.bitsets import VenueSet
from tourist_db.venue import Venue

Index = dict[str, list[int]]
"""Each value of a slot, and the indices of the venues that have it, in order."""

Array = TypeVar("Array", bound=NDArray[Any])


@dataclass(slots=True, frozen=True)
class Edit:
    """A change at one index of a town's venues. Only the last index is added or removed."""

    index: int
    old: Venue | None
    new: Venue | None


def edits_for(venues: Sequence[Venue], index: int | None, new: Venue | None) -> list[Edit]:
    """With no index a venue is added, and with no new venue one is deleted."""
    if index is None:
        return [Edit(len(venues), None, new)] if new else []
    if new:
        return [Edit(index, venues[index], new)]
    # The last venue fills the gap, so that no other index changes.
    last = len(venues) - 1
    moved = [Edit(index, venues[index], venues[last])] if index < last else []
    return [*moved, Edit(last, venues[last], None)]


def revised_set(
    venues: VenueSet, edits: Sequence[Edit], belongs: Callable[[Venue], object]
) -> VenueSet:
    for edit in edits:
        one = 1 << edit.index
        venues = venues | one if edit.new and belongs(edit.new) else venues & ~one
    return venues


def revised_array(array: Array, edits: Sequence[Edit], entry_of: Callable[[Venue], Any]) -> Array:
    """A copy of an array that has one entry for each venue."""
    size = len(array) + sum((edit.old is None) - (edit.new is None) for edit in edits)
    revised: Any = np.empty((size, *array.shape[1:]), array.dtype)
    revised[: len(array)] = array[:size]
    for edit in edits:
        if edit.new:
            revised[edit.index] = entry_of(edit.new)
    copy: Array = revised
    return copy


def revised_index(
    index: Index, edits: Sequence[Edit], values_of: Callable[[Venue], Iterable[str]]
) -> Index:
    """The same index where the edits leave it as it is, and else a copy."""
    revised = index
    for edit in edits:
        before = set(values_of(edit.old)) if edit.old else set()
        after = set(values_of(edit.new)) if edit.new else set()
        for value in sorted(before ^ after):
            if revised is index:
                revised = index.copy()
            holders = revised[value] = [*revised.get(value, ())]
            if value in after:
                insort(holders, edit.index)
            else:
                del holders[bisect_left(holders, edit.index)]
            if not holders:
                del revised[value]
    return revised
