"""A plan for a morning, an afternoon, an evening or a day.

The stops are chosen one after another: of the best few venues for each, one that is open for the
whole stay and a short way from the stop before.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from cicerone.acts import MATCH_LIST, PLAN, Act, canonical
from tourist_db import bitsets, families, geography, moments, wants
from tourist_db.families import COFFEE, DRINK, KIND_SLOTS, MEAL, SHOW, SIGHT, STAY
from tourist_db.geography import Position
from tourist_db.schedule import bits
from tourist_db.town import Town, VenueSet
from tourist_db.venue import Venue
from tourist_db.vocabulary import OPEN, ORDER

LUNCH, DINNER = 12 * 60 + 30, 18 * 60 + 30
STAYS = {SIGHT: 75, MEAL: 75, COFFEE: 30, DRINK: 60, SHOW: 120}
"""Minutes."""
STEP = 15
"""Times are rounded up to so many minutes."""
UNKNOWN_WAY = 15
MAX_WAY = 30
"""Minutes. Nobody walks for longer between two stops, so more means some other transport."""
MAX_WAIT = 60
MAX_STOPS = 8
CONSIDERED = 12
METRES_PER_RANK = 150
"""How much further a venue may be than the one that is ranked next."""
UNKNOWN_HOURS, SAME_KIND = 600, 900
"""Also in metres of detour that would be worth avoiding them."""
FOR_EVERY_STOP = frozenset({"wheelchair", "area", "place", "near"})


@dataclass(slots=True, frozen=True)
class Need:
    family: str
    earliest: int = 0
    asked: Situation | None = None
    """The part of the turn that asks for this stop, if one does."""


@dataclass(slots=True, frozen=True)
class Period:
    start: int
    end: int
    """No stop begins later, unless it was asked for."""
    needs: tuple[Need, ...]


PERIODS = {
    "morning": Period(9 * 60 + 30, 12 * 60 + 30, (Need(SIGHT), Need(COFFEE), Need(SIGHT))),
    "afternoon": Period(13 * 60 + 30, 17 * 60, (Need(SIGHT), Need(SIGHT), Need(COFFEE))),
    "evening": Period(18 * 60, 22 * 60 + 30, (Need(MEAL, DINNER), Need(DRINK))),
    "day": Period(
        9 * 60 + 30,
        20 * 60,
        (Need(SIGHT), Need(SIGHT), Need(MEAL, LUNCH), Need(SIGHT), Need(SIGHT), Need(MEAL, DINNER)),
    ),
}


@dataclass(slots=True, frozen=True)
class Stop:
    venue: Venue
    minute: int
    """From the day's midnight."""
    metres: float | None
    """From the stop before, in a straight line."""
    hours_known: bool
    asked: Situation


class Plan(Move, kw_only=True, gc=False):
    period: str
    day: date
    stops: list[Stop]
    missed: list[Situation]
    """What was asked for, and is not in it."""


def plan(now: Situation) -> Move | None:
    if not (now.earlier or now.observation.questions):
        return None
    parts = [*now.earlier, now]
    requests = filter(None, (part.observation.request_for(PLAN) for part in parts))
    if (request := next(requests, None)) is None:
        return None
    span = _time_asked(parts)
    name = request.value if request.value in PERIODS else _period_of(span)
    day, minute = _start(now.town, span, PERIODS[name])
    stops: list[Stop] = []
    missed = []
    for need in _needs(parts, PERIODS[name])[:MAX_STOPS]:
        late = max(minute, need.earliest) > PERIODS[name].end and not need.asked
        passed = need.earliest == LUNCH and minute > LUNCH + 2 * 60 and not need.asked
        if not (late or passed) and (stop := _next_stop(now, need, day, minute, stops)):
            stops.append(stop)
            minute = stop.minute + STAYS.get(need.family, STAYS[COFFEE])
        elif need.asked:
            missed.append(need.asked)
    acts = [Act("inform", MATCH_LIST, stop.venue.name) for stop in stops]
    return Plan(
        "plan",
        acts or [Act("canthelp", PLAN, name)],
        listed=[stop.venue for stop in stops],
        period=name,
        day=day,
        stops=stops,
        missed=missed,
    )


def _time_asked(parts: Sequence[Situation]) -> moments.Span | None:
    values = (act.value for part in parts for act in part.said if act.slot == OPEN and act.value)
    return next(filter(None, (moments.span(value, parts[0].town.clock) for value in values)), None)


def _period_of(span: moments.Span | None) -> str:
    if span is None or span.is_whole_days:
        return "day"
    return "morning" if span.start < 12 * 60 else "afternoon" if span.start < 17 * 60 else "evening"


