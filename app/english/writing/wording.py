"""English for a town's slots and values: articles, plurals, capitals and noun phrases."""

import re
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache

from app.english.glossary import glossary
from app.english.words import english
from app.english.writing import amounts
from app.english.writing.times import when
from cicerone.acts import canonical
from tourist_db import wants
from tourist_db.families import KIND_SLOTS as KIND_SLOTS
from tourist_db.geography import ME, NEAREST
from tourist_db.ontology import ALWAYS_SEARCHABLE
from tourist_db.places import PLACE_SLOTS, key_of, places_of
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import ORDER, PLACE, STARS

Values = Mapping[str, Sequence[str]]
"""Per slot, the values to speak of."""

COMPASS = frozenset({"centre", "center", "north", "south", "east", "west"})
SMALL_WORDS = frozenset({"a", "an", "and", "at", "by", "de", "du", "from", "in", "of", "on", "the"})
DIETS = frozenset({"vegan", "vegetarian", "halal", "kosher", "gluten free", "organic"})
STREET_ENDS = frozenset({
    "street", "st", "road", "rd", "lane", "avenue", "ave", "drive", "terrace", "crescent", "way",
    "row", "parade", "boulevard", "quay", "walk",
})  # fmt: skip
STREET_STARTS = frozenset({
    "rue", "route", "chemin", "avenue", "boulevard", "quai", "calle", "avenida", "via", "rua",
})  # fmt: skip
VAGUE_TYPES = frozenset({"attraction", "place"})
"""Of these, the category says more."""
MAX_KINDS = 3
MAX_INITIALS = 5

_WORD = re.compile(r"(?<![\w'\u2019])[^\W\d_]+")
_ACTIVITY = re.compile(r"\w{4,}ing|\w+ watching")
_VOWEL_SOUND = re.compile(r"(?!eu|uni|uk|uru|us[eu]|one\b)[aeiou]|hour|8|1[18]\b", re.IGNORECASE)


@lru_cache(4096)
def title(name: str) -> str:
    """Capitalise a name that its source wrote in one case; leave any other as it is."""
    if not (name.islower() or (name.isupper() and len(name) > MAX_INITIALS)):
        return name
    return _WORD.sub(
        lambda word: word[0] if word.start() and word[0] in SMALL_WORDS else word[0].capitalize(),
        name.lower(),
    )


def vary(attempt: int, *ways: str) -> str:
    return ways[attempt % len(ways)]


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


@lru_cache(4096)
def with_article(noun: str) -> str:
    return f"an {noun}" if _VOWEL_SOUND.match(noun) else f"a {noun}"


def plural(noun: str) -> str:
    if " or " in noun:
        return " and ".join(map(plural, noun.split(" or ")))
    head, joint, rest = noun.partition(" of ") if " of " in noun else noun.partition(" to ")
    if head.endswith(("ss", "us", "sh", "ch", "x")):
        head += "es"
    elif head.endswith("y") and head[-2:-1] not in "aeiou":
        head = head[:-1] + "ies"
    elif not head.endswith("s"):
        head += "s"
    return head + joint + rest


