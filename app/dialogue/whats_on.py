"""The answer to "what's on?", and to what a visitor asks next about an event."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from app.dialogue.belief.observation import LIKELY
from app.dialogue.events_told import EventsTold, Outcome
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import MAX_REMEMBERED_VENUES, EventSearch, EventShown
from cicerone.acts import DONTCARE, EVENTS, EVENTS_WHEN, QUESTION, UNKNOWN, Act
from tourist_db import moments
from tourist_db.events.editing import is_orphaned, on_offer, venue_of
from tourist_db.events.programme import Showing
from tourist_db.events.subjects import subject_of
from tourist_db.events.timing import Occurrence
from tourist_db.town import Town
from tourist_db.vocabulary import HOURS, NEAR, OPEN
from tourist_db.wants import AnyOf

AT_ONCE = 3
ANY_SIGHT = "attraction"
"""The type that "something to do" is read as."""
PLACE_SLOTS = ("name", NEAR, "area", "place")
ASKED_OF_AN_EVENT = {
    "price": "price", "pricerange": "price", "entrance fee": "price", HOURS: "time",
    "description": "description", "website": "url", "address": "place",
}  # fmt: skip
"""Slots that, just after an event was named, are about it and not about its venue."""


def whats_on(now: Situation) -> Move | None:
    observation, last = now.observation, now.state.events
    if not (last or observation.questions or observation.wishes):
        return None
    request, when = observation.request_for(EVENTS), observation.request_for(EVENTS_WHEN)
    if last and not now.state.speaks_of_events:
        last = None
    if request:
        subject = "" if request.value in (None, DONTCARE) else request.value or ""
        # "What's on tonight?", and then "any comedy?"
        time = when.value if when else last.when if last and subject else None
        return _search(now, EventSearch(subject, time, _places(now)))
    if move := _wish_for_a_day(now):
        return move
    if last is None:
        return None
    if (question := observation.request_for(QUESTION)) and _is_a_kind(question.value or ""):
        return _search(now, EventSearch((question.value or "").rstrip("?"), last.when))
    if when:
        return _search(now, EventSearch(last.subject, when.value, last.places))
    if observation.chance_of("repeat") >= LIKELY and last.shown:
        again = [ref for ref in last.told if all(ref != shown.ref for shown in last.shown)]
        return _search(now, replace(last, told=again))
    wants_more = max(map(observation.chance_of, ("reqalts", "reqmore"))) >= LIKELY
    if wants_more and observation.chance_of("inform") < LIKELY and not now.questions:
        return _search(now, last)
    return _follow_up(now, last)


def _wish_for_a_day(now: Situation) -> Move | None:
    """Events answer "something for children on Saturday" best, if any is sure to fit."""
    observation = now.observation
    if len(observation.wishes) != 1 or not now.town.programme.entries:
        return None
    [wish], wanted = observation.wishes, _wanted(now)
    asked = observation.request_for(OPEN)
    day, kind = wanted.get(OPEN) or (asked and asked.value), wanted.get("type", ANY_SIGHT)
    is_vague = kind == ANY_SIGHT or isinstance(kind, AnyOf)
    if not (wish.wanted and is_vague and isinstance(day, str) and moments.parse(day)):
        return None
    if wanted.keys() & {"name", "food", "category"} or not _is_a_kind(wish.words):
        return None
    move = _search(now, EventSearch(wish.words, day, _places(now)))
    return move if move.events and move.events.outcome == "fit" else None


def _is_a_kind(words: str) -> bool:
    subject = subject_of(words)
    return bool(subject.kinds) and not subject.words


def _wanted(now: Situation) -> dict[str, object]:
    """What the likeliest reading of this turn asks for."""
    readings = now.observation.readings
    return dict(max(readings, key=lambda entry: entry[1])[0].wanted) if readings else {}


def _places(now: Situation) -> dict[str, str]:
    return {
        slot: want
        for slot, want in _wanted(now).items()
        if slot in PLACE_SLOTS and isinstance(want, str) and want != DONTCARE
    }


def _search(now: Situation, search: EventSearch) -> Move:
    """The events that fit or, where none does, the next best thing, told as such."""
    town = now.town
    span = moments.span(search.when or "", town.clock)
    rungs: list[tuple[Outcome, object]] = [
        ("fit", True),
        ("may fit", search.subject),
        ("later", span and not search.told),
        ("other", search.subject and not search.told),
    ]
    for rung in (rung for rung, applies in rungs if applies):
        time, subject = None if rung == "later" else span, "" if rung == "other" else search.subject
        found = (
            showing
            for showing in _unseen(town, search, time, subject, None if rung == "may fit" else True)
            if not (rung == "later" and span and showing.when.start < span.begins)
        )
        if showings := list(islice(found, AT_ONCE + 1)):
            named = showings[: 1 if rung == "later" else AT_ONCE]
            more = rung == "fit" and len(showings) > AT_ONCE
            return _move(town, EventsTold(search, named, rung, more))
    return _move(town, EventsTold(search, [], "none"))


def _unseen(
    town: Town, search: EventSearch, span: moments.Span | None, subject: str, verdict: bool | None
) -> Iterator[Showing]:
    """The events not yet named on which the subject gives this verdict."""
    venues, fits = town.everything, subject_of(subject).fits
    for slot, want in search.places.items():
        landmark = town.landmark(want) if slot == NEAR else None
        venues &= town.having(slot, want) | town.set_of_ids([landmark.id] if landmark else [])
    for showing in on_offer(town, span, lambda entry: fits(entry.event, entry.meaning) is verdict):
        venue = venue_of(town, showing.entry) if search.places else None
        is_there = not search.places or (venue and town.set_of_ids([venue.id]) & venues)
        if is_there and showing.entry.ref not in search.told:
            yield showing


def _move(town: Town, told: EventsTold) -> Move:
    search, showings = told.search, told.showings
    told.is_first = not search.told
    shown = [EventShown(s.entry.ref, s.when.start, s.when.end) for s in showings]
    refs = [*search.told, *(each.ref for each in shown)][-MAX_REMEMBERED_VENUES:]
    told.search = replace(search, told=refs, shown=shown or search.shown)
    acts = [Act("canthelp", EVENTS, search.subject or None)] * (told.outcome != "fit")
    acts += [Act("inform", EVENTS, showing.entry.event.title) for showing in showings]
    venues = [venue_of(town, showing.entry) for showing in showings]
    if venues and venues[0]:
        acts.append(Act("offer", "name", venues[0].name))
    # "The second one" counts venues, so it can be followed only where each event has one.
    listed = [venue for venue in venues if venue] if all(venues) else []
    return Move("events", acts, venues[0] if venues else None, listed=listed, events=told)


def _follow_up(now: Situation, search: EventSearch) -> Move | None:
    """A question about the event under discussion, or a turn to another of those just named."""
    town, wanted = now.town, _wanted(now)
    showings = list(filter(None, (_still_on(town, shown) for shown in search.shown)))
    if "name" in wanted:
        at_venue = (
            showing
            for showing in showings
            if (venue := venue_of(town, showing.entry))
            and town.set_of_ids([venue.id]) & now.matches
        )
        showings = list(islice(at_venue, 1))
    asked = [ASKED_OF_AN_EVENT.get(slot) for slot, _ in now.questions]
    if not showings or wanted.keys() - {"name"} or not (asked or wanted) or not all(asked):
        return None
    showing, fields = showings[0], list(dict.fromkeys(filter(None, asked)))
    event, venue = showing.entry.event, venue_of(town, showing.entry)
    if venue and ("place" in fields or ("url" in fields and not event.url)):
        return None  # the venue's own address or website will do
    values = event.model_dump() | {"time": showing.written()[0]}
    acts = [Act("inform", EVENTS, event.title)]
    acts += [
        Act("inform", slot, values[ASKED_OF_AN_EVENT[slot]] or UNKNOWN) for slot, _ in now.questions
    ]
    first = sorted(search.shown, key=lambda shown: shown.ref != showing.entry.ref)
    told = EventsTold(replace(search, shown=first), [showing], "details", fields=fields)
    return Move("events", acts, venue, events=told)


def _still_on(town: Town, shown: EventShown) -> Showing | None:
    entry = town.programme.by_ref.get(shown.ref)
    if entry is None or entry.event.cancelled or is_orphaned(town, entry):
        return None
    return Showing(entry, Occurrence(shown.start, shown.end))
