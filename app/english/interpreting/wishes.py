"""Takes a wish as the want of a slot where one means the same, and else in its own words."""

from dataclasses import replace

from app.english.glossary import glossary
from app.english.interpreting.costs import (
    COMPARATIVES,
    ORDERS,
    PRICE_RANGES,
    add_amount,
    add_order,
    add_price_range,
)
from app.english.interpreting.refusals import drop
from app.english.interpreting.search import Search
from app.english.interpreting.sought import Sought
from app.english.reading.spotting import NEGATORS
from app.english.words import english
from app.english.writing.wording import KIND_SLOTS
from app.understanding.mentions import Sense
from app.understanding.tagger import Span
from cicerone.acts import DONTCARE, Act
from tourist_db import wants
from tourist_db.meaning import kinds
from tourist_db.meaning.concepts import WISHES
from tourist_db.meaning.terms import terms
from tourist_db.meaning.wishes import Wish, settle
from tourist_db.vocabulary import NEAR, ORDER

_BEFORE_FREE_OF_CHARGE = frozenset({
    "for", "completely", "totally", "entirely", "ideally", "preferably", "entry", "admission",
})  # fmt: skip


def add_wish(search: Search, span: Span) -> None:
    said, concept = search.said, span.concept
    senses = [sense for sense in said.senses(span) if sense.values]
    ranges = [sense for sense in senses if sense.slot == "pricerange"]
    senses = [sense for sense in senses if sense not in ranges]
    counts = concept in ("", *PRICE_RANGES) and any(map(str.isdecimal, said.words_of(span)))
    if _by_own_slot(search, span, senses) or (counts and add_amount(search, span)):
        return
    if concept == "amount":
        add_amount(search, span)
    elif concept in COMPARATIVES and said.venue:
        search.acts = [act for act in search.acts if act.act != "reqalts"]
        search.acts.append(Act("reqalts", ORDER, concept))
    elif concept == "cheaper" and search.town.having("pricerange", "cheap") & search.scope():
        search.acts.append(Act("inform", "pricerange", "cheap"))
    elif concept in ORDERS:
        add_order(search, span)
    elif concept in ("", "food", *PRICE_RANGES) and _is_free_of(said.words_of(span)):
        search.note(said.quote(span), "allergy")
    elif concept in PRICE_RANGES or (ranges and not concept):
        add_price_range(search, span, ranges)
    elif said.words_of(span)[0] == "any" and not senses and said.senses(span):
        drop(search, span)
    elif not _by_slot(search, span, senses) and terms(said.phrase(span)):
        _own_words(search, span)


def _is_free_of(words: list[str]) -> bool:
    """Whether "free" is that of "nut-free", and no price."""
    return (
        "free" in words[1:]
        and _BEFORE_FREE_OF_CHARGE.isdisjoint(words)
        and bool(terms(words[words.index("free", 1) - 1]))
    )


def _by_own_slot(search: Search, span: Span, senses: list[Sense]) -> bool:
    """A slot that only this town has is better evidence than the tagger's guess at a concept."""
    said = search.said
    for sense in senses:
        own = sense.role == "other" and sense.source == "exact" and sense.slot != NEAR
        if own and search.town.can_search(sense.slot) and said.is_all_of(span, sense):
            refused = not NEGATORS.isdisjoint([*said.before(span), *said.words_of(span)])
            search.acts += said.acts("deny" if refused else "inform", sense.slot, sense.values)
            return True
    return False


def _by_slot(search: Search, span: Span, senses: list[Sense]) -> bool:
    """Take a wish as the want of a slot, if one means the same. Says whether that was all."""
    town, concept = search.town, span.concept
    common = Wish("", concept=concept)
    if concept in ("delivery", "takeaway"):  # "bring a *pizza* to the door"
        for sense in (sense for sense in senses if sense.slot == "food"):
            _food(search, sense, replace(span, concept="food"))
    if common.rules.terms:
        slots = [slot for slot in town.ontology.values if town.ontology.is_yes_no(slot)]
        twin = next((slot for slot in slots if common.is_named_by(slot)), None)
        if twin and search.scope() & town.known(twin):
            search.acts.append(Act("inform", twin, "yes"))
            return False
        senses = [s for s in senses if s.slot == "food" and s.source == "exact"]
        senses = [s for s in senses if s.values[0] in town.ontology.values.get("food", ())]
    done = False
    for sense in senses:
        if sense.slot in KIND_SLOTS:
            if search.said.holds(sense) and not search.sought.kinds and concept:
                search.add_kind(span)
                return True
        elif sense.slot == "food":
            done |= _food(search, sense, span)
        elif town.can_search(sense.slot) and search.said.is_all_of(span, sense):
            search.acts += search.said.acts("inform", sense.slot, sense.values)
            done = sense.role != "amenity"
    return done


def _food(search: Search, sense: Sense, span: Span) -> bool:
    known = search.town.ontology.values.get("food", {})
    dish = glossary().dishes.issuperset(sense.values) or sense.source == "synonym"
    if sense.source != "reference" and not known.keys() & set(sense.values):
        if dish or not search.town.can_search("food"):
            return False
    elif not search.said.is_all_of(span, sense):
        return False
    search.acts += search.said.acts("inform", "food", sense.values)
    [food, *others] = sense.values
    if not others and any(food != other and food in other.split() for other in known):
        search.note(food, "cuisine")  # where there is no plain French, modern French will do
    return True


def _own_words(search: Search, span: Span) -> None:
    said, concept = search.said, span.concept
    types = kinds.called([said.phrase(span)], search.town)
    if types and concept in ("topic", "food", "") and not search.sought.kinds:
        search.sought = Sought(types)
    elif concept == "food" and _is_a_lacking_cuisine(search, span):
        search.acts.append(Act("inform", "food", terms(said.phrase(span))[0]))
    elif concept in WISHES and WISHES[concept].terms:
        search.note(_common_words(search, span), concept)
    else:
        search.note(said.quote(span), concept if concept in WISHES else "")
        held = wants.constrains(said.state.errand.want("food"))
        if concept == "food" and held and not search.wants("food"):
            search.acts.append(Act("inform", "food", DONTCARE))


def _is_a_lacking_cuisine(search: Search, span: Span) -> bool:
    """A dish may be on any menu, but a people's cooking would be in the town's data."""
    first, *others = terms(search.said.phrase(span))
    of_a_people = not others and first.endswith(("ian", "ese", "ish", "can"))
    of_a_people &= first in english().proper or first not in english().known
    unheard_of = of_a_people and not settle(search.town, Wish(first, concept="food")).met
    return unheard_of and search.town.can_search("food")


def _common_words(search: Search, span: Span) -> str:
    """The visitor's words if they hold a term of the wish, else its usual name."""
    own, usual = set(terms(search.said.phrase(span))), WISHES[span.concept].terms
    plain = len(own) < 3 and any(own.issuperset(terms(term)) for term in usual)
    return search.said.quote(span) if plain else glossary().wishes[span.concept].name
