"""The phrases that stand for one town's slots and values.

A phrase is keyed by its letters without spaces, so "sea food" and "nightclub" need no entries.
"""

import copy
import sys
import weakref
from collections.abc import Iterable, Iterator, KeysView, Sequence
from functools import cache, lru_cache
from itertools import chain

from app.english.glossary import glossary
from app.english.reading.name_index import NameIndex
from app.english.words import FUNCTION_WORDS, NUMBERS, bare, english
from app.english.writing import wording
from app.understanding.mentions import REFERENCE, USUAL_SLOTS, Sense
from cicerone.acts import OUT_OF_SCOPE, canonical
from tourist_db.ontology import ALWAYS_SEARCHABLE
from tourist_db.town import Town
from tourist_db.value_words import PARTICLES, SAME_IN_NAMES
from tourist_db.vocabulary import PLACE

MAX_WORDS = 6
MAX_KINDS = 8
REMEMBERED_PHRASES = 16_384


IDIOM = Sense("", (), "")


class Prefixes:
    """The beginnings of a lexicon's keys: the town's own, and those that all towns share."""

    def __init__(self, keys: Iterable[str], shared: frozenset[str]) -> None:
        self.own = frozenset(key[:end] for key in keys for end in range(1, len(key) + 1)) - shared
        self._shared = shared

    def __contains__(self, key: str) -> bool:
        return key in self._shared or key in self.own


