"""Tells the sentences that the n-gram model can read alone, at a tenth of the tagger's cost."""

from app.dialogue.state import DialogueState
from app.english.glossary import glossary
from app.english.reading.spotting import NEGATORS
from app.english.words import PUNCTUATION
from app.understanding.mentions import Mention, Sentence
from tourist_db import wants
from tourist_db.town import Town

PLAIN_SLOTS = frozenset({"food", "area", "pricerange", "address", "phone", "postcode", "type"})
PLAIN_SOURCES = frozenset({"exact", "synonym", "sound"})


def is_plain(sentence: Sentence, state: DialogueState, town: Town) -> bool:
    """Whether it holds only the usual slots and their values, amid the commonest words."""
    words, mentions = sentence.words, sentence.mentions
    covered = {at for mention in mentions for at in range(mention.start, mention.end)}
    rest = {word for at, word in enumerate(words) if at not in covered} - PUNCTUATION
    if not mentions or not glossary().plain.issuperset(rest):
        return False
    if len(mentions) == 1 and mentions[0].slot == "name":
        return bool(mentions[0].values) and rest <= {"the", "please"}
    if state.proposal or ("one" in rest and state.errand.want("name")):
        return False  # the answer depends on what has been put forward
    if not rest and words[-1] == "?" and state.venue is not None:
        return False  # "free?" may be a question about it
    if "mind" in rest and any(mention.values for mention in mentions):
        return False
    negated = not NEGATORS.isdisjoint(rest)
    valued = [mention for mention in mentions if mention.values]
    return all(_is_plain(m, words, negated, state, town) for m in mentions) and (
        negated or _are_one_errand(valued, state, town)
    )


def _is_plain(
    mention: Mention, words: list[str], negated: bool, state: DialogueState, town: Town
) -> bool:
    if mention.sense.role == "amenity":
        return negated and town.can_search(mention.slot)
    if mention.slot not in PLAIN_SLOTS or mention.sense.source not in PLAIN_SOURCES:
        return False
    if not mention.values:
        # "How much is it?" may ask for a price, and "where" may seek a place.
        return words[mention.start] not in (
            "how",
            "where",
            "wheres",
            "cost",
            "price",
            "get",
            "directions",
        ) or ("range" in words or "any" in words)
    points_back = mention.slot in ("type", "food") and words[mention.start - 1] in ("the", "that")
    listed = mention.values[0] in town.ontology.values.get(mention.slot, ())
    superlative = words[mention.start].endswith("est") or "most" in words[mention.start]
    return (
        listed
        and not (points_back and state.offered)
        and (mention.slot != "pricerange" or not superlative)
    )


def _are_one_errand(valued: list[Mention], state: DialogueState, town: Town) -> bool:
    """Whether one kind of venue can meet all these. A cheap museum may have to be a free one."""
    wanted = {mention.slot: wants.any_of(mention.values) for mention in valued}
    venues = town.matching((s, want) for s, want in wanted.items() if s in ("type", "pricerange"))
    if "food" in wanted:
        venues &= town.implied_by("food")
        in_hand = town.having("type", wanted.get("type") or state.errand.want("type"))
        served = town.having("food", wanted["food"])
        if served and not served & in_hand:
            return False
    return bool(venues) and len(wanted) == len(valued)
