"""Venues side by side: the cheapest, a cheaper one, and which of two is cheaper."""

import math
from collections.abc import Sequence

import numpy as np

from app.dialogue import moves
from app.dialogue.belief.observation import LIKELY
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import Question
from app.dialogue.visit import venue_called
from cicerone.acts import COMPARE, DONTCARE, ERRAND, MATCH_LIST, Act, canonical
from cicerone.arrays import Floats
from tourist_db import bitsets, prices, wants
from tourist_db.families import KIND_SLOTS
from tourist_db.numbers import PRICE_LEVEL
from tourist_db.ranking import BEST, CHEAPEST, DEAREST, NEAREST_FIRST, ORDER_OF
from tourist_db.town import Constraints, Town, VenueSet
from tourist_db.venue import Venue
from tourist_db.vocabulary import CAPACITY, DISTANCE, NEAR, ORDER, PLACE, PRICE, RATING, STARS

SLOT_OF = {CHEAPEST: PRICE, DEAREST: PRICE, BEST: RATING, NEAREST_FIRST: DISTANCE}
"""The fact that shows where a venue stands in an order."""
GIVES_WAY = {
    PRICE: ("pricerange", PRICE),
    RATING: (RATING, STARS),
    DISTANCE: ("area", PLACE),
}
"""The wants to lift, where they alone stand in the way of something cheaper, better or closer."""
FEW, MAX_COMPARED = 3, 5
SAME_DISTANCE = 50.0
"""Metres."""


class Step(Move, kw_only=True, gc=False):
    """An offer that is cheaper, dearer, better or closer, or an answer that there is none."""

    way: str
    """One of `ORDER_OF`."""
    can_tell: bool = True


class Comparison(Move, kw_only=True, gc=False):
    facts: list[dict[Question, list[str]]]
    """Per venue of `listed`, what is compared."""
    by: str | None
    """The slot, or one of `ORDER_OF`. None for a general comparison."""
    leaders: list[Venue]
    """Those that come first by it: all in a tie, and none where that can't be told."""
    unknown: list[str]
    """The names given that the town lacks."""


def offer_first_in_order(now: Situation) -> Move | None:
    """ "The cheapest" has one right answer, even with another venue under discussion."""
    asked = now.goal.get(ORDER) in SLOT_OF and any(act.slot == ORDER for act in now.said)
    if asked and now.matches and not now.askable:
        return moves.offer(now, now.best(now.matches)[0], now.questions)
    return None


def step_from_venue(now: Situation) -> Move | None:
    orders = [canonical(act.value) for act in now.said if act.slot == ORDER and act.value]
    if not orders or (way := orders[-1]) not in ORDER_OF or (venue := now.venue) is None:
        return None
    town, order = now.town, ORDER_OF[way]
    slot = SLOT_OF[order]
    changes = _kind_of(venue, now) | {ORDER: order}
    can_tell = not math.isnan(standings(town, now.current, now.goal | changes)[0])
    lifted = {s: DONTCARE for s in GIVES_WAY[slot] if s in now.goal}
    # Whoever finds an expensive one too dear is not after a slightly less expensive one.
    within = () if "pricerange" in lifted else (changes,)
    for adopted in (*within, changes | lifted) if can_tell else ():
        goal = now.goal | adopted
        if ahead := _ahead_of(now, town.matching(goal.items()), goal):
            best = now.best(ahead, goal=goal)[0]
            shown: list[Question] = [(slot, None)] if town.tell(best, slot, None, goal) else []
            offer = moves.offer(now, best, [*shown, *now.questions], "offer_another")
            return Step(offer.kind, offer.acts, best, offer.answers, adopted=adopted, way=way)
    told = moves.answer(now, venue, [(slot, None)] if can_tell else [])
    kept = {"name": canonical(venue.name)} if not now.fits else {}
    return Step("answer", told.acts, venue, told.answers, adopted=kept, way=way, can_tell=can_tell)


def _kind_of(venue: Venue, now: Situation) -> dict[str, wants.Want]:
    """Whoever asked for a hotel by name, and then for something cheaper, wants a hotel."""
    if any(wants.constrains(now.goal.get(slot, wants.UNSTATED)) for slot in KIND_SLOTS):
        return {}
    return {"type": canonical(venue.first("type"))}


def _ahead_of(now: Situation, venues: VenueSet, goal: Constraints) -> VenueSet:
    indices = bitsets.indices(venues | now.current)
    keys = standings(now.town, venues | now.current, goal)
    own = np.searchsorted(indices, now.current.bit_length() - 1)
    ahead = keys < keys[own] - SAME_DISTANCE * (goal[ORDER] == NEAREST_FIRST)
    if sign := {CHEAPEST: 1, DEAREST: -1}.get(str(goal[ORDER])):
        # One low price on its menu does not make an expensive place the cheaper one.
        levels = sign * now.town.numbers.of[PRICE_LEVEL][indices]
        ahead &= ~(levels > levels[own])
    return bitsets.of_indices(indices[ahead], len(now.town.venues))


def standings(town: Town, venues: VenueSet, goal: Constraints) -> Floats:
    """What the goal's order sorts these venues by, in the order of their indices."""
    return town.ranking.sort_key(bitsets.indices(venues), town.viewpoint(goal))


