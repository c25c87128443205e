"""Words for venues side by side."""

from app.dialogue.comparing import SLOT_OF, Comparison, Step
from app.dialogue.moves import Instead
from app.dialogue.situation import Situation
from app.english.writing import facts, offers
from app.english.writing.wording import (
    goal_phrase,
    join,
    quality,
    title,
    venue_phrase,
    with_article,
)
from tourist_db import wants
from tourist_db.ranking import ORDER_OF
from tourist_db.vocabulary import CAPACITY, DISTANCE, PRICE, RATING, STARS

WAYS = {
    "cheaper": "cheaper",
    "dearer": "more expensive",
    "better": "better rated",
    "closer": "closer",
}
VERDICTS = {
    PRICE: ("is cheaper", "is the cheapest", "They cost about the same."),
    "dearer": ("is more expensive", "is the most expensive", "They cost about the same."),
    RATING: ("is better rated", "is the best rated", "They are rated the same."),
    STARS: ("has more stars", "has the most stars", "They have the same number of stars."),
    DISTANCE: ("is closer", "is the closest", "They are about equally far."),
    CAPACITY: ("is larger", "is the largest", "They are the same size."),
}
"""For one of two, for one of more, and for a tie."""


def step(now: Situation, move: Step) -> str:
    venue, way = move.venue, WAYS[move.way]
    if venue is None:
        return ""
    name = title(venue.name)
    if not move.can_tell:
        lacking = offers.MEASURES[SLOT_OF[ORDER_OF[move.way]]]
        return f"I'm afraid I don't have the {lacking} to tell what is {way} than {name}."
    told = offers.reasons(now, move, venue)
    if move.kind == "answer":
        kept = {slot: want for slot, want in now.goal.items() if slot not in ("name", "pricerange")}
        sought = goal_phrase({"type": venue.first("type").lower()} | kept, now.town)
        return f"I'm afraid I know of no {sought} that is {way} than {name}. {told}"
    what = with_article(venue_phrase(now.town, venue, now.goal))
    return f"{name} is {way}: it is {what}. {told}"


def comparison(now: Situation, move: Comparison) -> str:
    venues, town = move.listed or [], now.town
    if len(venues) < 2:
        if move.unknown:
            names = join([title(name) for name in move.unknown], "or")
            known = "".join(f" I do know {title(venue.name)}." for venue in venues)
            return f"I'm sorry, I don't know of {names}, so I can't compare them.{known}"
        other = f" with {title(venues[0].name)}" if venues else ""
        return f"Which places shall I compare{other}?"
    sentences = [_verdict(move)]
    # The winner comes first, as that is what was asked.
    pairs = sorted(zip(venues, move.facts, strict=True), key=lambda p: p[0] not in move.leaders)
    for venue, given in pairs:
        if move.by is None:
            what = with_article(venue_phrase(town, venue, {}))
            sentences.append(f"{title(venue.name)} is {what}.")
            given = {question: values for question, values in given.items() if values}
        named = move.by is None or (move.leaders == [venue] and bool(sentences[0]))
        sentences.append(facts.answers(town, venue, given, named, now.goal))
    return " ".join(filter(None, sentences))


def _verdict(move: Comparison) -> str:
    by = move.by if move.by in VERDICTS else SLOT_OF.get(ORDER_OF.get(move.by or "", ""))
    if by is None:
        return ""
    of_two, of_more, tie = VERDICTS[by]
    names, count = [title(venue.name) for venue in move.leaders], len(move.listed or ())
    if not names:
        return f"I can't tell which {of_two if count == 2 else of_more}."
    if len(names) == count:
        return tie
    if names[1:]:
        return f"It is a tie between {join(names)}."
    return f"{names[0]} {of_two if count == 2 else of_more}."


def instead(now: Situation, other: Instead) -> str:
    """After a no, the venue of which it is true."""
    goal = {other.slot: wants.of_act(other.slot, other.value)}
    what = with_article(venue_phrase(now.town, other.venue, goal))
    if other.slot not in now.town.ontology.values and other.slot != "place":
        what += f" {quality(other.slot, [other.value])}"
    return f"But {title(other.venue.name)} is {what}. Would you like that instead?"
