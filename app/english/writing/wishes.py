"""Says how a venue stands with each wish: why it fits, what fails, and what we can't tell."""

import textwrap
from collections.abc import Sequence

from app.dialogue.situation import Situation
from app.english.glossary import glossary
from app.english.writing.wording import (
    KIND_SLOTS,
    goal_phrase,
    join,
    label,
    landmark,
    quality,
    title,
)
from cicerone.wire.turns import WishStatus
from tourist_db import wants
from tourist_db.meaning.passages import Source
from tourist_db.meaning.wishes import Standing, Wish, settle
from tourist_db.venue import Venue
from tourist_db.vocabulary import ORDER

MAX_QUOTE = 200
DOUBTS = {
    "food": "serves {}",
    "cuisine": "serves {} food",
    "allergy": 'can safely cater for "{}"',
    "topic": "has anything on {}",
    "pastime": 'is a place to "{}"',
    "kind": "is a {}",
    "time": "is {}",
    "amount": 'meets your limit of "{}"',
    "order": "is the {}, as I have no prices",
}
"""What follows "whether it", for the wishes that are told in the visitor's own words."""


def tell_wishes(now: Situation, venue: Venue) -> str:
    """A few sentences to follow the offer of a venue; none if there is nothing to add."""
    standings = now.standings(venue)
    told = [s for s in standings if s.status != "met" or not _goes_without_saying(now, venue, s)]
    quotes = {_quote(s): None for s in told if s.passage and s.passage.source == Source.PROSE}
    quotes |= {f'They say: "{s.note.text}"': None for s in told if s.note}
    plain = [s for s in told if not (s.note or (s.passage and s.passage.source == Source.PROSE))]
    met = [_verdict(s) for s in plain if s.status == "met"]
    unmet = [_verdict(s) for s in told if s.status == "unmet"]
    sentences = [f"It {join(met)}."] if met else []
    sentences += list(quotes)[:2]
    sentences += [f"I'm afraid it {join(unmet)}."] if unmet else []
    unknown = [s.wish for s in standings if s.status == "unknown"]
    phone = venue.first("phone").rstrip(" ,.;")
    return " ".join([*sentences, _doubts(unknown, "it", phone)]).strip()


def tell_wishes_of_several(now: Situation, venues: Sequence[Venue]) -> str:
    """The caveat for a list or a count: the wishes that some of these venues may not meet."""
    standings = (each for venue in venues for each in now.standings(venue))
    doubted = list(dict.fromkeys(each.wish for each in standings if each.status != "met"))
    return _doubts(doubted, "each one", "")


def tell_refusal(now: Situation) -> str | None:
    """Where venues meet the goal, but the notes of each say no to a wish."""
    town = now.town
    if not (venues := town.matching(now.goal.items())):
        return None
    refused = [w for w in now.state.errand.wishes if settle(town, w).refused & venues]
    wished = join([f'"{_name(wish)}"' for wish in refused])
    sought = goal_phrase(now.goal, town)
    return f"I'm sorry, every {sought} that I know of says no to {wished}." if refused else None


def matches_phrase(now: Situation, many: bool = False) -> str:
    """What the matches are, without an article. Wishes may have narrowed them, or loosened them."""
    goal, town, wishes = now.goal, now.town, now.state.errand.wishes
    if not wishes or now.matches == town.matching(goal.items()):
        return goal_phrase(goal, town, many)
    plain = {slot: want for slot, want in goal.items() if not any(w.is_about(slot) for w in wishes)}
    return f"{goal_phrase(plain, town, many)} that may suit you"


def statuses(now: Situation, venue: Venue) -> list[WishStatus]:
    """Every wish of the errand, those that are slots included, as the reply's `wishes`."""
    standings = now.standings(venue)
    own = now.town.set_of_ids([venue.id])
    listed = []
    for slot, want in now.goal.items():
        twinned = any(s.wish.is_about(slot) for s in standings)
        if wants.constrains(want) and slot not in ("name", "type", ORDER) and not twinned:
            words = quality(slot, wants.values_of(want))
            meets, known = now.town.having(slot, want) & own, now.town.known(slot) & own
            listed.append(
                WishStatus(
                    f"not {words}" if wants.is_exclusion(want) else words,
                    "met" if meets else "unmet" if known else "unknown",
                )
            )
    return [*listed, *(WishStatus(_name(s.wish), s.status) for s in standings)]


def _name(wish: Wish) -> str:
    if wish.concept == "near":
        return f"near {landmark(wish.words)}"
    return wish.words if wish.wanted else f"no {wish.words}"


def _goes_without_saying(now: Situation, venue: Venue, met: Standing) -> bool:
    """Whether the offer itself, with the venue's name, kind and wanted facts, shows it."""
    if met.passage is None:
        return bool(met.wish.rules.prices)
    slot = met.passage.slot
    return slot in ("name", "food", *KIND_SLOTS) or (slot in now.goal and slot in venue.facts)


def _verdict(decided: Standing) -> str:
    wish, passage = decided.wish, decided.passage
    has = (decided.status == "met") == wish.wanted
    if words := glossary().wishes.get(wish.concept):
        return words.yes if has else words.no
    if passage and passage.source == Source.FACT and passage.text.lower() not in ("yes", "no"):
        return f'has "{passage.text}" as its {label(passage.slot)}'
    thing = label(passage.slot) if passage and passage.source == Source.FACT else wish.words
    return f"has {thing}" if has else f"has no {thing.removeprefix('a ').removeprefix('an ')}"


def _quote(decided: Standing) -> str:
    text = decided.passage.text if decided.passage else ""
    short = textwrap.shorten(text, MAX_QUOTE, placeholder="…")
    return f'Its description says: "{short}"' + ("" if short[-1:] in ".!?…" else ".")


def _doubts(wishes: Sequence[Wish], subject: str, phone: str) -> str:
    places = [wish for wish in wishes if wish.concept in ("near", "place")]
    sentences = []
    for wish in places:
        name = landmark(wish.words) if wish.concept == "near" else title(wish.words)
        where = "there" if wish.concept == "place" else "nearby"
        sentences.append(
            f"I don't know where {name} {'are' if name == 'you' else 'is'}, "
            f"so I can't tell whether {subject} is {where}."
        )
    if doubts := [_doubt(wish) for wish in wishes if wish not in places]:
        serious = any(wish.rules.strict for wish in wishes)
        ring = f"{'please ring them first' if serious else 'you could ring them'} on {phone}"
        advice = f"; {ring}" if phone else "; please check with them first" if serious else ""
        sentences.append(f"I can't tell whether {subject} {join(doubts, 'or')}{advice}.")
    return " ".join(sentences)


def _doubt(wish: Wish) -> str:
    if not wish.wanted:
        return f'suits your wish to avoid "{wish.words}"'
    if words := glossary().wishes.get(wish.concept):
        return words.yes
    return DOUBTS.get(wish.concept, 'suits your wish for "{}"').format(wish.words)
