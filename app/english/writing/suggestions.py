"""Things that the visitor might say next: for buttons, and as examples in a prompt."""

from collections.abc import Iterator
from itertools import islice

from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.english.writing import wording
from app.english.writing.wording import sentence, with_article
from cicerone.acts import DONTCARE, canonical
from tourist_db import wants
from tourist_db.narrowing import open_questions
from tourist_db.town import Town
from tourist_db.venue import Venue

CHOICES = 4
MAX_BUTTONS = 5
VALUES_TRIED = 40
MAX_SUGGESTIONS = 5
REFINED_SLOTS = ("food", "pricerange", "area")
GOODBYE = "Thanks, goodbye"
START_OVER = "Start over"


class _Commonest:
    """Per slot, a town's commonest values, found when first needed."""

    def __init__(self, town: Town) -> None:
        self.values: dict[str, list[str]] = {}

    def revised(self, town: Town) -> "_Commonest":
        return _Commonest(town)


def choices(now: Situation, slot: str) -> list[str]:
    """The commonest values of a slot that would still leave a match."""
    town = now.town
    ranked = town.part(_Commonest).values
    if slot not in ranked:
        counts = town.ontology.values.get(slot, {})
        ranked[slot] = sorted(counts, key=lambda value: -counts[value])[:VALUES_TRIED]
    venues = town.matching((other, want) for other, want in now.goal.items() if other != slot)
    venues = venues or town.everything
    return list(islice((v for v in ranked[slot] if town.having(slot, v) & venues), CHOICES))


def example(now: Situation) -> str:
    """A request that this town can meet; another one at each turn."""
    venues = now.town.venues
    if not venues:
        return "a restaurant"
    venue = venues[now.state.turn * 7 % len(venues)]
    slots = [s for s in ("category", "type", "food", "area") if now.town.can_search(s)]
    values = {slot: venue.values(slot)[:1] for slot in slots if slot in venue.facts}
    return with_article(wording.noun_phrase(values, "and"))


def suggest(now: Situation, move: Move) -> list[str]:
    last = move.acts[-1] if move.acts else None
    if move.kind == "close":
        return []
    if last and last.slot and last.act == "request":
        if now.town.ontology.is_yes_no(last.slot):
            return ["Yes", "I don't mind"]
        offered = [_button(last.slot, value) for value in choices(now, last.slot)]
        return offered if last.slot == "type" else [*offered, "I don't mind"]
    if last and last.act == "expl-conf":
        return ["Yes", "No"]
    if last and last.act == "select":
        return [_button(act.slot or "", act.value or "") for act in move.acts]
    if move.events:
        dinner = ["Somewhere to eat near it, before it starts"] * bool(move.venue)
        return [*dinner, "Anything else?" if move.events.showings else "What's on?", GOODBYE]
    if move.instead:
        return ["Yes, please", GOODBYE]
    if move.listed and not (move.kind == "compare" and move.venue):
        return [wording.title(venue.name) for venue in move.listed[:MAX_BUTTONS]]
    if move.kind == "no_match":
        return _after_no_match(now, move)
    if move.kind == "count":
        return ["List them", START_OVER]
    if move.venue:
        steps = list(islice(_next_steps(now, move, move.venue), MAX_SUGGESTIONS - 1))
        return [*(steps or [START_OVER]), GOODBYE]
    if now.goal:
        return ["List them", START_OVER, "Help"] if now.matches else [START_OVER, "Help"]
    slot = "type"
    if len(now.town.ontology.types) == 1:
        slot = next(iter(open_questions(now.town, now.town.everything, {})), slot)
    return [*(_button(slot, value) for value in choices(now, slot)), "Help"]


def _next_steps(now: Situation, move: Move, venue: Venue) -> Iterator[str]:
    """Ways to take the search on. The venue's card has its address and number already."""
    by_name = "name" in now.goal
    if now.matches.bit_count() > 1 and move.kind != "no_other" and not by_name:
        yield "Another one"
    if "phone" in venue.facts and "phone" not in now.state.errand.answered:
        yield "What's the phone number?"
    if "description" in venue.facts and "description" not in now.state.errand.answered:
        yield "Tell me more"
    for slot in () if by_name else REFINED_SLOTS:
        own = {canonical(value) for value in venue.values(slot)}
        if own and now.town.can_search(slot):
            others = (value for value in choices(now, slot) if value not in own)
            yield from (_button(slot, value) for value in islice(others, 1))


def turned_down(now: Situation) -> bool:
    """After a no, the same want of a match has been met again."""
    return now.turned_down() and now.state.repeats > 0


def _after_no_match(now: Situation, move: Move) -> list[str]:
    slot = next(iter(move.nearest.changes)) if move.nearest else "type"
    others = [] if slot == "name" else [_button(slot, value) for value in choices(now, slot)[:2]]
    return [
        *(["Yes, please"] if move.nearest and not turned_down(now) else []),
        *others,
        START_OVER,
    ]


def _button(slot: str, want: str) -> str:
    if want == DONTCARE:
        return "I don't mind"
    value = canonical(wants.values_of(want)[0])
    if slot in wording.KIND_SLOTS:
        return sentence(with_article(wording.word(slot, value)))
    if value in ("yes", "no"):
        return sentence(wording.quality(slot, [value]))
    in_words = slot in ("area", "place")
    return sentence(wording.quality(slot, [value]) if in_words else wording.word(slot, value))
