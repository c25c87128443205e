"""Sentences that give a venue's facts. A fact that the town lacks is said to be unknown."""

from collections.abc import Mapping, Sequence

from app.dialogue.state import Question
from app.english.glossary import glossary
from app.english.writing import amounts
from app.english.writing.distances import how_far
from app.english.writing.open_or_closed import open_or_closed
from app.english.writing.opening_hours import tell_hours
from app.english.writing.wording import (
    DIETS,
    KIND_SLOTS,
    amenity,
    has_words,
    join,
    label,
    quality,
    sentence,
    title,
    venue_phrase,
    with_article,
    word,
)
from app.understanding.grounding import COMPARISONS
from cicerone.acts import canonical
from tourist_db import places, prices
from tourist_db.town import Constraints, Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import CAPACITY, DISTANCE, HOURS, PLACE, PRICE, RATING, STARS
from tourist_db.wants import NUMERIC_SLOTS, Bound

STAND_INS = {
    "food": "drinks",
    "type": "category",
    RATING: STARS,
    STARS: RATING,
    "area": "neighbourhood",
}
"""What helps, though it is no answer, where a fact is unknown."""
MAX_DESCRIPTION = 450
"""Characters. A longer description ends at the last full sentence that fits."""
_VENUE = "\0"


def answers(
    town: Town,
    venue: Venue,
    given: Mapping[Question, Sequence[str]],
    named: bool,
    goal: Constraints,
) -> str:
    """`named`: the reply has named the venue already, so that "it" will do."""
    sentences, unknown = [], []
    name = title(venue.name)
    money = [question for question in given if _is_about_money(question[0])]
    for (slot, about), values in given.items():
        it = "it" if named else name
        if about is None and (other := _stand_in(venue, slot, values)):
            if slot != "type":
                unknown.append(_unknown(slot, about))
            if (other, None) in given:
                continue
            slot, values = other, venue.values(other)
        if (slot, about) in money[1:] or (slot == "name" and (named or len(given) > 1)):
            continue
        if slot == "open":
            told = open_or_closed(town, venue, it, about)
        elif slot == HOURS and values:
            told = tell_hours(it, values[0])
        elif slot == DISTANCE:
            route = town.route(venue, about, goal)
            told = _closed(how_far(it, route)) if route else ""
        elif slot == "description":
            told = _description(town, venue, it, introduced=named)
        elif (slot, about) in money:
            told = _money(town, venue, it, slot, about)
        else:
            told = _verdict(town, venue, slot, about, values) + _fact(it, slot, values)
            told = _closed(told) if values else ""
        if told:
            sentences.append(told)
            named = True
        else:
            unknown.append(_unknown(slot, about))
    if unknown:
        subject = "it" if named else name
        sentences.append(f"I'm afraid I don't know {join(unknown, 'or')}.".replace(_VENUE, subject))
    return " ".join(sentences)


def _closed(words: str) -> str:
    return sentence(words).removesuffix(".") + "."


def _is_about_money(slot: str) -> bool:
    return slot == "pricerange" or prices.is_price_slot(slot)


def _money(town: Town, venue: Venue, it: str, slot: str, about: str | None) -> str:
    """The price and the price range are one answer, whichever was asked for."""
    texts, band = prices.texts_of(venue), venue.values("pricerange")
    values = band if slot == "pricerange" else texts
    verdict = _verdict(town, venue, slot, about, values) if values else ""
    in_band = _fact(it, "pricerange", band)
    if not texts:
        if slot == "pricerange" or canonical(join(band)) == "free":
            return _closed(verdict + in_band) if band else ""
        if venue.facts.get("fee") == "yes":
            return _closed(f"{it} charges for entry, but I don't know how much")
        return f"I don't have the exact prices, but {in_band}." if band else ""
    says_band = prices.read(texts[0]).level or canonical(join(band)) == "free"
    if slot == "pricerange" and band and not says_band:
        return f"{_closed(verdict + in_band)} {_closed(amounts.costs('it', texts))}"
    return _closed(verdict + amounts.costs(it, texts))


def _description(town: Town, venue: Venue, it: str, introduced: bool) -> str:
    if text := venue.first("description"):
        return f'{sentence(it)} is described like this: "{_shortened(text)}"'
    rest = {(slot, None): venue.values(slot) for slot in ("address", RATING, PRICE, HOURS)}
    known: dict[Question, list[str]] = {asked: told for asked, told in rest.items() if told}
    what = "" if introduced else f"{it} is {with_article(venue_phrase(town, venue, {}))}."
    more = f"{what} {answers(town, venue, known, True, {})}".strip()
    return f"{more} I have no fuller description of it." if more else ""


