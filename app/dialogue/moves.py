"""The things that the system can do, as acts and as the content for its words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from app.dialogue.events_told import EventsTold
from app.dialogue.questions import Told, tell
from app.dialogue.situation import Situation
from app.dialogue.state import MAX_REMEMBERED_VENUES, DialogueState, Question
from app.dialogue.wishes import narrowed
from cicerone.acts import (
    IN_OWN_WORDS,
    MATCH_COUNT,
    MATCH_LIST,
    OUT_OF_SCOPE,
    UNKNOWN,
    Act,
    canonical,
)
from tourist_db import wants
from tourist_db.ontology import ALWAYS_SEARCHABLE
from tourist_db.ranking import BEST, CHEAPEST
from tourist_db.venue import Venue
from tourist_db.vocabulary import OPEN, ORDER, PRICE, RATING

LIST_LENGTH = 5
MAX_LIST_LENGTH = 10
NEXT_BEST = {RATING: BEST, PRICE: CHEAPEST}
"""The order to propose for a bound that no venue meets."""

Kind = Literal[
    "compare", "plan", "advise", "person", "emergency", "only_english",
    "greet", "help", "restart", "say_again", "decline", "count", "list",
    "ask", "confirm", "confirm_and_ask", "select", "offer", "offer_another", "answer",
    "no_match", "no_other", "ask_more", "ask_repeat", "offer_help", "events", "close",
]  # fmt: skip


class Nearest(Struct, gc=False):
    """What does exist, where nothing matches."""

    changes: dict[str, str]
    """The wants to change, and to what."""
    venue: Venue
    count: int


class Instead(Struct, gc=False):
    """A venue that has what the one under discussion was found to lack."""

    venue: Venue
    slot: str
    value: str


class Move(Struct, gc=False):
    kind: Kind
    acts: list[Act]
    venue: Venue | None = None
    """The venue under discussion after this move."""
    answers: dict[Question, list[str]] = {}
    """The questions that it answers about that venue; no values where the fact is unknown."""
    told: Sequence[Told] = ()
    """What the notes say to the questions that no field answers."""
    listed: list[Venue] | None = None
    seen_before: bool = False
    """The venue on offer has been offered already."""
    brief: bool = False
    """The offer says of the venue only what the visitor asked for."""
    events: EventsTold | None = None
    nearest: Nearest | None = None
    undecided: int = 0
    """Where nothing matches: the venues that might, but for a fact that is unknown."""
    instead: Instead | None = None
    adopted: Mapping[str, wants.Want] | None = None
    """The changes to the goal that come with it."""
    earlier: Sequence["Move"] = ()
    """One for each of `Situation.earlier`, or none where this move covers them."""

    @property
    def venues(self) -> list[Venue]:
        """All that the reply names, in its order."""
        return [venue for move in (*self.earlier, self) for venue in move.own_venues]

    @property
    def questions(self) -> list[Question]:
        """All that it answers, or says that it can't."""
        return [*self.answers, *[told.question for told in self.told]]

    @property
    def is_failure(self) -> bool:
        """It gives the visitor none of what they asked for."""
        if any(told.quotes for told in self.told) or any(self.answers.values()):
            return False
        return self.kind in ("no_match", "decline", "advise", "answer")

    @property
    def own_venues(self) -> list[Venue]:
        if self.listed is not None:
            return self.listed
        is_named = any(act.act == "offer" for act in self.acts)
        named = [self.venue] if self.venue and is_named else []
        return [*named, self.instead.venue] if self.instead else named


def ask(slot: str) -> Move:
    return Move("ask", [Act("request", slot)])


def confirm(slot: str, want: str) -> Move:
    return Move("confirm", [Act("expl-conf", slot, want)])


def confirm_and_ask(slot: str, want: str, asked: str) -> Move:
    return Move("confirm_and_ask", [Act("impl-conf", slot, want), Act("request", asked)])