def compare(now: Situation) -> Move | None:
    request = now.observation.request_for(COMPARE)
    if request is None:
        return None
    town, by = now.town, PRICE if request.value == "pricerange" else request.value
    names = [canonical(act.value) for act in now.said if act.slot == "name" and act.value]
    unknown = [name for name in names if name not in town.names]
    venues = _to_compare(now, unknown)
    if len(venues) < 2 and not names and now.goal:
        # "Which hotel is cheaper?", before any has been named.
        order = next((o for o, slot in SLOT_OF.items() if slot == by), ORDER_OF.get(by or "", ""))
        venues = now.best(now.matches, FEW, now.goal | {ORDER: order})
    if by is None:
        slots = [s for s in (PRICE, RATING) if any(town.tell(v, s, None, {}) for v in venues)]
    else:
        slots = [SLOT_OF[ORDER_OF[by]] if by in ORDER_OF else by]
    origins = (act.value for act in now.said if act.slot in (NEAR, DISTANCE) and act.value)
    origin = canonical(next(origins, "")) or None
    questions = [(slot, origin if slot == DISTANCE else None) for slot in slots]
    told = [moves.answer(now, venue, questions) for venue in venues]
    keys = _keys(now, venues, slots[0], origin) if by and venues[1:] else []
    leaders = _leaders(venues, keys, by == "dearer", SAME_DISTANCE * (slots == [DISTANCE]))
    elsewhere = [errand.venue for errand in now.state.other_errands]
    winner = leaders[0] if len(leaders) == 1 and leaders[0].id not in elsewhere else None
    return Comparison(
        "compare",
        [Act("inform", MATCH_LIST, venue.name) for venue in venues] or [Act("canthelp", COMPARE)],
        winner,
        listed=venues,
        adopted={"name": canonical(winner.name)} if winner else {},
        facts=[move.answers for move in told],
        by=by,
        leaders=leaders,
        unknown=unknown,
    )


def _to_compare(now: Situation, unknown: Sequence[str]) -> list[Venue]:
    """Those that the turn names or, with fewer than two, those that were named last."""
    town, state = now.town, now.state
    met = town.set_of_ids([*state.offered, *state.listed])
    named: list[Venue | None] = []
    for act in now.said:
        if act.act == "inform" and act.value and act.slot == "name":
            bearers = town.having("name", canonical(act.value))
            named += now.best(bearers & met or bearers)
        elif act.value and act.slot == ERRAND:
            named.append(venue_called(state, town, [canonical(act.value)]))
    if len(named) == 1 and not unknown:
        named.insert(0, now.venue)
    elif not any(act.slot in ("name", ERRAND) for act in now.said):
        on_list = state.last_action in ("list", "compare", "plan") or state.venue in state.listed
        offered = state.errand.offered if state.errand.offered[1:] else state.offered
        named = [*map(town.venue, state.listed if on_list else offered[-2:])]
    return [*{venue.id: venue for venue in named if venue}.values()][:MAX_COMPARED]


def _keys(now: Situation, venues: Sequence[Venue], slot: str, origin: str | None) -> list[float]:
    """Per venue, a number of which the lowest wins. Empty unless all are known in the same way."""
    town = now.town
    ways: list[list[float | None]]
    if slot == DISTANCE:
        routes = [town.route(venue, origin, now.goal) for venue in venues]
        ways = [[route.metres if route else None for route in routes]]
    elif slot == PRICE:
        numbers = [[town.number(venue, s) for venue in venues] for s in (PRICE, PRICE_LEVEL)]
        ways = [_like_for_like(venues), *numbers]
    elif slot in (RATING, STARS, CAPACITY):
        scales = (RATING, STARS) if slot == RATING else (slot,)
        ways = [[(n := town.number(venue, s)) and -n for venue in venues] for s in scales]
    else:
        ways = [[{"yes": 0.0, "no": 1.0}.get(venue.first(slot)) for venue in venues]]
    known = ([key for key in keys if key is not None] for keys in ways)
    return next((keys for keys in known if len(keys) == len(venues)), [])


def _like_for_like(venues: Sequence[Venue]) -> list[float | None]:
    """One hotel's single room is not to be set against another's double."""
    by_kind = [{p.kind: p.low for p in map(prices.read, prices.texts_of(v))} for v in venues]
    main = (prices.main_price(prices.texts_of(venue)) for venue in venues)
    shared = [price.kind for price in main if price and all(price.kind in of for of in by_kind)]
    return [of[shared[0]] for of in by_kind] if shared else []


def _leaders(
    venues: Sequence[Venue], keys: Sequence[float], highest: bool, margin: float
) -> list[Venue]:
    top = (max if highest else min)(keys, default=0)
    return [venue for venue, key in zip(venues, keys, strict=False) if abs(key - top) <= margin]


def one_that_is(now: Situation, move: Move) -> None:
    """To "is it in the west?", answered no, add a venue that is. A yes then takes it up."""
    town, venue = now.town, move.venue
    for (slot, about), values in move.answers.items():
        asked = about and now.observation.questions.get((slot, about), 0) >= LIKELY
        if not (venue and about and asked and values) or slot in ("name", *KIND_SLOTS):
            continue
        want = wants.of_act(slot, about)
        decided = town.known(slot) & now.current and not town.having(slot, want) & now.current
        if decided and town.can_search(slot) and (about, values) != ("cheap", ["free"]):
            rest = {s: w for s, w in now.goal.items() if s not in ("name", *_rivals(slot))}
            goal = rest | _kind_of(venue, now) | {slot: want}
            for other in now.best(town.matching(goal.items()), goal=goal):
                move.instead = moves.Instead(other, slot, about)
                return


def _rivals(slot: str) -> Sequence[str]:
    return next((slots for slots in GIVES_WAY.values() if slot in slots), ())
