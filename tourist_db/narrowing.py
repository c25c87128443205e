"""Which questions would narrow a set of venues down."""

from cicerone.acts import canonical
from tourist_db import bitsets
from tourist_db.ontology import MIN_COVERAGE
from tourist_db.town import Constraints, Town, VenueSet
from tourist_db.vocabulary import NEAR, ORDER, PLACE, PRICE

SETTLED_BY = {"area": (NEAR, PLACE), "pricerange": (PRICE,)}
"""A slot needs no question where the visitor has stated one of these."""


def open_questions(town: Town, venues: VenueSet, stated: Constraints) -> list[str]:
    """The slots worth asking about, the best first."""
    if not venues or (index := bitsets.first(venues)) + 1 == venues.bit_length():
        return []
    kind, first = stated.get("type", ""), town.venues[index]
    if not isinstance(kind, str) or kind not in town.ontology.types:
        kind = canonical(first.first("type"))
    if "type" not in stated and venues & town.having("type", kind) != venues:
        return ["type"]
    if ORDER in stated:
        return []  # whoever asks for the cheapest or the best has said how to choose
    questions = []
    for slot in town.ontology.types[kind].askable:
        if slot in stated or not stated.keys().isdisjoint(SETTLED_BY.get(slot, ())):
            continue
        known = town.known(slot)
        holes = known != town.everything
        if holes and (venues & known).bit_count() < MIN_COVERAGE * venues.bit_count():
            continue
        own = first.first(slot)
        if not own or venues & town.having(slot, canonical(own)) != venues:
            questions.append(slot)
    return questions