def select(slot: str, first: str, second: str) -> Move:
    return Move("select", [Act("select", slot, first), Act("select", slot, second)])


def offer(
    now: Situation,
    venue: Venue,
    questions: Iterable[Question],
    kind: Kind = "offer",
    brief: bool = False,
) -> Move:
    """Name a venue with what marks it out, so that the visitor can object to any of it."""
    move = answer(now, venue, questions)
    told, goal, acts = (
        [slot for slot, _ in move.answers] if move.answers else (),
        now.goal,
        move.acts,
    )
    usual = ("type",) if brief else ALWAYS_SEARCHABLE
    for slot, fact in venue.facts.items():
        if (slot in usual or (slot in goal and slot != "name")) and slot not in told:
            if isinstance(fact, str):
                acts.append(Act("inform", slot, fact))
            else:
                acts += [Act("inform", slot, value) for value in fact]
    move.kind, move.brief, move.seen_before = kind, brief, venue.id in now.state.errand.offered
    return move


def answer(now: Situation, venue: Venue, questions: Iterable[Question]) -> Move:
    move = Move("answer", [Act("offer", "name", venue.name)], venue)
    for slot, about in questions:
        if slot in IN_OWN_WORDS:
            move.told = [*move.told, tell(now, (slot, about), venue)]
            move.acts.append(move.told[-1].act)
            continue
        values = move.answers[slot, about] = now.town.tell(venue, slot, about, now.goal)
        for value in values or [UNKNOWN]:
            if slot != "name" and (act := Act("inform", slot, value)) not in move.acts:
                move.acts.append(act)
    return move


def no_match(now: Situation, suggests: bool = True) -> Move:
    town = now.town
    possible = town.everything
    for slot, want in now.goal.items():
        if wants.constrains(want):
            possible &= town.having(slot, want) | (town.implied_by(slot) & ~town.known(slot))
    nearest = _nearest(now) if suggests else None
    return Move("no_match", _cannot(now), nearest=nearest, undecided=possible.bit_count())


def suggest_relaxation(now: Situation) -> Move | None:
    """No match, with the change that would find one as acts too. None if no change would."""
    move = no_match(now)
    if move.nearest is None:
        return None
    move.acts += [Act("suggest", slot, value) for slot, value in move.nearest.changes.items()]
    return move


def offer_help() -> Move:
    return Move("offer_help", [Act("suggest", OUT_OF_SCOPE, "person")])


def no_other(now: Situation, venue: Venue) -> Move:
    return Move("no_other", [*_cannot(now), Act("offer", "name", venue.name)], venue)


def _cannot(now: Situation) -> list[Act]:
    acts = [
        Act("canthelp", slot, value)
        for slot, want in now.goal.items()
        if wants.constrains(want) and not wants.is_exclusion(want) and slot != ORDER
        for value in wants.values_of(want)
    ]
    return acts or [Act("canthelp")]


def _nearest(now: Situation) -> Nearest | None:
    """Give up as few wants as will do, and of those the ones that say least about the errand."""
    town = now.town
    name = now.goal.get("name", wants.UNSTATED)
    if wants.constrains(name) and not town.having("name", name):
        return _similar_name(now, name) if isinstance(name, str) else None
    order = {"pricerange": 0, "price": 0, "rating": 0, "area": 1, "food": 3, "name": 4}
    held = [
        slot
        for slot, want in now.goal.items()
        if slot not in ("type", ORDER) and wants.constrains(want)
    ]
    held.sort(key=lambda slot: order.get(slot, 2))
    for dropped in [*([slot] for slot in held), *(held[:n] for n in range(2, len(held) + 1))]:
        kept = {slot: want for slot, want in now.goal.items() if slot not in dropped}
        venues = town.matching(kept.items())
        for slot in dropped:
            venues &= town.implied_by(slot)
        if wished := now.state.errand.wishes:
            venues = venues and narrowed(venues, kept, wished, town)
        if venues:
            venue = now.best(venues)[0]
            changes = {slot: town.want_for(venue, slot) for slot in dropped}
            for slot in filter(NEXT_BEST.__contains__, dropped):
                changes[ORDER] = NEXT_BEST[slot]
            return Nearest(changes, venue, _count(now, kept | changes))
    return None


