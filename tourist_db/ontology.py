"""What can be searched by and asked about, derived from the venues themselves."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from cicerone.acts import canonical
from tourist_db.venue import Venue
from tourist_db.vocabulary import HOURS, NEAR

ALWAYS_SEARCHABLE = frozenset({"type", "area", "pricerange", "food", "drinks", "stars"})
CONTACT_DETAILS = ("address", "phone", "postcode")
NEVER_SEARCHABLE = frozenset({"name", *CONTACT_DETAILS})
NEVER_ASKED = frozenset({"type", "city", NEAR})
MAX_VALUES = 2_000
FEW_VALUES = 12
MAX_WORDS_PER_VALUE = 4
MIN_VENUES_PER_VALUE = 4
MIN_COVERAGE = 0.5
"""A slot is worth a question only where at least this share of the venues has a value for it."""

Index = dict[str, list[int]]
"""Each canonical value of a slot, and the indices of the venues that have it."""

_TOLD_ONLY = re.compile(
    rf"\b({HOURS}|description|website|email|fax|price|fee|cost|postal)\b|country$"
)


@dataclass(slots=True)
class VenueType:
    count: int
    searchable: list[str]
    """Slots that constrain a search, the one that tells its venues apart best first."""
    askable: list[str]
    """The searchable slots that enough venues have, and differ in, to ask a visitor about."""
    requestable: list[str]


@dataclass(slots=True)
class Ontology:
    types: dict[str, VenueType]
    """The commonest first."""
    values: dict[str, dict[str, int]]
    """Per searchable slot, each canonical value and the venues that have it: 0 for an extra."""
    requestable: list[str]
    coverage: dict[str, int]
    """Per slot, the venues that have a value."""

    def is_yes_no(self, slot: str) -> bool:
        return slot in self.values and self.values[slot].keys() <= {"yes", "no"}

    def first_questions(self, count: int) -> list[str]:
        """The slots most worth asking about the commonest type; fewer where it lacks them."""
        return next((kind.askable[:count] for kind in self.types.values()), [])


def derive(
    venues: Sequence[Venue], extra_values: Mapping[str, Iterable[str]]
) -> tuple[Ontology, dict[str, Index]]:
    """The ontology, and the index of `name` and of each searchable slot."""
    coverage = _coverage(venues)
    indexes: dict[str, Index] = {}
    for slot in dict.fromkeys([*coverage, *extra_values]):
        if slot not in NEVER_SEARCHABLE:
            sure = slot in ALWAYS_SEARCHABLE or slot in extra_values or slot in (NEAR, "category")
            index = index_slot(venues, slot, None if sure else MAX_VALUES)
            if sure or (index and _is_category(slot, index)):
                indexes[slot] = index
    values = {slot: {v: len(of) for v, of in index.items()} for slot, index in indexes.items()}
    for slot in extra_values.keys() & values.keys():
        for value in extra_values[slot]:
            values[slot].setdefault(canonical(value), 0)
    by_size = sorted(indexes.get("type", {}).items(), key=lambda item: (-len(item[1]), item[0]))
    types = {kind: _describe([venues[n] for n in of], values) for kind, of in by_size}
    indexes["name"] = index_slot(venues, "name")
    return Ontology(types, values, list(coverage), coverage), indexes


def index_slot(venues: Sequence[Venue], slot: str, most: int | None = None) -> Index:
    """Empty once there prove to be more values than `most`."""
    spellings: Index = defaultdict(list)
    for number, venue in enumerate(venues):
        fact = venue.facts.get(slot, ())
        if isinstance(fact, str):
            spellings[fact].append(number)
        else:
            for value in fact:
                spellings[value].append(number)
        if most and len(spellings) > most:
            return {}
    index: Index = {}
    for spelling, numbers in spellings.items():
        value = canonical(spelling)
        index[value] = sorted({*index[value], *numbers}) if value in index else numbers
    return index


def _is_category(slot: str, index: Index) -> bool:
    """A category has short values that many venues share: words, or a few grades."""
    if index.keys() <= {"yes", "no"} or ("yes" in index and len(index) <= FEW_VALUES):
        return True
    if _TOLD_ONLY.search(slot):
        return False
    few = len(index) <= FEW_VALUES
    shared = sum(map(len, index.values())) / len(index) >= (2 if few else MIN_VENUES_PER_VALUE)
    grades = few and all(value.isdecimal() and len(value) < 3 for value in index)
    words = sum(
        value[0].isalpha() and value.count(" ") < MAX_WORDS_PER_VALUE and "://" not in value
        for value in index
    )
    return len(index) > 1 and shared and (grades or words >= 0.8 * len(index))


def _coverage(venues: Sequence[Venue]) -> dict[str, int]:
    return Counter(chain.from_iterable([venue.facts for venue in venues]))


def _describe(venues: Sequence[Venue], searchable: Collection[str]) -> VenueType:
    coverage = _coverage(venues)
    worth = {
        slot: _entropy(venues, slot) * known / len(venues)
        for slot, known in coverage.items()
        if slot in searchable and slot != "type"
    }
    ranked = sorted(worth, key=lambda slot: (slot not in ALWAYS_SEARCHABLE, -worth[slot], slot))
    askable = [
        slot
        for slot in ranked
        if worth[slot] > 0
        and coverage[slot] >= MIN_COVERAGE * len(venues)
        and slot not in NEVER_ASKED
    ]
    return VenueType(len(venues), ranked, askable, list(coverage))


def _entropy(venues: Sequence[Venue], slot: str) -> float:
    facts = [venue.facts.get(slot) for venue in venues]
    spellings = Counter([fact for fact in facts if isinstance(fact, str)])
    spellings.update(chain.from_iterable([fact for fact in facts if isinstance(fact, list)]))
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[canonical(spelling)] += count
    total = counts.total()
    return -sum(count / total * math.log(count / total) for count in counts.values())