def _shortened(text: str) -> str:
    if len(text) <= MAX_DESCRIPTION:
        return text if text[-1] in ".!?" else f"{text}."
    start = text[:MAX_DESCRIPTION]
    end = max(start.rfind(mark) for mark in (". ", "! ", "? "))
    return start[: end + 1] if end > MAX_DESCRIPTION / 3 else f"{start.rpartition(' ')[0]}…"


def _stand_in(venue: Venue, slot: str, values: Sequence[str]) -> str | None:
    """The venue's slot that is told with the one asked for, or in its place."""
    entry = glossary().slot(slot)
    other = STAND_INS.get(slot) or STAND_INS.get(entry.name if entry else slot)
    return other if other in venue.facts and (slot == "type" or not values) else None


def _verdict(town: Town, venue: Venue, slot: str, about: str | None, values: Sequence[str]) -> str:
    """The yes or no, where the question names a value."""
    if about is None or not values:
        return ""
    held = [canonical(value) for value in values]
    if about in COMPARISONS:
        return f"I know of nothing {about}: "
    if slot in NUMERIC_SLOTS and (bound := Bound.parse(about)):
        number = town.number(venue, slot)
        return "" if number is None else "yes, " if bound.holds(number) else "no, "
    if slot == PLACE:
        # A venue may be in a district that its address leaves out.
        return "yes, " if places.key_of(about) in places.places_of(venue) else "not that I know: "
    if about in held or (slot, about, held) == ("pricerange", "cheap", ["free"]):
        return "yes, "
    if about in DIETS:
        return f"I don't know about {about} dishes, but "
    neither = about in ("yes", "no") and held[0] not in ("yes", "no")  # such as "limited"
    return "" if neither or (slot in NUMERIC_SLOTS and slot != STARS) else "no, "


def _fact(it: str, slot: str, values: Sequence[str]) -> str:
    if not values:
        return ""
    told = join(values)
    if slot in KIND_SLOTS:
        return f"{it} is {with_article(join([word(slot, value) for value in values]))}"
    if slot == PLACE:
        return f"{it} is {quality(slot, values[:1])}" + "".join(f", {title(v)}" for v in values[1:])
    if slot in places.PLACE_SLOTS or slot == "near":
        return f"{it} is {quality(slot, values, 'and')}"
    match slot:
        case "name":
            return f"it is called {title(told)}"
        case "address":
            return f"{it} is at {title(told)}"
        case "pricerange" if canonical(told) == "free":
            return f"{it} is free"
        case "pricerange":
            return f"{it} is in the {told} price range"
        case "food" | "drinks":
            return f"{it} serves {quality(slot, values, 'and').removeprefix('serving ')}"
        case "stars" if told == "0":
            return f"{it} has no star rating"
        case "stars":
            return f"{it} has {told} star{'' if told == '1' else 's'}"
    if slot == RATING:
        return amounts.rated(it, values[0])
    if slot == CAPACITY:
        return f"{it} has room for {told}"
    return _other_fact(it, slot, told)


def _other_fact(it: str, slot: str, told: str) -> str:
    if canonical(told) in ("yes", "no"):
        return f"{it} {'has' if canonical(told) == 'yes' else 'does not have'} {amenity(slot)}"
    if not has_words(slot):
        return f'{it} is listed as "{told}"'
    if slot in DIETS or glossary().is_amenity(slot):
        how = quality(slot, [told])
        if how.startswith("where "):
            return how.removeprefix("where ") + ("" if it == "it" else f" at {it}")
        return f"{it} has {how.removeprefix('with ')}" if how[:5] == "with " else f"{it} is {how}"
    thing = label(slot)
    verb = "are" if thing.endswith("s") and not thing.endswith(("ss", "us")) else "is"
    return f"the {thing}{'' if it == 'it' else f' of {it}'} {verb} {told}"


def _unknown(slot: str, about: str | None) -> str:
    """What follows "I don't know"."""
    if slot == DISTANCE:
        return f"how far {_VENUE} is" + (f" from {word('near', about)}" if about else "")
    if about in ("yes", "no") or slot in DIETS or glossary().is_amenity(slot):
        return f"whether {_VENUE} has {amenity(slot)}"
    if not has_words(slot):
        return f"that about {_VENUE}"
    return {
        "food": f"what food {_VENUE} serves",
        PRICE: f"what {_VENUE} costs",
        RATING: f"how {_VENUE} is rated",
        CAPACITY: f"how many people {_VENUE} can take",
        PLACE: f"just where {_VENUE} is",
        "description": f"any more about {_VENUE}",
    }.get(slot, f"the {label(slot)} for {_VENUE}")
