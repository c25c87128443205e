"""Which of a town's kinds of place meet a need, or are meant by a word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tourist_db import wants
from tourist_db.families import KIND_SLOTS as KIND_SLOTS
from tourist_db.meaning.concepts import NEEDS, NOT_SIGHTS, SIGHT
from tourist_db.meaning.terms import terms
from tourist_db.town import Town, VenueSet

_JOINTS = str.maketrans(dict.fromkeys("&/,;", "|"))
_COMPOUNDS = frozenset({
    "carpark", "themepark", "waterpark", "caravanpark", "coffeeshop", "fastfood", "beergarden",
    "petrolstation", "policestation", "chargingstation", "museumattraction",
})  # fmt: skip
"""Kinds that are no sort of their last word."""


@dataclass(slots=True, frozen=True)
class Kinds:
    """Some values of `type` or of `category`. It is false where there are none."""

    slot: str = "type"
    values: tuple[str, ...] = ()
    sure: bool = True
    """False where they are only the next best, and a venue has to show that it suits."""

    def __bool__(self) -> bool:
        return bool(self.values)

    def venues(self, town: Town) -> VenueSet:
        return town.having(self.slot, wants.any_of(self.values)) if self.values else 0


def for_need(need: str, town: Town) -> Kinds:
    """The town's kinds that serve one of the tagger's concepts.

    >>> from tourist_db.venue import Venue
    >>> town = Town("", [Venue(1, {"name": "a", "type": ["museum", "car park"]})])
    >>> for_need("art", town), for_need("park", town).values
    (Kinds(slot='type', values=('museum',), sure=False), ())
    """
    if need == SIGHT:
        types = tuple(town.ontology.types)
        others = _among(_NO_SIGHTS, types)
        return Kinds("type", tuple(kind for kind in types if kind not in others))
    for number, tier in enumerate(NEEDS.get(need, ())):
        if found := called(tier, town):
            return replace(found, sure=number == 0)
    return Kinds()


def usual(need: str) -> str | None:
    """The kind of place that most plainly meets a need."""
    return "attraction" if need == SIGHT else NEEDS[need][0][0] if need in NEEDS else None


def serves(need: str, kinds: Sequence[str]) -> bool:
    """Whether any of these kinds of place surely meets a need."""
    return bool(_among(NEEDS[need][0], tuple(kinds)))


def called(words: Iterable[str], town: Town) -> Kinds:
    """The town's kinds that are one of these, or a sort of it: "wine bar", "pubs and bars"."""
    sought = tuple(words)
    for slot in reversed(KIND_SLOTS):
        if found := _among(sought, tuple(town.ontology.values.get(slot, ()))):
            return Kinds(slot, found)
    return Kinds()


@lru_cache(2_048)
def _among(words: tuple[str, ...], kinds: tuple[str, ...]) -> tuple[str, ...]:
    sought = {"".join(terms(word)) for word in words}
    return tuple(kind for kind in kinds if not sought.isdisjoint(_names(kind)))


@lru_cache(4_096)
def _names(kind: str) -> frozenset[str]:
    """What a kind can be called, without spaces: each of its parts, and each part's last word."""
    names = {"".join(terms(kind))}
    for part in kind.replace(" and ", "|").translate(_JOINTS).split("|"):
        words = terms(part)
        names.add("".join(words))
        if "".join(words) not in _COMPOUNDS:
            names.update(words[-1:])
    return frozenset(names - {""})


# Lower tiers borrow from other needs, but those for food are places to eat all the same.
_NO_SIGHTS = tuple(
    kind
    for need in NOT_SIGHTS
    for tier in NEEDS[need][: 2 if need in ("eat", "coffee") else 1]
    for kind in tier
)
