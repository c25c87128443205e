"""Keeps an errand's wishes, and narrows its matches by them."""

from collections.abc import Mapping, Sequence

import numpy as np

from app.dialogue.belief.observation import LIKELY, Observation
from app.dialogue.state import MAX_WISHES, DialogueState
from cicerone.acts import DONTCARE
from cicerone.arrays import Floats
from tourist_db import wants
from tourist_db.families import KIND_SLOTS
from tourist_db.meaning.terms import terms
from tourist_db.meaning.wishes import UNCHECKABLE, Wish, settle
from tourist_db.town import Town, VenueSet
from tourist_db.vocabulary import NEAR, OPEN, ORDER

SUBJECTS = frozenset({
    "food", "cuisine", "topic", "pastime", "hint", "kind", "art", "history", "church", "animals",
})  # fmt: skip
"""Concepts that say what is sought, so that a new one replaces the old."""
_OF_ANY_ALLERGY = frozenset({"allergy", "allergic", "severe", "serious", "bad", "free", "no"})


def scope_of(state: DialogueState, town: Town) -> VenueSet:
    """The venues of the kind that the errand in hand is about."""
    errand = state.errand
    if not errand.want("type") and wants.constrains(errand.want("food")):
        return town.implied_by("food")
    return town.matching((slot, errand.want(slot)) for slot in KIND_SLOTS)


def note_wishes(state: DialogueState, observation: Observation, moved_on: bool) -> None:
    """Take a turn's wishes in. `moved_on`: the visitor now seeks another kind of place."""
    errand = state.errand
    heard = [wish for wish, chance in observation.wishes.items() if chance >= LIKELY]
    slots = {
        slot
        for reading, confidence in observation.readings
        for slot in (*reading.wanted, *reading.denied)
        if confidence >= LIKELY
    }
    earlier = [wish for other in state.other_errands for wish in other.wishes if wish.rules.lasting]
    kept = [
        wish
        for wish in errand.wishes or (earlier if errand.venue is None else [])
        if (wish.rules.lasting or not (moved_on or "name" in slots))
        and not any(map(wish.is_about, slots))
        and not any(_replaces(new, wish) for new in heard)
    ]
    new = {_meaning(wish): wish for wish in heard if wish.words != DONTCARE}
    errand.wishes = list(dict.fromkeys([*kept, *new.values()]))[-MAX_WISHES:]


def _meaning(wish: Wish) -> object:
    """What two wordings of one wish share: "a severe nut allergy" and "nut-free" are one."""
    if wish.concept == "allergy":
        return frozenset(term.removesuffix("-free") for term in terms(wish.words)) - _OF_ANY_ALLERGY
    return wish.concept if wish.rules.terms else wish


def _replaces(new: Wish, old: Wish) -> bool:
    if new.concept in SUBJECTS:
        return old.concept in SUBJECTS
    if new.rules.prices:
        return bool(old.rules.prices)
    same = new.words in (old.words, DONTCARE) or new.concept not in ("", "allergy")
    return new.concept == old.concept and same


def worth_asking(slots: list[str], wishes: Sequence[Wish]) -> list[str]:
    """Whoever has named a dish or a subject has said enough, once the kind of place is known."""
    if any(wish.concept in SUBJECTS for wish in wishes):
        return [slot for slot in slots if slot == "type"]
    return [slot for slot in slots if not any(wish.is_about(slot) for wish in wishes)]


def narrowed(
    matches: VenueSet, goal: Mapping[str, wants.Want], wishes: Sequence[Wish], town: Town
) -> VenueSet:
    """Of a goal's matches, those that stand best with the wishes, the most serious first.

    A venue known to fail a wish is left out, and one of which we can't tell stays only while none
    is known to meet it. One whose own notes say no is never offered, even if no other is left.
    """
    if "name" in goal:
        return matches
    matches = matches or _loosened(goal, wishes, town)
    for wish in wishes:
        matches &= ~settle(town, wish).refused
    for wish in sorted(
        wishes, key=lambda wish: (not wish.rules.strict, wish.concept not in SUBJECTS)
    ):
        settled = settle(town, wish)
        matches = matches & settled.met or matches & ~settled.unmet or matches
    return matches


def _loosened(goal: Mapping[str, wants.Want], wishes: Sequence[Wish], town: Town) -> VenueSet:
    """Where nothing is known to match, let a wish stand in for the slot that says the same."""
    checkable = [wish for wish in wishes if wish.concept not in UNCHECKABLE - {"time"} | {"food"}]
    # "Cheap" is no stand-in for "under 30".
    loose = [slot for slot, want in goal.items() if not isinstance(want, wants.Bound)]
    twins = {slot: wish for slot in loose for wish in checkable if wish.is_about(slot)}
    venues = town.matching((s, want) for s, want in goal.items() if s not in twins) if twins else 0
    for slot, wish in twins.items():
        settled = settle(town, wish)
        unmet = town.known(OPEN) if slot == OPEN else settled.unmet
        venues &= settled.met if slot == "food" else ~unmet
    return venues


def fit_of(
    venues: VenueSet, goal: Mapping[str, wants.Want], wishes: Sequence[Wish], town: Town
) -> Floats | None:
    """How well each venue suits the wishes. None where that should not sway the order."""
    ordered = ORDER in goal or NEAR in goal
    settlements = [settle(town, wish) for wish in wishes]
    fits = [
        settled.fit
        for wish, settled in zip(wishes, settlements, strict=True)
        if settled.fit is not None
        and not (ordered and (venues & settled.met == venues or wish.concept not in SUBJECTS))
    ]
    return np.sum(fits, axis=0) if fits else None