def _start(town: Town, span: moments.Span | None, period: Period) -> tuple[date, int]:
    """Today, from now at the earliest, unless too little of the period is left."""
    present = moments.Span.at(town.clock.now())
    begun = present.start if town.clock.is_set else 0
    start = span.start if span and span.is_instant else period.start
    if span and span.day != present.day:
        return span.day, start
    if span is None and begun > min(period.end - STAYS[SIGHT], period.start + 5 * 60):
        return present.day + timedelta(1), start
    return present.day, max(start, begun)


def _needs(parts: Sequence[Situation], period: Period) -> list[Need]:
    """The period's usual stops, with each kind of place that was asked for in one of them."""
    needs = [*period.needs]
    for part in parts:
        for family in _families_asked(part):
            free = (at for at, need in enumerate(needs) if need.family == family and not need.asked)
            if (at := next(free, None)) is not None:
                needs[at] = replace(needs[at], asked=part)
            else:
                meal = DINNER if period.start >= 17 * 60 or period.end == 17 * 60 else LUNCH - 30
                needs.append(Need(family, meal if family == MEAL else 0, part))
    return needs


def _families_asked(part: Situation) -> list[str]:
    said = [(a.slot, canonical(a.value)) for a in part.said if a.act == "inform" and a.value]
    kinds = [value for slot, value in said if slot in KIND_SLOTS]
    kinds += [v.first("type") for v in part.best(part.matches) if "name" in dict(said)]
    found = [families.family_of(canonical(kind)) for kind in kinds]
    found += [{"food": MEAL, "drinks": DRINK}[s] for s, _ in said if s in ("food", "drinks")]
    return [family for family in dict.fromkeys(found) if family != STAY]


def _candidates(now: Situation, need: Need) -> VenueSet:
    """Of the need's family, the venues that meet every want that can be about them."""
    town = now.town
    venues = everyone = families.venues_of(town, need.family)
    goal = (need.asked or now).goal
    for slot, want in goal.items():
        having = town.having(slot, want)
        says_what = slot in (*KIND_SLOTS, "name") and not wants.is_exclusion(want)
        if says_what:
            applies = need.asked is not None and (having & everyone or not having)
        else:
            applies = slot in FOR_EVERY_STOP or town.known(slot) & everyone
        if applies and slot not in (OPEN, ORDER):
            venues &= having
    return venues


def _next_stop(
    now: Situation, need: Need, day: date, minute: int, stops: Sequence[Stop]
) -> Stop | None:
    town, asked = now.town, need.asked or now
    venues = _candidates(now, need) & ~town.set_of_ids(stop.venue.id for stop in stops)
    origin = stops[-1].venue.position if stops else town.here
    near = bitsets.of_indices(town.map.around(origin), len(town.venues)) if origin else 0
    # A venue that the visitor has already settled on comes before any other.
    chosen = town.set_of_ids(e.venue for e in now.state.other_errands if e.venue is not None)
    kinds = {_kind(stop.venue) for stop in stops}
    tiers = [venues & (chosen | now.current), venues & near, venues]
    for tier in tiers[::-1] if asked.state.errand.wishes else tiers:
        options = []
        for rank, venue in enumerate(asked.best(tier, CONSIDERED)):
            metres = _metres(origin, venue)
            way = min(geography.walking_minutes(metres), MAX_WAY) if metres else UNKNOWN_WAY
            arrival = max(minute + (way if stops else 0), need.earliest)
            for start, known in _openings(town, venue, day, arrival, need):
                detour = (metres or 0) + rank * METRES_PER_RANK + (start - arrival) * STEP
                detour += UNKNOWN_HOURS * (not known) + SAME_KIND * (_kind(venue) in kinds)
                options.append(
                    (detour, Stop(venue, start, metres if stops else None, known, asked))
                )
                break
        if options:
            return min(options, key=lambda option: option[0])[1]
    return None


def _kind(venue: Venue) -> str:
    return venue.first("category") or venue.first("food") or venue.first("type")


def _metres(origin: Position | None, venue: Venue) -> float | None:
    return geography.metres_between(origin, venue.position) if origin and venue.position else None


def _openings(
    town: Town, venue: Venue, day: date, arrival: int, need: Need
) -> Iterator[tuple[int, bool]]:
    """Each time soon after the arrival from which a stay is possible, and whether it is sure."""
    index, stay = town.index_of[venue.id], STAYS.get(need.family, STEP)
    minutes = town.openings.timeline(index, day, 2)
    first = -(-arrival // STEP) * STEP
    for start in range(first, first + MAX_WAIT * (3 if need.asked else 1) + 1, STEP):
        whole = bits(start, start + stay)
        if minutes.possible & whole == whole:
            yield start, minutes.sure & whole == whole
