"""A search as a query string states it."""

import copy
from collections.abc import Iterable

import numpy as np

from cicerone.acts import DONTCARE, canonical
from cicerone.errors import Invalid
from tourist_db import bitsets, folding, moments, prices, wants
from tourist_db.geography import parse_point
from tourist_db.numbers import read_stars
from tourist_db.ranking import ORDERS
from tourist_db.revising import revised_array
from tourist_db.town import Town
from tourist_db.value_words import SAME_IN_NAMES
from tourist_db.venue import Venue
from tourist_db.vocabulary import LOCAL_NAME, NEAR, OPEN, ORDER, PLACE, vocabulary


class _Names:
    """Per venue, its names in plain letters, and as whole words with numerals in one form."""

    def __init__(self, town: Town) -> None:
        self.texts = np.array([_searchable(venue) for venue in town.venues], object)

    def revised(self, town: Town) -> "_Names":
        names = copy.copy(self)
        names.texts = revised_array(self.texts, town.edits, _searchable)
        return names


def search(
    town: Town, terms: Iterable[tuple[str, str]], part_of_name: str | None, offset: int, limit: int
) -> tuple[int, list[Venue]]:
    """The number of venues that meet every slot's term, and one page of them.

    Of several values for one slot, any will do.
    """
    asked: dict[str, list[str]] = {}
    for column, value in terms:
        slot = _slot(town, column)
        if canonical(value) not in ("", DONTCARE):
            asked.setdefault(slot, []).extend(_meanings(town, slot, canonical(value)))
    if len(set(asked.get(OPEN, ()))) > moments.MAX_TIMES:
        raise Invalid(f"A search takes at most {moments.MAX_TIMES} values of `open`. Send fewer.")
    goal = {slot: wants.any_of(values) for slot, values in asked.items()}
    found = town.everything
    for slot, values in asked.items():
        found &= town.having(slot, goal[slot]) if town.can_search(slot) else town.scan(slot, values)
    if canonical(part_of_name or ""):
        found &= town.set_of(_named(town, part_of_name or ""))
    if ORDER in goal or NEAR in goal:
        return found.bit_count(), town.best(found, goal, offset + limit)[offset:]
    indices = bitsets.indices(found)
    page = indices[town.ranking.ids[indices].argsort(kind="stable")][offset : offset + limit]
    return found.bit_count(), [town.venues[index] for index in page.tolist()]


def _named(town: Town, part: str) -> list[int]:
    """The venues whose names hold these letters, or these words written another way."""
    letters, words = " ".join(folding.plain_words(part)), _whole_words(part)
    if not letters:
        return [n for name, bearers in town.names.items() if part in name for n in bearers]
    texts = town.part(_Names).texts.tolist()
    return [index for index, text in enumerate(texts) if letters in text or words in text]


def _searchable(venue: Venue) -> str:
    ways = [s for name in (venue.name, *venue.values(LOCAL_NAME)) for s in folding.spellings(name)]
    return "\n".join(f"{' '.join(folding.plain_words(way))}\n{_whole_words(way)}" for way in ways)


def _whole_words(text: str) -> str:
    """In capitals, so that no letters that are sought match the spelling of a numeral."""
    words = [SAME_IN_NAMES.get(word, word) for word in folding.plain_words(text)]
    return f" {' '.join(filter(None, words))} ".upper()


def _slot(town: Town, column: str) -> str:
    for slot in (canonical(column), vocabulary().slot(column)):
        if slot in town.ontology.coverage or town.can_search(slot):
            return slot
    if lacking := {OPEN: "opening hours", NEAR: "positions"}.get(canonical(column)):
        raise Invalid(f"The venues of {town.name} have no {lacking} to search by. Import some.")
    known = dict.fromkeys([*town.ontology.coverage, *filter(town.can_search, (NEAR, OPEN, PLACE))])
    raise Invalid(f"{town.name} has no slot {column[:100]!r}. Use: {', '.join(known)}.")


def _meanings(town: Town, slot: str, value: str) -> list[str]:
    if value in town.ontology.values.get(slot, ()):
        return [value]
    if slot == OPEN:
        if moment := moments.resolve(value, town.clock):
            return [moment]
        if value == "now":
            raise Invalid(
                f"{town.name} has no time zone. Set one with PATCH /v1/towns/{town.name}."
            )
        raise Invalid("`open` takes `now`, a day such as `sunday`, or `2027-01-03 20:00`.")
    if slot == NEAR and town.map.centre and not (town.landmark(value) or parse_point(value)):
        raise Invalid("`near` takes a located venue's name, or a position such as `52.205,0.119`.")
    if slot == ORDER and value not in ORDERS:
        raise Invalid(f"`order` takes one of: {', '.join(ORDERS)}.")
    if slot == "pricerange" and (level := prices.level_of_range(value)) is not None:
        return [prices.range_of_level(level)]
    if slot == "stars" and (stars := read_stars(value)) and not wants.Bound.parse(value):
        return [f"{stars:g}"]
    if slot == "type":
        value = vocabulary().type_in_english(value)
    elif town.ontology.is_yes_no(slot):
        value = vocabulary().yes_no.get(value, value)
    return [value, *(own for own, words in town.synonyms.get(slot, {}).items() if value in words)]
