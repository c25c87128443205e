"""What a visitor rules out, and the wishes that they drop."""

from app.english.interpreting import references
from app.english.interpreting.search import Search
from app.english.words import FUNCTION_WORDS
from app.understanding.tagger import Span
from cicerone.acts import DONTCARE, Act, wish_act
from tourist_db.meaning.terms import terms
from tourist_db.vocabulary import NEAR, PLACE, PRICE

DROPPED_SLOTS = {
    "price": ("pricerange", PRICE), "area": ("area", PLACE, NEAR), "food": ("food",),
    "kind": ("type",), "stars": ("stars",),
}  # fmt: skip


def refuse(search: Search, span: Span) -> None:
    said = search.said
    searched = [s for s in search.said.senses(span) if s.values and search.town.can_search(s.slot)]
    if span.concept == "name" and (names := references.venue_names(said, span)):
        search.acts += said.acts("deny", "name", names)
    elif searched:
        for sense in searched:
            yes_no = sense.role == "amenity"
            search.acts += said.acts(
                "inform" if yes_no else "deny", sense.slot, ("no",) if yes_no else sense.values
            )
    elif acts := references.place_of(said, span):
        search.acts += [Act("deny", act.slot, act.value) for act in acts]
    elif terms(said.phrase(span)):
        search.note(said.quote(span), "", wanted=False)


def drop(search: Search, span: Span) -> None:
    said, held = search.said, search.said.state.errand.want
    slots = [s.slot for s in search.said.senses(span) if search.town.can_search(s.slot)]
    first, *others = DROPPED_SLOTS.get(span.concept) or slots or [""]
    for slot in (first, *filter(held, others)):
        if search.town.can_search(slot):
            search.acts.append(Act("inform", slot, DONTCARE))
    words = set(said.words_of(span)) - FUNCTION_WORDS
    for wish in said.state.errand.wishes:
        if (span.concept and wish.concept == span.concept) or words & set(terms(wish.words)):
            search.acts.append(wish_act(DONTCARE, wish.concept))
            twins = [slot for slot in said.state.errand.slots if wish.is_about(slot)]
            search.acts += [Act("inform", slot, DONTCARE) for slot in twins]
