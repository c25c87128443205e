"""How a venue is put forward: what it is, and how it meets what was asked for."""

import math

import numpy as np

from app.dialogue.comparing import SLOT_OF, standings
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import Question
from app.english.writing import facts
from app.english.writing.wishes import tell_wishes
from app.english.writing.wording import join, title, vary, venue_phrase, with_article, word
from tourist_db import bitsets, geography, wants
from tourist_db.ranking import BEST, CHEAPEST, DEAREST, NEAREST_FIRST
from tourist_db.venue import Venue
from tourist_db.vocabulary import CAPACITY, DISTANCE, NEAR, OPEN, ORDER, PRICE, RATING

SUPERLATIVES = {
    CHEAPEST: "cheapest",
    DEAREST: "most expensive",
    BEST: "best rated",
    NEAREST_FIRST: "nearest",
}
MEASURES = {PRICE: "prices", RATING: "ratings", DISTANCE: "distances"}
FAR_METRES = 3000
"""An offer that is further than this from the visitor or the centre says so."""


def offer(now: Situation, move: Move) -> str:
    venue = move.venue
    if venue is None:
        return ""
    told = {slot for slot, about in move.answers if about is None}
    told |= {"pricerange"} if PRICE in told else set()
    name = title(venue.name)
    what = with_article(venue_phrase(now.town, venue, now.goal, told, move.brief))
    if _is_unnamed(venue) and not move.seen_before:
        text = f"There is {'also ' * (move.kind == 'offer_another')}{what}."
    elif move.kind != "offer_another":
        text = f"{name} is {what}."
    elif move.seen_before:
        text = f"That was all of them, so we're back at {name}, {what}."
    else:
        text = vary(
            len(now.state.offered), f"There is also {name}, {what}.", f"Or try {name}, {what}."
        )
    standing = _standing(now, venue) if move.kind == "offer" else ""
    return " ".join(filter(None, [text, standing, reasons(now, move, venue)]))


def _is_unnamed(venue: Venue) -> bool:
    """A service that is called only what it is: "Cash machine", "Public toilet"."""
    return set(venue.name.lower().split()) - {"public", "point"} == set(venue.first("type").split())


def reasons(now: Situation, move: Move, venue: Venue) -> str:
    """The answers, after how the venue meets the wants that no adjective covers."""
    town, goal = now.town, now.goal
    shown: list[Question] = [(slot, None) for slot in (PRICE, RATING, CAPACITY) if slot in goal]
    if (order := goal.get(ORDER)) in SLOT_OF and (order != NEAREST_FIRST or NEAR not in goal):
        shown.append((SLOT_OF[str(order)], None))
    for wanted, slot in ((NEAR, DISTANCE), (OPEN, OPEN)):
        want = goal.get(wanted, wants.UNSTATED)
        itself = wanted == NEAR and isinstance(want, str) and town.landmark(want) is venue
        if isinstance(want, str) and wants.constrains(want) and not itself:
            shown.append((slot, want))
    if NEAR not in goal and "name" not in goal and _is_far(now, venue):
        shown.append((DISTANCE, None))
    asked = {slot for slot, _ in move.answers}
    if venue.first("pricerange") == "free":
        asked.add(PRICE)  # "a free museum" has said it
    given = {
        (slot, about): values
        for slot, about in shown
        if slot not in asked and (values := town.tell(venue, slot, about, goal))
    }
    told = facts.answers(town, venue, given | move.answers, named=True, goal=goal)
    return f"{told} {tell_wishes(now, venue)}".strip()


def _is_far(now: Situation, venue: Venue) -> bool:
    town = now.town
    if town.here and venue.position:
        return geography.metres_between(town.here, venue.position) > FAR_METRES
    metres = town.map.from_centre.item(town.index_of[venue.id])
    return not town.map.is_region and metres > max(FAR_METRES, town.map.outskirts_metres)


def _standing(now: Situation, venue: Venue) -> str:
    """Call a venue the cheapest only where it is known to be."""
    order = str(now.goal.get(ORDER))
    own = 1 << now.town.index_of[venue.id]
    if order not in SLOT_OF or now.matches == own or not now.matches & own:
        return ""
    keys = standings(now.town, now.matches, now.goal)
    key = keys[np.searchsorted(bitsets.indices(now.matches), own.bit_length() - 1)]
    if math.isnan(key):
        lacking = MEASURES[SLOT_OF[order]]
        return f"I don't have the {lacking} to tell which is the {SUPERLATIVES[order]}."
    if key > np.nanmin(keys):
        return ""
    alone = np.count_nonzero(keys == key) == 1
    return f"It is {'' if alone else 'among '}the {SUPERLATIVES[order]} that I know of."


def shortlist(now: Situation, venues: list[Venue]) -> str:
    """Their names, each with a word or two on what sets it apart from the others."""
    slots = [
        slot
        for slot in ("category", "type", "food", "pricerange", "stars", "area", "city", RATING)
        if len({venue.first(slot) for venue in venues}) > 1
    ]
    if now.goal.get(ORDER) == BEST or RATING in now.goal:
        slots.sort(key=lambda slot: slot != RATING)
    entries = []
    for venue in venues:
        marks = [_mark(slot, venue.first(slot)) for slot in slots if slot in venue.facts][:2]
        entries.append(title(venue.name) + (f" ({', '.join(marks)})" if marks else ""))
    return join(entries)


def _mark(slot: str, value: str) -> str:
    return f"rated {value}" if slot == RATING else word(slot, value)