def join(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if items[1:] else "".join(items)


@lru_cache(4096)
def has_words(slot: str) -> bool:
    """Whether a slot's name can be said to a visitor: a column may be called anything."""
    words = glossary().label(slot).split()
    return glossary().slot(slot) is not None or all(map(_is_english, words))


def _is_english(word: str) -> bool:
    return word in english().common or (word in english().known and word not in english().proper)


def label(slot: str) -> str:
    return glossary().label(slot) if has_words(slot) else "detail"


@lru_cache(4096)
def word(slot: str, value: str) -> str:
    """A searchable value as it is written inside a sentence."""
    value = canonical(value.replace("_", " ")) if slot != "name" else value
    if slot in KIND_SLOTS:
        return glossary().nouns.get(value) or _kind(value)
    if slot == "open":
        return when(value)
    if slot == "near":
        return landmark(value)
    if slot == "pricerange":
        return "moderately priced" if value == "moderate" else value
    if slot == STARS:
        return "unrated" if value == "0" else f"{value}-star"
    if slot in ("name", PLACE, *PLACE_SLOTS) and not (slot == "area" and value in COMPASS):
        return title(value)
    return title(value) if slot == "food" and _is_of_a_people(value) else value


def _kind(value: str) -> str:
    """A noun for one venue, where a town has headings: "gardens", "pubs and bars", "walking"."""
    first, joint, second = value.partition(" and ")
    if joint and _singular(first) != first:
        return f"{_singular(first)} or {_singular(second)}"
    activity = _ACTIVITY.fullmatch(value) and value not in ("building", "lodging")
    return f"{value} spot" if activity else _singular(value)


def _singular(noun: str) -> str:
    before, space, last = noun.rpartition(" ")
    if not last.endswith(("ss", "us", "is", "ics", "news", "mews")) and " of " not in noun:
        for one in (last[:-1], last[:-2], last[:-3] + "y"):
            if one in english().common and plural(one) == last != one:
                return before + space + one
    return noun


def _is_of_a_people(food: str) -> bool:
    plain_word = food in english().known and food not in english().proper
    return food in glossary().peoples or (food.endswith(("an", "ese", "ish")) and not plain_word)


def landmark(value: str) -> str:
    """A value of `near`. One that is the visitor's position, or their own words, is no name."""
    if value.removeprefix(NEAREST) == ME:
        return "you"
    own_words = value.split()[:1] in (["you"], ["your"])
    return value if own_words else title(re.sub(rf"^{NEAREST}| #\d+$", "", value))


def amenity(slot: str) -> str:
    """What follows "has" or "with"."""
    if slot in DIETS:
        return f"{slot} options"
    return glossary().amenity(slot) if has_words(slot) else "that feature"


def quality(slot: str, values: Sequence[str], conjunction: str = "or") -> str:
    """What follows "somewhere": "in the north", "with parking", "serving Thai food"."""
    if _is_amount(slot, values):
        return join([amounts.within(slot, value) for value in values], conjunction)
    words = join([word(slot, value) for value in values], conjunction)
    if slot in KIND_SLOTS:
        return f"that is {with_article(words)}"
    if slot == PLACE or (slot in PLACE_SLOTS and slot != "area"):
        spelled = join([title(value) for value in values], conjunction)
        return f"{'on' if slot == 'street' or _is_street(values[0]) else 'in'} {spelled}"
    match slot:
        case "pricerange" | "stars":
            return words
        case "area":
            return f"in the {words}" if canonical(values[0]) in COMPASS else f"in {words}"
        case "food":
            dish = canonical(values[-1]) in glossary().dishes or words.endswith("food")
            return f"serving {words}" if dish else f"serving {words} food"
        case "order":
            return f"that is the {'best rated' if words == 'best' else words}"
        case "drinks":
            return f"serving {words}"
        case "name":
            return f"called {words}"
        case "near":
            return f"near {words}"
        case "open":
            return f"open {words}"
    if label(slot) == "meal":
        return f"that is good for {words}"
    if words in ("yes", "no"):
        return f"{'with' if words == 'yes' else 'without'} {amenity(slot)}"
    if not has_words(slot):
        return f'listed as "{words}"'
    if slot not in DIETS and not glossary().is_amenity(slot):
        return f"whose {label(slot)} is {words}"
    if words in ("required", "recommended") and label(slot) == "booking service":
        return f"where booking is {words}"
    if words in ("limited", "free", "paid"):
        return f"with {words} {amenity(slot).removeprefix('a ')}"
    return f'listed as "{words}" for {amenity(slot) if slot in DIETS else label(slot)}'


def _is_amount(slot: str, values: Sequence[str]) -> bool:
    """A plain count of stars goes before the noun, and every other number after it."""
    return slot in wants.NUMERIC_SLOTS and (slot != STARS or bool(wants.Bound.parse(values[0])))


def _is_street(place: str) -> bool:
    words = place.lower().replace(".", "").split() or [""]
    in_german = words[-1].endswith(("strasse", "straße"))
    return in_german or (
        bool(words[1:]) and (words[-1] in STREET_ENDS or words[0] in STREET_STARTS)
    )


def noun_phrase(values: Values, conjunction: str, many: bool = False, noun: str = "place") -> str:
    """ "cheap Thai restaurant in the north with parking", without its article."""
    rest = dict(values)
    kinds = [rest.pop(slot) for slot in KIND_SLOTS if slot in rest]
    nouns = [word("type", kind) for kind in kinds[0]] if kinds else [noun]
    if len(nouns) > MAX_KINDS:
        nouns = [glossary().umbrella(kinds[0])]
    before = [quality("pricerange", rest.pop("pricerange"))] if "pricerange" in rest else []
    if STARS in rest and not _is_amount(STARS, rest[STARS]):
        # A count may come first: "3 two-star hotels".
        stars = [amounts.in_words(n) if many and n != "0" else n for n in rest.pop(STARS)]
        before.append(quality(STARS, stars))
    foods = [canonical(food) for food in rest.get("food", ())]
    if foods and glossary().eateries.issuperset(foods):
        nouns = [word("food", rest.pop("food")[0])]
    elif foods and nouns in (["restaurant"], ["place"]) and glossary().dishes.isdisjoint(foods):
        before.append(join([word("food", food) for food in rest.pop("food")], conjunction))
    after = [quality(slot, rest.pop(slot)) for slot in ("name", PLACE, "area") if slot in rest]
    had = [slot for slot, given in rest.items() if canonical(given[0]) == "yes"]
    if had:
        after.append(f"with {join([amenity(slot) for slot in had])}")
    after += [quality(slot, given, conjunction) for slot, given in rest.items() if slot not in had]
    head = join([plural(noun) for noun in nouns] if many else nouns, conjunction)
    return " ".join([*before, head, *after])


def goal_phrase(goal: Mapping[str, wants.Want], town: Town, many: bool = False) -> str:
    """What the visitor is after, without its article."""
    held = {slot: want for slot, want in goal.items() if wants.constrains(want)}
    held.pop(ORDER, None)
    asked = {slot: wants.values_of(w) for slot, w in held.items() if not wants.is_exclusion(w)}
    if PLACE in asked:
        asked[PLACE] = [town.places.spell(place) for place in asked[PLACE]]
    kinds = [
        kind
        for kind, described in town.ontology.types.items()
        if all(slot in described.searchable for slot in held if slot in ("food", "drinks", "stars"))
    ]
    noun = word("type", kinds[0]) if len(kinds) == 1 else "place"
    phrase = noun_phrase(asked, "or", many, noun)
    ruled_out = [
        quality(slot, wants.values_of(want)).removeprefix("that is ")
        for slot, want in held.items()
        if slot not in asked
    ]
    if ruled_out:
        phrase += f" that {'are' if many else 'is'} not {' and not '.join(ruled_out)}"
    return phrase


def venue_phrase(
    town: Town,
    venue: Venue,
    goal: Mapping[str, wants.Want],
    leave_out: Container[str] = (),
    brief: bool = False,
) -> str:
    """What a venue is, without its article: its values for what is wanted, and the usual ones."""
    marks = {}
    for slot in venue.facts:
        want = goal.get(slot, wants.UNSTATED)
        usual = (
            town.can_search(slot) if slot in KIND_SLOTS else slot in ALWAYS_SEARCHABLE and not brief
        )
        wanted = wants.constrains(want) and slot in town.ontology.values
        if slot in KIND_SLOTS if slot in leave_out else usual or wanted:
            values = venue.values(slot)
            fitting = [value for value in values if wants.accepts(want, [canonical(value)])]
            marks[slot] = (fitting or values)[: {"category": 1, "type": 2}.get(slot, MAX_KINDS)]
    if "category" not in goal and canonical(venue.first("type")) not in VAGUE_TYPES:
        marks.pop("category", None)
    if place := _place_to_say(town, venue, goal):
        said = {canonical(v) for slot in ("area", "city") for v in marks.get(slot, ())}
        if canonical(place) not in said:
            marks[PLACE] = [place]
            if "area" not in goal:
                marks.pop("area", None)
    return noun_phrase(marks, "and")


def _place_to_say(town: Town, venue: Venue, goal: Mapping[str, wants.Want]) -> str:
    """The place that was asked for or, where the venues are in many towns, this one's."""
    if PLACE in goal:
        own = places_of(venue)
        for place in wants.values_of(goal[PLACE]):
            if key_of(place) in own:
                return own[key_of(place)]
    spread_out = town.map.is_region or (town.map.centre is None and "area" not in venue.facts)
    localities = (venue.first(slot) for slot in ("city", "county", "region", "country"))
    return next(filter(None, localities), "") if spread_out else ""
