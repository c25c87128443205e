"""The recogniser's prompt, which makes the town's words and the expected answers likelier."""

import re
from collections import Counter
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from msgspec.structs import astuple

from app.dialogue.belief.prompt import Prompt
from app.english.writing.wording import join, with_article
from cicerone.wire.turns import Reply
from tourist_db.ontology import Ontology
from tourist_db.town import Town
from tourist_db.vocabulary import PLACE

VALUES_PER_SLOT = 10
VALUES_OF_ASKED_SLOT = 30
STREETS, VENUES_FOR_STREETS = 16, 2_000
"""A street's name is seldom heard right unless it is in the prompt."""
KINDS_IN_A_WISH = 4
OPENING = "Goodbye. Hello. I don't mind which part of town or price range."
"""Whisper is apt to copy the end of its prompt, so what would end a dialogue comes first."""
QUESTIONS = "Is there another one? What's the phone number, the postcode and the address, please?"
AMOUNTS = "Under 50, rated at least 4, the best rating."
DETAILS = "phone number postcode address under rated rating least cheapest nearest"

_vocabularies: WeakKeyDictionary[Town, dict[str, list[str]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Primer:
    vocabulary: str
    """The likeliest words come last, as the recogniser keeps the end of what is too long."""
    keywords: frozenset[str]
    """Words that make a hypothesis likelier, as visitors say them more than people at large do."""
    question: str


def primer(town: Town, last: Reply | None) -> Primer:
    vocabulary = dict(_vocabulary(town))
    streets = vocabulary.pop(PLACE)
    acts = last.acts if last else []
    asked = Prompt(*map(astuple, acts)).asked
    words = [w for s, values in vocabulary.items() if s != asked for w in values[:VALUES_PER_SLOT]]
    words = words[::-1] + streets + vocabulary.get(asked or "", [])[::-1]
    words += [act.value for act in acts if act.value and act.slot == "name"]
    ending = re.split(r"(?<=[.!?]) ", last.text)[-1] if last else ""
    wish = join([with_article(kind) for kind in vocabulary["type"][:KINDS_IN_A_WISH]], "or")
    return Primer(
        f"{OPENING} {', '.join(words)}. I want {wish}. {AMOUNTS} {QUESTIONS}",
        frozenset(words_in(" ".join([DETAILS, *words]))),
        ending if ending.endswith("?") else "",
    )


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _vocabulary(town: Town) -> dict[str, list[str]]:
    """Each slot's commonest values, the slots of the commonest kind of venue first."""
    if town not in _vocabularies:
        ontology = town.ontology
        slots = ["type", *(slot for kind in ontology.types.values() for slot in kind.searchable)]
        _vocabularies[town] = {slot: _words(ontology, slot) for slot in dict.fromkeys(slots)}
        _vocabularies[town][PLACE] = _streets(town)
    return _vocabularies[town]


def _streets(town: Town) -> list[str]:
    """The commonest, as addresses spell them."""
    addresses = (venue.first("address") for venue in town.venues[:VENUES_FOR_STREETS])
    counts = Counter(address.partition(",")[0].strip("0123456789- ") for address in addresses)
    return [street for street, count in counts.most_common(STREETS) if street and count > 1]


def _words(ontology: Ontology, slot: str) -> list[str]:
    """Whisper needs no help with numbers."""
    if ontology.is_yes_no(slot):
        return [slot]
    counts = ontology.values.get(slot, {})
    worded = [value for value in counts if not any(map(str.isdigit, value))]
    return sorted(worded, key=counts.__getitem__, reverse=True)[:VALUES_OF_ASKED_SLOT]
