"""Ties a turn to its time and to the visitor's position.

`now` and `me` stay as they are in goals and acts, and each turn's view of the town says what they
mean. So they never go stale, and no position reaches the log.
"""

from datetime import datetime, timedelta
from functools import cache, partial

from msgspec.structs import replace

from app.dialogue.state import DialogueState
from cicerone.acts import DONTCARE, EVENTS, EVENTS_WHEN, Act, ScoredActs, canonical
from cicerone.errors import Invalid
from cicerone.wire.turns import Utterance
from tourist_db import moments
from tourist_db.geography import ME, NEAREST, Position, parse_point, rough
from tourist_db.town import Town
from tourist_db.vocabulary import DISTANCE, NEAR, OPEN

BEFORE_EVENT, AFTER_EVENT = "before-event", "after-event"
"""Values of `open` that go by the event under discussion."""
TIME_FOR_A_MEAL, WALK = timedelta(hours=1), timedelta(minutes=15)
USUAL_LENGTH = timedelta(hours=2)
"""Of an event that gives no end."""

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


def settle(
    n_best: list[ScoredActs] | None, town: Town, state: DialogueState
) -> list[ScoredActs] | None:
    """The same acts, with `sunday` or `tomorrow 20:00` as dates, and a position as `me`."""
    if not _speaks_of_place_or_time(n_best):
        return n_best
    dated, settled = cache(partial(_dated, town, state)), []
    for entry in without_positions(n_best) or ():
        of_events = _is_about_events(entry.acts, state)
        acts = [dated(act, of_events) if act.slot == OPEN else act for act in entry.acts]
        settled.append(ScoredActs(acts, entry.confidence))
    return settled


def _is_about_events(acts: list[Act], state: DialogueState) -> bool:
    """Whether a turn's time is that of events: "what's on tonight?", and then "and on Sunday?"."""
    only_a_time = all(act.slot is None or (act.act, act.slot) == ("inform", OPEN) for act in acts)
    return any(act.slot == EVENTS for act in acts) or (state.speaks_of_events and only_a_time)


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


def _dated(town: Town, state: DialogueState, act: Act, of_events: bool) -> Act:
    if act.value == DONTCARE:
        return act
    spoken = canonical(act.value or moments.NOW)
    moment = _around_event(spoken, town, state) or moments.resolve(spoken, town.clock)
    if of_events:
        return Act("request", EVENTS_WHEN, moment or spoken)
    # A time that can't be searched by becomes a question, so that the reply owns up to it.
    searchable = moment and town.can_search(OPEN)
    return Act(act.act if searchable else "request", OPEN, moment or spoken)


def _around_event(spoken: str, town: Town, state: DialogueState) -> str | None:
    """The time of a meal before or after the event under discussion."""
    if spoken not in (BEFORE_EVENT, AFTER_EVENT) or not (state.events and state.events.shown):
        return None
    shown = state.events.shown[0]
    if shown.end - shown.start >= timedelta(days=1):
        return str(max(shown.start, town.clock.now()).date())  # it has no times
    if spoken == BEFORE_EVENT:
        moment = shown.start - TIME_FOR_A_MEAL
    else:
        moment = (shown.end if shown.end > shown.start else shown.start + USUAL_LENGTH) + WALK
    return str(moments.Span.at(moment)) if moment > town.clock.now() else moments.NOW
