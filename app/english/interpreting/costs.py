"""Price ranges, amounts, and the order in which a visitor wants venues offered."""

from dataclasses import replace
from itertools import takewhile

from app.english.interpreting.refusals import drop
from app.english.interpreting.search import Search
from app.english.interpreting.tagged import Tagged
from app.english.reading.amounts import read_amount
from app.english.reading.spotting import NEGATORS
from app.english.words import PUNCTUATION
from app.understanding.mentions import Sense
from app.understanding.tagger import Span
from cicerone.acts import Act
from tourist_db.meaning.concepts import WISHES
from tourist_db.vocabulary import CAPACITY, ORDER, PRICE
from tourist_db.wants import NUMERIC_SLOTS

SURE_OF_ONE_WORD = 0.8
"""For a price range to be read into one word that the glossary does not give as one."""
PRICE_RANGES = ("free", "cheap", "moderate", "expensive")
ORDERS = {
    "cheapest": "cheapest", "dearest": "dearest", "best": "best", "mustsee": "best",
    "cheaper": "cheapest", "dearer": "dearest", "better": "best", "closer": "nearest",
}  # fmt: skip
COMPARATIVES = ("cheaper", "dearer", "better", "closer")
_NEGATIONS = frozenset({"no", "not", "cant", "dont", "wont", "nothing"})


def add_price_range(search: Search, span: Span, senses: list[Sense]) -> None:
    said, words = search.said, search.said.words_of(span)
    values = tuple(value for sense in senses for value in sense.values)
    # A phrase such as "not much money" holds its own negation.
    mentions = [mention for mention in said.phrases(span) if mention.sense in senses]
    lead = said.words[span.start : mentions[0].start] if mentions else []
    refused = not NEGATORS.isdisjoint(lead) and span.concept not in values
    if not values and words[-2:] == ["price", "range"] and len(words) < 4:
        drop(search, replace(span, concept="price"))
        return
    if not values and len(words) == 1 and span.confidence < SURE_OF_ONE_WORD:
        return
    # Where nothing of the kind is free, "without costing a fortune" means cheap.
    costs = not search.town.having("pricerange", "free") & search.scope() and "free" not in words
    values = values or ("cheap" if span.concept == "free" and costs else span.concept,)
    if not search.town.can_search("pricerange"):
        # "Elegant" may be in a description, where "upmarket" is in no price range.
        own_words = not senses and span.concept == "expensive" and len(words) == 1
        search.note(*((words[0], "") if own_words else [span.concept or values[0]] * 2))
    elif refused:
        search.acts += said.acts("deny", "pricerange", values)
    else:
        search.acts += said.acts("inform", "pricerange", values)
        if values[0] in WISHES and not values[1:]:
            search.note(values[0], values[0])


def add_order(search: Search, span: Span) -> None:
    order, can = ORDERS[span.concept], search.town.can_search
    if order in ("cheapest", "dearest") and not (can(PRICE) or can("pricerange")):
        search.note(order, "order")
        return
    search.acts.append(Act("inform", ORDER, order))
    ranges = [
        s for s in search.said.senses(span) if s.slot == "pricerange" and s.source != "reference"
    ]
    search.implied_ranges += [Act("inform", s.slot, s.values[0]) for s in ranges if s.values]
    if span.concept == "mustsee":
        search.needs.append("sight")


def add_amount(search: Search, span: Span) -> bool:
    """Take a price, rating, star count or party size as a bound. Says whether it held one."""
    said, town = search.said, search.town
    amount = read_amount(_amount_in_full(said, span), said.prompt.asked, town.searchable)
    unasked = len(said.words) == 1 and said.prompt.asked not in (*NUMERIC_SLOTS, "pricerange")
    a_stay = said.words_of(span)[1:] in (["night"], ["day"], ["week"])
    if amount is None or unasked or a_stay:
        return False
    known = (town.known(amount.slot) & search.scope()).bit_count()
    # Few files give a capacity for every venue, and a party needs somewhere all the same.
    if known > (search.scope().bit_count() / 2 if amount.slot == CAPACITY else 0):
        search.acts.append(Act("inform", amount.slot, amount.value))
    elif amount.slot != CAPACITY and len(said.words_of(span)) > 1:
        search.note(said.quote(span), "amount")
    return True


def _amount_in_full(said: Tagged, span: Span) -> str:
    """What the amount is may lie just outside its span: "can't go *above 80*", "for *six*"."""
    before = list(takewhile(lambda word: word not in PUNCTUATION, said.before(span, 3)[::-1]))
    text = said.quote(span)
    is_a_range = text[:1].isdecimal() and "star" not in text
    text = text if is_a_range else text.replace("-", " ")
    if before[:1] == ["for"] and span.end - span.start == 1:
        return f"table for {text}"
    return text if _NEGATIONS.isdisjoint(before) else f"not {text}"
