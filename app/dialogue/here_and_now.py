"""Ties a turn to its time and to the visitor's position.

`now` and `me` stay as they are in goals and acts, and each turn's view of the town says what they
mean. So they never go stale, and no position reaches the log.
"""

from datetime import datetime
from functools import cache, partial

from msgspec.structs import replace

from app.dialogue.state import DialogueState
from cicerone.acts import DONTCARE, Act, ScoredActs, canonical
from cicerone.errors import Invalid
from cicerone.wire.turns import Utterance
from tourist_db import moments
from tourist_db.geography import ME, NEAREST, Position, parse_point, rough
from tourist_db.town import Town
from tourist_db.vocabulary import DISTANCE, NEAR, OPEN

_WORKED_OUT = frozenset({NEAR, OPEN, DISTANCE})


def town_for(town: Town, said: Utterance, state: DialogueState, at: str | None = None) -> Town:
    """The town as this turn sees it. Notes the visitor's latest position in the state."""
    if position := _position(said):
        state.position = rough(position)
    if at is None and state.position is None:
        return town
    return town.seen_from(state.position, datetime.fromisoformat(at) if at else None)


def _position(said: Utterance) -> Position | None:
    for entry in said.slu or ():
        for act in entry.acts:
            if act.slot in _WORKED_OUT and (point := _point(act)):
                return point
    return (said.position.latitude, said.position.longitude) if said.position else None


def _point(act: Act) -> Position | None:
    return parse_point(canonical(act.value)) if act.value and act.slot != OPEN else None


def check_times(n_best: list[ScoredActs]) -> None:
    """Each time costs a pass over the town's hours."""
    times = {act.value for entry in n_best for act in entry.acts if act.slot == OPEN}
    if len(times) > moments.MAX_TIMES:
        raise Invalid(f"A turn takes at most {moments.MAX_TIMES} values of `open`. Send fewer.")


def settle(n_best: list[ScoredActs] | None, town: Town) -> list[ScoredActs] | None:
    """The same acts, with `sunday` or `tomorrow 20:00` as dates, and a position as `me`."""
    if not _speaks_of_place_or_time(n_best):
        return n_best
    dated = cache(partial(_dated, town))
    return [
        ScoredActs([dated(a) if a.slot == OPEN else a for a in entry.acts], entry.confidence)
        for entry in without_positions(n_best) or ()
    ]


def without_positions(n_best: list[ScoredActs] | None) -> list[ScoredActs] | None:
    """The same acts, with `me` where a client has given a position as a value."""
    if not _speaks_of_place_or_time(n_best):
        return n_best
    return [ScoredActs([*map(_placed, entry.acts)], entry.confidence) for entry in n_best or ()]


def _speaks_of_place_or_time(n_best: list[ScoredActs] | None) -> bool:
    for entry in n_best or ():
        for act in entry.acts:
            if act.slot in _WORKED_OUT:
                return True
    return False


def _placed(act: Act) -> Act:
    value = canonical(act.value or "")
    if act.slot in (NEAR, DISTANCE) and (value == "here" or _point(act)):
        return replace(act, value=NEAREST + ME if value.startswith(NEAREST) else ME)
    return act


def _dated(town: Town, act: Act) -> Act:
    if act.value == DONTCARE:
        return act
    spoken = canonical(act.value or moments.NOW)
    moment = moments.resolve(spoken, town.clock)
    # A time that can't be searched by becomes a question, so that the reply owns up to it.
    searchable = moment and town.can_search(OPEN)
    return Act(act.act if searchable else "request", OPEN, moment or spoken)