def _count(now: Situation, goal: Mapping[str, wants.Want]) -> int:
    venues, wished = now.town.matching(goal.items()), now.state.errand.wishes
    return (narrowed(venues, goal, wished, now.town) if wished else venues).bit_count()


def _similar_name(now: Situation, unknown: str) -> Nearest | None:
    """For a name that the town lacks, one of the few that hold its first word."""
    clue = f" {unknown.partition(' ')[0]} "
    names = [name for name in now.town.names if clue in f" {name} "]
    if not 0 < len(names) <= LIST_LENGTH:
        return None
    return Nearest({"name": names[0]}, now.town.venues[now.town.names[names[0]][0]], 1)


def count(now: Situation) -> Move:
    return Move("count", [Act("inform", MATCH_COUNT, str(now.matches.bit_count()))])


def read_list(now: Situation, length: int = LIST_LENGTH) -> Move:
    """Asked twice, the list goes on where it stopped."""
    state = now.state
    rest = now.matches & ~now.town.set_of_ids(state.listed) if state.last_action == "list" else 0
    venues = now.best(rest or now.matches, length)
    names = [Act("inform", MATCH_LIST, venue.name) for venue in venues]
    return Move("list", [*count(now).acts, *names], listed=venues)


def say_again(now: Situation) -> Move:
    move = Move("say_again", [Act(*act) for act in now.state.last_acts])
    asked = [question for question in now.state.last_questions if question[0] in IN_OWN_WORDS]
    move.told = [tell(now, question, now.venue) for question in asked]
    return move


def is_repeat(state: DialogueState, move: Move) -> bool:
    """The same "open: yes" says something new about another day."""
    if len(move.acts) != len(state.last_acts) or state.last_acts != list(map(astuple, move.acts)):
        return False
    differing = (OPEN, *IN_OWN_WORDS)
    return all(asked in state.last_questions for asked in move.questions if asked[0] in differing)


def remember(now: Situation, move: Move) -> None:
    """Note a move in the dialogue's state."""
    state = now.state
    state.repeats = state.repeats + 1 if is_repeat(state, move) else 0
    state.repeats_so_far += state.repeats > 0
    if (last := move.acts[-1]).act == "request" and last.slot not in (None, *state.errand.asked):
        state.errand.asked.append(str(last.slot))
    state.last_acts = list(map(astuple, move.acts))
    if move.events:
        move.events.note_in(state)
    if move.kind != "say_again":
        state.last_action, state.last_questions = move.kind, move.questions
        state.failures = state.failures + 1 if state.misheard or move.is_failure else 0
        refused = move.nearest and state.repeats and now.turned_down()
        state.proposal = move.nearest.changes if move.nearest and not refused else {}
    if other := move.instead:
        state.proposal = {"name": canonical(other.venue.name)}
    if move.adopted:
        state.errand.adopt(move.adopted)
    if move.listed is not None:
        state.listed = [venue.id for venue in move.listed]
    if move.venue is not None:
        if move.venue.id != state.venue:
            if move.venue.id in state.errand.offered:
                state.errand.offered.remove(move.venue.id)
            state.errand.offered = [*state.errand.offered, move.venue.id][-MAX_REMEMBERED_VENUES:]
            state.errand.venue, state.errand.answered = move.venue.id, []
        for slot, _ in move.answers:
            if slot in move.venue.facts and slot not in state.errand.answered:
                state.errand.answered.append(slot)
        state.errand.pending = []
    elif move.kind == "no_match":
        state.errand.pending = []
    elif (now.fits and not move.events) or move.kind == "advise":
        move.venue = now.venue
