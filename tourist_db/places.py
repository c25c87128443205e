"""The streets, districts, towns, counties and countries that a town's data names."""

import copy
from collections.abc import Iterator, Sequence

from cicerone.acts import canonical
from tourist_db import folding
from tourist_db.geography import COMPASS
from tourist_db.revising import Edit, Index, revised_index
from tourist_db.value_words import INDOORS, MAYBE_STREETS, PARTICLES, STREET_ENDS, STREETS
from tourist_db.venue import Venue

PLACE_SLOTS = ("street", "neighbourhood", "area", "city", "county", "region", "country")
"""From the smallest to the largest."""
MAX_WORDS = 7
_SOURCES = (*PLACE_SLOTS, "address")
_NO_NAMES = frozenset({"", "centre", "citycentre", "towncentre", "yes", "no", *COMPASS})


class Places:
    """Each place is known by a key, which every way to write it shares."""

    def __init__(self, venues: Sequence[Venue]) -> None:
        self.index: Index = {}
        self.spellings: dict[str, str] = {}
        """Per key, the place as the data first spells it."""
        read: dict[str, dict[str, str]] = {}
        for number, venue in enumerate(venues):
            for key, spelling in places_of(venue, read).items():
                if key in self.index:
                    self.index[key].append(number)
                else:
                    self.index[key], self.spellings[key] = [number], spelling

    def revised(self, edits: Sequence[Edit]) -> "Places":
        places = copy.copy(self)
        places.index = revised_index(self.index, edits, places_of)
        if places.index is not self.index:
            places.spellings = self.spellings.copy()
            for venue in filter(None, [v for edit in edits for v in (edit.old, edit.new)]):
                for key, spelling in places_of(venue).items():
                    if key in places.index:
                        places.spellings.setdefault(key, spelling)
                    else:
                        places.spellings.pop(key, None)
        return places

    def find(self, text: str) -> str | None:
        """The value of `place` that these words name, if the town has it."""
        spelling = self.spellings.get(key_of(text))
        return canonical(spelling) if spelling else None

    def holders(self, value: str) -> Sequence[int]:
        return self.index.get(key_of(value), ())

    def spell(self, value: str) -> str:
        return self.spellings.get(key_of(value), value)


def key_of(place: str) -> str:
    words = folding.plain_words(place)
    if not PARTICLES.isdisjoint(words):
        words = [word for word in words if word not in PARTICLES] or words
    return folding.joined(words)


def places_of(venue: Venue, read: dict[str, dict[str, str]] | None = None) -> dict[str, str]:
    """The key and spelling of each place that a venue is in. `read` remembers the facts met."""
    found: dict[str, str] = {}
    read = {} if read is None else read
    for slot in _SOURCES:
        for text in venue.values(slot) if slot in venue.facts else ():
            if text not in read or slot == "address":
                names = in_address(text) if slot == "address" else map(str.strip, text.split(","))
                keyed = {key: name for name in names if (key := key_of(name)) not in _NO_NAMES}
                if slot == "address":
                    found = keyed | found
                    continue
                read[text] = keyed
            found |= read[text]
    return found


def in_address(address: str) -> Iterator[str]:
    """The street and the localities of an address, without its numbers and its postcode.

    >>> list(in_address("Unit 4, 16-18 Beak Street Soho, London W1F 9RD (side door)"))
    ['Beak Street', 'Soho', 'London']
    """
    if "(" in address:
        before, _, rest = address.partition("(")
        address = f"{before},{rest.partition(')')[2]}"
    for part in address.replace(" - ", ",").split(","):
        words = part.split()[: 4 * MAX_WORDS]
        if not words or words[0].lower().rstrip(".") in INDOORS:
            continue
        while words and _is_number(words[0]) and not _is_ordinal(words[0]):
            del words[0]
        while words and _is_number(words[-1]):
            del words[-1]
        while end := _end_of_street(words):
            yield " ".join(words[:end])
            words = words[end:]
        if len(name := " ".join(words)) > 2 and len(words) <= MAX_WORDS:
            yield name


def _end_of_street(words: Sequence[str]) -> int | None:
    """Where a street's name ends, if more follows with no comma."""
    for at in range(1, min(len(words) - 1, MAX_WORDS)):
        word, more = words[at].lower(), len(words) - at - 1
        ends = word in STREETS or (word in MAYBE_STREETS and more > 1)
        if ends and words[at + 1].lower() not in STREET_ENDS | STREETS:
            return at + 1
    return None


def _is_number(word: str) -> bool:
    if word.isalpha():
        return word.lower() in ("bis", "ter")
    return any(map(str.isdecimal, word)) or not any(map(str.isalpha, word))


def _is_ordinal(word: str) -> bool:
    """`5th` belongs to its avenue."""
    return word[:-2].isdecimal() and word[-2:].lower() in ("st", "nd", "rd", "th")
