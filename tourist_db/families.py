"""Types of venue by the need that they serve: somewhere to stay, to eat, or to see."""

from functools import reduce
from operator import or_

from tourist_db.town import Town, VenueSet
from tourist_db.value_words import FAMILIES, SERVICES

KIND_SLOTS = ("category", "type")
"""The slots that say what a place is, the more exact one first."""
STAY, MEAL, COFFEE, DRINK, SHOW, SIGHT = "stay", "meal", "coffee", "drink", "show", "sight"


def family_of(kind: str) -> str:
    """A shop or an everyday service is in a family of its own."""
    if kind in FAMILIES:
        return FAMILIES[kind]
    return kind if kind in SERVICES or kind.endswith(" shop") else SIGHT


def venues_of(town: Town, family: str) -> VenueSet:
    kinds = (kind for kind in town.ontology.types if family_of(kind) == family)
    found = reduce(or_, (town.having("type", kind) for kind in kinds), 0)
    # An attraction may be a cinema or a café by its category.
    by_category = SHOW if family == SIGHT else family
    kinds = (kind for kind, of in FAMILIES.items() if of == by_category)
    tagged = reduce(or_, (town.having("category", kind) for kind in kinds), 0)
    return found & ~tagged if family == SIGHT else found | tagged
