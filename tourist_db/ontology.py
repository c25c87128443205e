"""What can be searched by and asked about, derived from the venues themselves."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from cicerone.acts import canonical
from tourist_db.revising import Edit, Index, revised_index
from tourist_db.venue import Venue
from tourist_db.vocabulary import CAPACITY, HOURS, NEAR, ORDER, PLACE, PRICE, RATING

ALWAYS_SEARCHABLE = frozenset({"type", "area", "pricerange", "food", "drinks", "stars"})
CONTACT_DETAILS = ("address", "phone", "postcode")
NOT_CATEGORIES = frozenset({
    "name", *CONTACT_DETAILS, PRICE, RATING, CAPACITY, PLACE, ORDER,
    "street", "neighbourhood", "county", "region", "country",
})  # fmt: skip
"""These are told, or searched by as numbers or places."""
ASKABLE = frozenset({
    "category", "area", "pricerange", "food", "drinks", "stars",
    "parking", "internet", "wheelchair",
})  # fmt: skip
"""The guide has words for a question about these. Any other slot is only a column's name."""
MAX_VALUES = 2_000
FEW_VALUES = 12
MAX_WORDS_PER_VALUE = 4
MIN_VENUES_PER_VALUE = 4
MIN_COVERAGE = 0.5
"""A slot is worth a question only where at least this share of the venues has a value for it."""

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
    coverage = coverage_of(venues)
    indexes: dict[str, Index] = {}
    for slot in dict.fromkeys([*coverage, *extra_values]):
        if (index := _index_of_category(venues, slot, slot in extra_values)) is not None:
            indexes[slot] = index
    values = {slot: _counts(index, extra_values.get(slot, ())) for slot, index in indexes.items()}
    types = {
        kind: _describe([venues[n] for n in of], values)
        for kind, of in indexes.get("type", {}).items()
    }
    indexes["name"] = index_slot(venues, "name")
    return Ontology(_commonest_first(types), values, list(coverage), coverage), indexes


def revise(
    old: Ontology,
    indexes: Mapping[str, Index],
    edits: Sequence[Edit],
    venues: Sequence[Venue],
    extra_values: Mapping[str, Iterable[str]],
) -> tuple[Ontology, dict[str, Index]]:
    """What `derive` gives for the venues after these edits, except that a slot that could be
    searched by still can, and that each type's questions keep their order."""
    added = [edit.new for edit in edits if edit.new]
    coverage = Counter(old.coverage) + coverage_of(added)
    coverage -= coverage_of([edit.old for edit in edits if edit.old])
    revised = {
        slot: revised_index(index, edits, partial(_values, slot=slot))
        for slot, index in indexes.items()
    }
    for slot in _newly_stated(edits):
        may_become_one = slot not in revised and coverage[slot] <= MAX_VALUES
        if may_become_one and (index := _index_of_category(venues, slot, False)) is not None:
            revised[slot] = index
    values = {
        slot: old.values[slot]
        if index is indexes.get(slot)
        else _counts(index, extra_values.get(slot, ()))
        for slot, index in revised.items()
        if slot != "name"
    }
    types = {
        kind: replace(old.types.get(kind) or VenueType(0, [], [], []), count=len(of))
        for kind, of in revised["type"].items()
    }
    for venue in added:
        searchable = [slot for slot in venue.facts if slot in values and slot != "type"]
        for described in map(types.__getitem__, _values(venue, "type")):
            described.requestable = list(dict.fromkeys([*described.requestable, *venue.facts]))
            described.searchable = list(dict.fromkeys([*described.searchable, *searchable]))
    return Ontology(_commonest_first(types), values, list(coverage), coverage), revised


def _newly_stated(edits: Sequence[Edit]) -> list[str]:
    before = {edit.old.id: edit.old.facts for edit in edits if edit.old}
    return [
        slot
        for venue in (edit.new for edit in edits if edit.new)
        for slot, fact in venue.facts.items()
        if fact != before.get(venue.id, {}).get(slot)
    ]


def _values(venue: Venue, slot: str) -> list[str]:
    return [canonical(value) for value in venue.values(slot)]


def _counts(index: Index, extra_values: Iterable[str]) -> dict[str, int]:
    counts = {value: len(holders) for value, holders in index.items()}
    return counts | {value: 0 for value in map(canonical, extra_values) if value not in counts}


def _commonest_first(types: Mapping[str, VenueType]) -> dict[str, VenueType]:
    return dict(sorted(types.items(), key=lambda item: (-item[1].count, item[0])))


def _index_of_category(venues: Sequence[Venue], slot: str, declared: bool) -> Index | None:
    """None for a slot that is not to be searched by its values."""
    if slot in NOT_CATEGORIES:
        return None
    if declared or slot in ALWAYS_SEARCHABLE or slot in (NEAR, "category"):
        return index_slot(venues, slot)
    index = index_slot(venues, slot, MAX_VALUES)
    return index if index and _is_category(slot, index) else None


def index_slot(venues: Sequence[Venue], slot: str, most: int | None = None) -> Index:
    """Empty once there prove to be more values than `most`."""
    spellings: Index = defaultdict(list)
    for number, fact in ((n, v.facts[slot]) for n, v in enumerate(venues) if slot in v.facts):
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


def coverage_of(venues: Sequence[Venue]) -> Counter[str]:
    return Counter(chain.from_iterable([venue.facts for venue in venues]))


def _describe(venues: Sequence[Venue], searchable: Collection[str]) -> VenueType:
    coverage = coverage_of(venues)
    worth = {
        slot: _entropy(venues, slot) * known / len(venues)
        for slot, known in coverage.items()
        if slot in searchable and slot != "type"
    }
    ranked = sorted(worth, key=lambda slot: (slot not in ALWAYS_SEARCHABLE, -worth[slot], slot))
    askable = [
        slot
        for slot in ranked
        if worth[slot] > 0 and coverage[slot] >= MIN_COVERAGE * len(venues) and slot in ASKABLE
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