class Lexicon:
    """Get it as `town.part(Lexicon)`, and keep the town: as its part, this holds it weakly."""

    def __init__(self, town: Town) -> None:
        self.town: Town = weakref.proxy(town)
        self._vocabulary = _vocabulary(town)
        self.senses: dict[str, list[Sense]] = {}
        """The likeliest first."""
        self.terms: set[str] = set()
        """The words that a misspelling may be mended to."""
        self.numeric: dict[str, list[str]] = {}
        """The slots whose values are small numbers, and those numbers in order."""
        self._own: dict[str, dict[str, str]] = {}
        self._by_word: dict[tuple[str, str], list[str]] = {}
        self._add_operators_words()
        self._add_usual_slots()
        self._add_values()
        self._add_other_slots()
        self._add_synonyms()
        self._add_umbrellas()
        self._add_general_words()
        usual = _usual().senses if town.venues else {}
        # Most phrases mean the same in every town, so all towns share their entries.
        self.senses = {
            sys.intern(key): usual[key] if usual.get(key) == senses else senses
            for key, senses in self.senses.items()
        }
        self.terms = set(map(sys.intern, self.terms))
        self.prefixes: Prefixes = Prefixes(
            self.senses.keys() - usual.keys(), _usual().prefixes.own if usual else frozenset()
        )

    def revised(self, town: Town) -> "Lexicon":
        if _vocabulary(town) != self._vocabulary:
            return Lexicon(town)
        lexicon = copy.copy(self)
        lexicon.town = weakref.proxy(town)
        return lexicon

    def place_at(self, words: Sequence[str], start: int) -> tuple[int, Sense] | None:
        """Where the longest place that starts at a word ends, and its sense."""
        known, end = self.town.part(NameIndex).place_words, start
        while end < min(len(words), start + MAX_WORDS) and (
            words[end] in known or words[end] in SAME_IN_NAMES or words[end] in PARTICLES
        ):
            end += 1
        for stop in range(end, start, -1):
            ends_well = words[stop - 1] not in FUNCTION_WORDS and words[start] != "the"
            if ends_well and (place := self.town.places.find(" ".join(words[start:stop]))):
                return stop, Sense(PLACE, (place,), "area")
        return None

    def role(self, slot: str) -> str:
        if slot in USUAL_SLOTS:
            return slot
        if slot == "category":
            return "type"
        amenity = self.town.ontology.is_yes_no(slot) or glossary().is_amenity(slot)
        return "amenity" if amenity else "other"

    def _add(self, phrases: Iterable[str], sense: Sense, mendable: bool = True) -> None:
        for phrase in phrases:
            words = _words(phrase)
            if len(words) > MAX_WORDS or FUNCTION_WORDS.issuperset(words):
                continue
            if mendable:
                self.terms.update(word for word in words if word.isalpha())
            key = "".join(words)
            inflects = sense.source not in ("sound", "reference") and sense is not IDIOM
            for form in _forms(key) if inflects else (key,):
                senses = self.senses.setdefault(form, [])
                if all(other.slot != sense.slot for other in senses):
                    senses.append(sense)

    def _add_value(
        self, phrases: Iterable[str], slot: str, values: Sequence[str], how: str
    ) -> None:
        self._add(phrases, Sense(slot, tuple(values), self.role(slot), how), how != "sound")

    def _add_operators_words(self) -> None:
        for slot, by_value in self.town.synonyms.items():
            for value, phrases in by_value.items():
                self._add_value(phrases, slot, [canonical(value)], "exact")

    def _add_slot(self, slot: str, words: Iterable[str]) -> None:
        role = self.role(slot)
        self._add(words, Sense(slot, ("yes",) if role == "amenity" else (), role))

    def _add_usual_slots(self) -> None:
        """Before the values, lest an odd venue's "food" or "price" take the word."""
        for entry in glossary().slots:
            if entry.name in USUAL_SLOTS:
                self._add_slot(entry.name, entry.words[:2])

    def _add_values(self) -> None:
        ontology = self.town.ontology
        for slot in sorted(
            ontology.values, key=lambda s: (s != "type", s not in ALWAYS_SEARCHABLE)
        ):
            counts = ontology.values[slot]
            if ontology.is_yes_no(slot):
                continue
            values = sorted(counts, key=lambda value: -counts[value])
            if numbers := [value for value in values if value.isdecimal() and len(value) < 3]:
                self.numeric[slot] = sorted(numbers, key=int)
            own = self._own[slot] = {}
            for value in values:
                if value not in numbers and value not in NUMBERS:
                    own.update({form: value for form in _forms(_key(value)) if form not in own})
                    self._add_value([value], slot, [value], "exact")
                    if slot in wording.KIND_SLOTS and wording.word(slot, value).count(" or "):
                        self._add_value([wording.word(slot, value)], slot, [value], "exact")
                    for word in bare(value):
                        self._by_word.setdefault((slot, word.removesuffix("s")), []).append(value)
        self.numeric.setdefault("stars", list("12345"))

    def _add_other_slots(self) -> None:
        slots = self.town.ontology.requestable
        columns: dict[str, str] = {}
        for slot in sorted(slots, key=lambda slot: not self.town.can_search(slot)):
            if entry := glossary().slot(slot):
                columns.setdefault(entry.name, slot)
            else:
                self._add_slot(slot, [slot, glossary().label(slot), slot.removeprefix("has")])
        for entry in glossary().slots:
            slot = entry.name if entry.name in slots else columns.get(entry.name, entry.name)
            self._add_slot(slot, entry.words)

    def _held(self, slot: str, phrases: Iterable[str]) -> list[str]:
        own = self._own.get(slot, {})
        return list(dict.fromkeys(own[key] for key in map(_key, phrases) if key in own))

    def _within(self, slot: str, word: str) -> list[str]:
        """Where a town has no plain "museum", its "art museum" or "museums and sights" will do."""
        return self._by_word.get((slot, word), [])[:MAX_KINDS]

    def _add_synonyms(self) -> None:
        words = glossary()
        cuisines = [[food] for food in sorted(words.peoples | words.styles)]
        for slot, groups in (*words.synonyms.items(), ("food", cuisines)):
            homes = [slot, "category", *self._own] if slot == "type" else [slot]
            for group in groups:
                held = chain(
                    ((home, self._held(home, group)) for home in homes),
                    ((home, self._within(home, group[0])) for home in homes[:2] if slot != "area"),
                )
                home, values = next((found for found in held if found[1]), (slot, group[:1]))
                self._add_value(group[:1], home, values, "exact")
                self._add_value(group[1:], home, values, "synonym")
        for dish in sorted(words.dishes):
            self._add_value([dish], "food", [dish], "synonym")

    def _add_umbrellas(self) -> None:
        words = glossary()
        others = [kind for kinds, _ in words.umbrellas.values() for kind in kinds]
        no_sights = self._held("type", [*words.not_sights, *others])
        sights = [kind for kind in self.town.ontology.types if kind not in no_sights]
        for noun, (kinds, phrases) in words.umbrellas.items():
            held = self._held("type", kinds) + (sights if noun == "attraction" else [])
            self._add_value(phrases, "type", sorted(held) or kinds[:1], "umbrella")

    def _add_general_words(self) -> None:
        words = glossary()
        for slot, table in words.references.items():
            for value, phrases in table.items():
                role = "pointer" if slot == "name" else self.role(slot)
                self._add(phrases, Sense(slot, (REFERENCE + value,), role, "reference"))
        for service, phrases in words.services.items():
            self._add(phrases, Sense(OUT_OF_SCOPE, (service,), "service"))
        for value, phrases in words.sound_alikes.items():
            for sense in self.senses.get(value, [])[:1]:
                self._add_value(phrases, sense.slot, sense.values, "sound")
                self.terms.update(word for word in phrases if word not in english().known)
        self._add(sorted(words.idioms), IDIOM, mendable=False)


def _vocabulary(town: Town) -> dict[str, KeysView[str] | None]:
    """The slots, and the values of those that have them: all that an edit can bring."""
    values = town.ontology.values
    return {
        slot: values[slot].keys() if slot in values else None for slot in town.ontology.coverage
    }


@cache
def _usual() -> Lexicon:
    return Lexicon(Town("", []))


@lru_cache(REMEMBERED_PHRASES)
def _words(phrase: str) -> tuple[str, ...]:
    return tuple(bare(phrase))


def _key(phrase: str) -> str:
    return "".join(_words(phrase))


def _forms(key: str) -> Iterator[str]:
    yield key
    if key.endswith(("ss", "sh", "ch", "x", "us")):
        yield key + "es"
    elif key.endswith("y") and key[-2:-1] not in "aeiou":
        yield key[:-1] + "ies"
    elif not key.endswith("s"):
        yield key + "s"
    elif len(key) > 6:
        yield key[:-1]
