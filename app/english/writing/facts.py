"""Sentences that give a venue's facts. A fact that the town lacks is said to be unknown."""

from collections.abc import Mapping, Sequence

from app.dialogue.state import Question
from app.english.glossary import glossary
from app.english.writing.open_or_closed import open_or_closed
from app.english.writing.opening_hours import tell_hours
from app.english.writing.wording import (
    DIETS,
    KIND_SLOTS,
    amenity,
    join,
    label,
    quality,
    sentence,
    title,
    with_article,
    word,
)
from app.understanding.grounding import COMPARISONS
from cicerone.acts import canonical
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import HOURS

STAND_INS = {
    "entrance fee": "pricerange",
    "pricerange": "entrance fee",
    "food": "drinks",
    "type": "category",
}


def answers(town: Town, venue: Venue, given: Mapping[Question, Sequence[str]], named: bool) -> str:
    """`named`: the reply has named the venue already, so that "it" will do."""
    sentences, unknown = [], []
    name = title(venue.name)
    for (slot, about), values in given.items():
        if about is None and (other := _stand_in(venue, slot, values)):
            if (other, None) in given:
                continue
            if slot == "food":
                unknown.append(_unknown(slot, about))  # drinks are no answer, only a help
            slot, values = other, venue.values(other)
        if slot != "pricerange" and _says_free(given.get(("pricerange", None), ()), values):
            continue
        if slot == "open":
            sentences.append(open_or_closed(town, venue, "it" if named else name, about))
            named = True
        elif slot == HOURS and values:
            sentences.append(tell_hours("it" if named else name, values[0]))
            named = True
        elif not values:
            unknown.append(_unknown(slot, about))
        elif slot != "name" or not (named or len(given) > 1):
            fact = _fact(None if named else name, slot, values)
            sentences.append(
                sentence(
                    f"{_verdict(None if slot == 'distance' else about, values)}{fact}"
                ).removesuffix(".")
                + "."
            )
            named = True
    if unknown:
        subject = "it" if named else name
        sentences.append(f"I'm afraid I don't know {join(unknown, 'or')}.".replace("\0", subject))
    return " ".join(sentences)


def _says_free(*answers: Sequence[str]) -> bool:
    return all([canonical(value) for value in values] == ["free"] for values in answers)


def _stand_in(venue: Venue, slot: str, values: Sequence[str]) -> str | None:
    """The venue's slot that answers a question better than the one asked for."""
    entry = glossary().slot(slot)
    wanted = STAND_INS.get(entry.name if entry else slot)
    if wanted is None or (values and slot != "type"):
        return None
    entry = glossary().slot(wanted)
    found = (s for s in venue.facts if s == wanted or (entry and glossary().slot(s) is entry))
    return next(found, None)


def _verdict(about: str | None, values: Sequence[str]) -> str:
    if about is None:
        return ""
    if about in COMPARISONS:
        return f"I know of nothing {about}: "
    if about in DIETS and about not in map(canonical, values):
        return f"I don't know about {about} dishes, but "
    if about in ("yes", "no") and canonical(values[0]) not in ("yes", "no"):
        return ""  # "limited" and "outside" are neither
    return "yes, " if about in map(canonical, values) else "no, "


def _fact(name: str | None, slot: str, values: Sequence[str]) -> str:
    it = name or "it"
    told = join(values)
    if slot in KIND_SLOTS:
        return f"{it} is {with_article(join([word(slot, value) for value in values]))}"
    match slot:
        case "name":
            return f"it is called {title(told)}"
        case "address":
            return f"{it} is at {title(told)}"
        case "distance":
            far, _, origin = told.partition(" from ")
            return (
                f"{it} is {far} from {origin if origin in ('you', 'the centre') else title(origin)}"
            )
        case "area" | "near" | "city":
            return f"{it} is {quality(slot, values, 'and')}"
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
    if canonical(told) in ("yes", "no"):
        return f"{it} {'has' if canonical(told) == 'yes' else 'does not have'} {amenity(slot)}"
    if slot in DIETS or glossary().is_amenity(slot):
        return f'for {amenity(slot) if slot in DIETS else label(slot)}, {it} is listed as "{told}"'
    thing = label(slot)
    verb = "are" if thing.endswith("s") and not thing.endswith(("ss", "us")) else "is"
    return f"the {thing}{f' of {name}' if name else ''} {verb} {told}"


def _unknown(slot: str, about: str | None) -> str:
    """A null character stands for the venue."""
    if slot == "distance":
        return "how far \0 is" + (f" from {word('near', about)}" if about else "")
    if about in ("yes", "no") or slot in DIETS or glossary().is_amenity(slot):
        return f"whether \0 has {amenity(slot)}"
    return "what food \0 serves" if slot == "food" else f"the {label(slot)} for \0"
