"""A simulated visitor's goal G = (C, R), and the one definition of success."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from cicerone.acts import DONTCARE, UNKNOWN, canonical
from cicerone.wire.simulation import UserSettings
from simulator.jobs.world import World
from simulator.visitors.chance import happens, of_index, pick
from tourist_db.ontology import CONTACT_DETAILS
from tourist_db.venue import Venue

TRIES = 40
QUESTION = "question"
WISHES = ("quiet", "good for children", "romantic", "cosy", "dog friendly", "step-free")
QUESTIONS = (
    "can we bring a dog?", "do they take cards?", "is it noisy?", "can we leave our bags there?",
    "do we need to dress up?", "is there a lift?",
)  # fmt: skip


@dataclass(slots=True)
class Goal:
    constraints: dict[str, str]
    requests: list[str]
    anchor: Venue
    """A venue that would do. New and changed constraints come from it, so the goal can be met."""
    offered: str | None = None
    """The name of the venue last offered."""
    answers: dict[str, list[str]] = field(default_factory=dict)
    """What the system has said of that venue."""
    wish: str | None = None
    """Something wanted that is no slot. No database field can judge it, so success ignores it."""
    question: str | None = None
    """One that no slot answers, until the guide has replied to it."""
    question_tries: int = 0


def succeeded(goal: Goal, world: World) -> bool:
    """The venue last offered fits the final goal, and every request got its true value."""
    if goal.offered is None or goal.question:
        return False
    told = list(map(goal.answers.get, goal.requests))
    for venue in world.fitting(goal.offered, goal.constraints):
        if told == [venue.values(slot) or [UNKNOWN] for slot in goal.requests]:
            return True
    return False


def shortfall(errands: Sequence[Goal], world: World) -> str:
    """What is amiss with the first errand that did not succeed."""
    goal = next((goal for goal in errands if not succeeded(goal, world)), errands[-1])
    if goal.offered is None:
        return "no venue was offered"
    if not world.fitting(goal.offered, goal.constraints):
        return "took a venue that does not fit"
    return "a question was not answered truly"


def value_of(venue: Venue, slot: str, rng: Random) -> str:
    values = venue.values(slot)
    return canonical(pick(rng, values)) if values else DONTCARE


def draw_goal(world: World, settings: UserSettings, rng: Random) -> Goal:
    if rng.random() < settings.by_name:
        anchor = pick(rng, world.town.venues)
        constraints = {"name": canonical(anchor.name)}
    else:
        anchor, constraints = _draw_search(world, settings, rng)
        if rng.random() < settings.unsatisfiable:
            _spoil(constraints, world, rng)
    goal = Goal(constraints, _draw_requests(anchor, constraints, world, settings, rng), anchor)
    goal.wish = pick(rng, WISHES) if happens(rng, settings.wish) else None
    goal.question = pick(rng, QUESTIONS) if happens(rng, settings.open_question) else None
    return goal


def draw_other_errand(first: Goal, world: World, settings: UserSettings, rng: Random) -> Goal:
    """A goal for another type of venue than the first's, if a few tries find one."""
    for _ in range(TRIES):
        goal = draw_goal(world, settings, rng)
        if goal.anchor.first("type") != first.anchor.first("type"):
            break
    return goal


def _draw_search(world: World, settings: UserSettings, rng: Random) -> tuple[Venue, dict[str, str]]:
    for _ in range(TRIES):
        anchor = pick(rng, world.town.venues)
        kind = value_of(anchor, "type", rng)
        slots = [s for s in world.town.ontology.types[kind].searchable if s in anchor.facts]
        constraints = {"type": kind} if world.several_types else {}
        for _ in range(min(1 + of_index(settings.constraints).draw(rng), len(slots))):
            slot = slots.pop(int(rng.random() * len(slots)))
            indifferent = rng.random() < settings.dontcare
            constraints[slot] = DONTCARE if indifferent else value_of(anchor, slot, rng)
        least, most = settings.matches or (1, len(world.town.venues))
        if least <= world.matching(constraints).bit_count() <= most:
            break
    return anchor, constraints or {"type": kind}


def _spoil(constraints: dict[str, str], world: World, rng: Random) -> None:
    """Change one value so that nothing matches, if some value does that."""
    slots = [slot for slot, value in constraints.items() if slot != "type" and value != DONTCARE]
    for _ in range(TRIES if slots else 0):
        slot = pick(rng, slots)
        change = {slot: pick(rng, world.values[slot])}
        if not world.matching(constraints | change):
            constraints |= change
            return


def _draw_requests(
    anchor: Venue, constraints: dict[str, str], world: World, settings: UserSettings, rng: Random
) -> list[str]:
    unknown = [
        slot
        for slot in world.requestable
        if slot in anchor.facts and constraints.get(slot, DONTCARE) == DONTCARE
    ]
    requests: list[str] = []
    for _ in range(min(of_index(settings.requests).draw(rng), len(unknown))):
        contact = [slot for slot in unknown if slot in CONTACT_DETAILS]
        slot = pick(
            rng, contact if contact and rng.random() < settings.contact_requests else unknown
        )
        unknown.remove(slot)
        requests.append(slot)
    return requests


def change_mind(goal: Goal, world: World, rng: Random) -> str | None:
    """Give one constraint another value that some venue meets; say which slot, if any has one."""
    slots = [slot for slot in goal.constraints if slot not in ("type", "name")]
    rng.shuffle(slots)
    for slot in slots:
        rest = {other: value for other, value in goal.constraints.items() if other != slot}
        others = world.matching(rest) & world.town.known(slot)
        others &= ~world.town.having(slot, goal.constraints[slot])
        if others:
            goal.anchor = pick(rng, world.town.best(others, {}, TRIES))
            goal.constraints[slot] = value_of(goal.anchor, slot, rng)
            return slot
    return None


def adopt(goal: Goal, changes: Mapping[str, str], world: World) -> bool:
    """Take a suggested change, if some venue then meets the whole goal; say whether it did."""
    if found := world.matching(goal.constraints | dict(changes)):
        goal.constraints |= changes
        goal.anchor = world.town.best(found, {})[0]
    return bool(found)


def relax(goal: Goal, world: World, settings: UserSettings, rng: Random) -> list[str]:
    """On no match, lift or change what stands in the way; say which slots."""
    anchor = world.town.set_of_ids([goal.anchor.id])
    blocking = [
        s for s, value in goal.constraints.items() if not world.town.having(s, value) & anchor
    ]
    for slot in blocking:
        lifted = rng.random() < settings.relax_to_dontcare
        goal.constraints[slot] = DONTCARE if lifted else value_of(goal.anchor, slot, rng)
    return blocking
