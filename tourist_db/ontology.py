"""What can be searched by and asked about, derived from the venues themselves."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cicerone.acts import canonical
from tourist_db.venue import Venue

ALWAYS_SEARCHABLE = frozenset({"type", "area", "pricerange", "food", "drinks", "stars"})
NEVER_SEARCHABLE = frozenset({"name", "address", "phone", "postcode"})
MAX_VALUES = 2_000
MAX_WORDS_PER_VALUE = 4
MIN_VENUES_PER_VALUE = 4
MIN_COVERAGE = 0.5
"""A slot is worth a question only where at least this share of the venues has a value for it."""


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

    def is_yes_no(self, slot: str) -> bool:
        return slot in self.values and self.values[slot].keys() <= {"yes", "no"}


def derive(venues: Sequence[Venue], extra_values: Mapping[str, Iterable[str]]) -> Ontology:
    members: dict[str, list[Venue]] = defaultdict(list)
    for venue in venues:
        for kind in venue.values("type"):
            members[canonical(kind)].append(venue)
    requestable = list(dict.fromkeys(slot for venue in venues for slot in venue.facts))
    counted = {slot: _count(venues, slot) for slot in requestable if slot not in NEVER_SEARCHABLE}
    values = {slot: dict(counts) for slot, counts in counted.items() if _searchable(slot, counts)}
    for slot, extras in extra_values.items():
        if slot not in NEVER_SEARCHABLE:
            known = values.setdefault(slot, dict(counted.get(slot, {})))
            for value in extras:
                known.setdefault(canonical(value), 0)
    by_size = sorted(members.items(), key=lambda item: (-len(item[1]), item[0]))
    return Ontology({kind: _describe(of, values) for kind, of in by_size}, values, requestable)


def _count(venues: Sequence[Venue], slot: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, count in Counter(v for venue in venues for v in venue.values(slot)).items():
        counts[canonical(value)] += count
    return counts


def _searchable(slot: str, counts: Counter[str]) -> bool:
    """A category has short values that many venues share."""
    if slot in ALWAYS_SEARCHABLE or counts.keys() <= {"yes", "no"}:
        return True
    return (
        2 <= len(counts) <= min(MAX_VALUES, counts.total() / MIN_VENUES_PER_VALUE)
        and max(value.count(" ") for value in counts) < MAX_WORDS_PER_VALUE
    )


def _describe(venues: Sequence[Venue], searchable: Mapping[str, object]) -> VenueType:
    coverage = Counter(slot for venue in venues for slot in venue.facts)
    worth = {
        slot: _entropy(_count(venues, slot)) * known / len(venues)
        for slot, known in coverage.items()
        if slot in searchable and slot != "type"
    }
    ranked = sorted(worth, key=lambda slot: (slot not in ALWAYS_SEARCHABLE, -worth[slot], slot))
    askable = [s for s in ranked if worth[s] > 0 and coverage[s] >= MIN_COVERAGE * len(venues)]
    return VenueType(len(venues), ranked, askable, list(coverage))


def _entropy(counts: Counter[str]) -> float:
    total = counts.total()
    return -sum(count / total * math.log(count / total) for count in counts.values())
