"""A visit of several errands: which errand each part of a turn is about.

One errand is in hand, and the tracker sees only that one. The others are set aside whole, with
their goals and venues, until the visitor comes back to them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from app.dialogue.belief.errands import errand_of, scope_of, with_like_kinds
from app.dialogue.belief.observation import LIKELY, Observation
from app.dialogue.state import MAX_OTHER_ERRANDS, DialogueState, Errand
from cicerone.acts import ERRAND, Act, ScoredActs, canonical
from tourist_db import wants
from tourist_db.families import KIND_SLOTS, SIGHT, family_of
from tourist_db.ranking import ORDER_OF
from tourist_db.town import Town, VenueSet
from tourist_db.venue import Venue
from tourist_db.vocabulary import ORDER, PLACE

SURE_ENOUGH_TO_SWITCH = 0.7
"""Below this, the tracker weighs another kind of place against a mishearing, in one errand."""
WHAT_IT_IS = (*KIND_SLOTS, "food", "drinks", "name")
"""A part of a turn that states one of these is an errand of its own."""


@dataclass(slots=True, frozen=True)
class Parts:
    """A turn, cut at each `also` of its likeliest reading."""

    earlier: list[list[ScoredActs]]
    last: list[ScoredActs]


def likely_acts(n_best: Sequence[ScoredActs]) -> Sequence[Act]:
    """Those of the reading that is more likely than not, if there is one."""
    for entry in n_best:
        if entry.confidence >= LIKELY:
            return entry.acts
    return ()


def as_orders(n_best: Sequence[ScoredActs]) -> list[ScoredActs]:
    """With no venue to be cheaper than, "something cheaper" asks for the cheapest."""

    def absolute(act: Act) -> Act:
        order = ORDER_OF.get(canonical(act.value or "")) if act.slot == ORDER else None
        return Act("inform", ORDER, order) if order else act

    return [ScoredActs([*map(absolute, entry.acts)], entry.confidence) for entry in n_best]


def split(n_best: Sequence[ScoredActs], town: Town) -> Parts:
    *earlier, _ = _parts_of(likely_acts(n_best), town)
    heard = min(sum(entry.confidence for entry in n_best), 1.0)
    return Parts(
        [[ScoredActs(acts, heard)] for acts in earlier[:MAX_OTHER_ERRANDS]],
        [ScoredActs(_parts_of(entry.acts, town)[-1], entry.confidence) for entry in n_best],
    )


def _parts_of(acts: Sequence[Act], town: Town) -> list[list[Act]]:
    pieces: list[list[Act]] = [[]]
    for act in acts:
        if act.act == "also":
            pieces.append([])
        else:
            pieces[-1].append(act)
    parts: list[list[Act]] = []
    for piece in filter(None, pieces):
        stands_alone = any(a.act == "inform" and a.slot in (*WHAT_IT_IS, ERRAND) for a in piece)
        if parts and not stands_alone:
            parts[-1] += piece
        else:
            parts.append(piece)
    if town.map.is_region:
        # "A hotel and a restaurant in Lyon" are both there.
        where = [act for act in acts if (act.act, act.slot) == ("inform", PLACE)][:1]
        parts = [part if any(a.slot == PLACE for a in part) else part + where for part in parts]
    return parts or [[]]


def go_back(state: DialogueState, town: Town, n_best: Sequence[ScoredActs]) -> list[ScoredActs]:
    """Take up the errand that `inform(errand=…)` names, and give the turn without that act.

    Where the visit has had no such place, the act becomes a search for one.
    """
    words = [canonical(a.value) for a in likely_acts(n_best) if a.slot == ERRAND and a.value]
    if venue := venue_called(state, town, words):
        _take_up(state, town, venue)
    instead = [Act("inform", _slot_of(word, town), word) for word in words if not venue]
    return [
        ScoredActs(
            [*instead, *(act for act in entry.acts if act.slot != ERRAND)] or [Act("ack")],
            entry.confidence,
        )
        for entry in n_best
    ]


def _slot_of(word: str, town: Town) -> str:
    return next((slot for slot in WHAT_IT_IS if town.having(slot, word)), "type")


def venue_called(state: DialogueState, town: Town, words: Sequence[str]) -> Venue | None:
    """The latest venue that is one of these ("hotel", "thai") or, failing that, of their family."""
    chosen = [errand.venue for errand in (state.errand, *state.other_errands[::-1])]
    met = [*filter(None, map(town.venue, [*chosen, *state.offered[::-1], *state.listed]))]
    for venue in met:
        held = {canonical(value) for slot in WHAT_IT_IS for value in venue.values(slot)}
        if not held.union(venue.name.lower().split()).isdisjoint(words):
            return venue
    # A guesthouse may be called "the hotel", but a park is not "the museum".
    families = {family_of(word) for word in words if word in ("attraction", SIGHT)}
    families |= set(map(family_of, words)) - {SIGHT}
    return next((v for v in met if family_of(canonical(v.first("type"))) in families), None)


def _take_up(state: DialogueState, town: Town, venue: Venue) -> None:
    if venue.id == state.venue:
        return
    own = next((errand for errand in state.other_errands if errand.venue == venue.id), None)
    by_name = Errand(["name"], [(canonical(venue.name),)], venue=venue.id, offered=[venue.id])
    _switch(state, own or by_name)


def turn_to_errand(
    state: DialogueState, observation: Observation, town: Town, in_words: bool, anew: bool = False
) -> bool:
    """Set the errand in hand aside if the turn is about another kind of place; say whether it was.

    `in_words`: the turn came as words, which seldom get a kind of place wrong, so that even an
    errand with no venue yet is worth keeping. `anew`: the visitor has said that it is another.
    """
    has_errands = (
        state.venue is not None or state.other_errands or (in_words and state.errand.slots)
    )
    if not anew and not (has_errands and observation.chance_of("inform") >= SURE_ENOUGH_TO_SWITCH):
        return False
    wanted, chance = 0, 0.0
    current = town.venue(state.venue)
    in_hand = with_like_kinds(_scope(state.errand, current, town), town, current is not None)
    for reading, confidence in observation.readings:
        # The no in "No, but I need a hotel" answers "Anything else?" and corrects nothing.
        corrects = not (state.errand.answered or reading.intents.isdisjoint(("negate", "deny")))
        scope = _named(reading.wanted, town) or errand_of(reading, state, town)
        if scope and (in_hand or current) and not (scope & in_hand or corrects):
            wanted, chance = wanted or scope, chance + confidence
    if chance < SURE_ENOUGH_TO_SWITCH and not anew:
        return False
    for errand in reversed(state.other_errands):
        scope = _scope(errand, town.venue(errand.venue), town)
        if not anew and scope & wanted and scope != town.everything:
            _switch(state, errand)
            return True
    fresh = Errand()
    if town.map.is_region and wants.constrains(place := state.errand.want(PLACE)):
        fresh.adopt({PLACE: place})
    _switch(state, fresh)
    return True


def _named(wanted: dict[str, wants.Want], town: Town) -> VenueSet:
    """The venues of the type of a venue that is sought by name."""
    named = town.having("name", wanted["name"]) if "name" in wanted else 0
    if not named or named == town.everything:
        return 0
    return town.having("type", canonical(town.venues[named.bit_length() - 1].first("type")))


def _scope(errand: Errand, venue: Venue | None, town: Town) -> VenueSet:
    scope = scope_of(errand.slots, [*errand.goals[0]], town)
    if venue and (scope == town.everything or wants.constrains(errand.want("name"))):
        return town.having("type", canonical(venue.first("type")))
    return scope


def _switch(state: DialogueState, errand: Errand) -> None:
    others = [other for other in state.other_errands if other is not errand]
    worth_keeping = state.errand.venue is not None or state.errand.slots
    state.other_errands = [*others, *[state.errand] * bool(worth_keeping)][-MAX_OTHER_ERRANDS:]
    # What was just said and asked belongs to the errand that is left.
    state.errand, state.proposal, state.last_acts, state.last_action = errand, {}, [], ""
