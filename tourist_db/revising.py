"""How an index follows an edit: each part of a town makes a copy of itself that differs by a few
entries. Turns that are under way keep the old one, so none needs a lock."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cicerone.acts import canonical
from tourist_db.bitsets import VenueSet
from tourist_db.venue import Venue
from tourist_db.wants import Want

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


def revised_list(venues: Sequence[Venue], edits: Sequence[Edit]) -> list[Venue]:
    revised = [*venues]
    for edit in edits:
        revised[edit.index : edit.index + 1] = [edit.new] if edit.new else []
    return revised


def revised_indices(index_of: dict[int, int], edits: Sequence[Edit]) -> dict[int, int]:
    """Each venue's index, by its id."""
    if all(edit.old and edit.new and edit.old.id == edit.new.id for edit in edits):
        return index_of
    revised = index_of.copy()
    for edit in edits:
        if edit.old:
            del revised[edit.old.id]
    revised.update({edit.new.id: edit.index for edit in edits if edit.new})
    return revised


def revised_sets(
    sets: Mapping[Want, VenueSet], edits: Sequence[Edit], slot: str
) -> dict[str, VenueSet]:
    """Per value of a slot, the venues that have it."""

    def has(value: str, venue: Venue) -> bool:
        return value in map(canonical, venue.values(slot))

    values = (value for value in [*sets] if isinstance(value, str))
    return {value: revised_set(sets[value], edits, partial(has, value)) for value in values}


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
