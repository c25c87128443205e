"""A search as a query string states it."""

from collections.abc import Iterable

from cicerone.acts import DONTCARE, canonical
from cicerone.errors import Invalid
from tourist_db import moments, wants
from tourist_db.geography import parse_point
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import NEAR, OPEN, vocabulary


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
    if part := canonical(part_of_name or ""):
        found &= town.set_of([n for name, of in town.names.items() if part in name for n in of])
    return found.bit_count(), town.best(found, goal, offset + limit)[offset:]


def _slot(town: Town, column: str) -> str:
    for slot in (canonical(column), vocabulary().slot(column)):
        if slot in town.ontology.coverage or town.can_search(slot):
            return slot
    if lacking := {OPEN: "opening hours", NEAR: "positions"}.get(canonical(column)):
        raise Invalid(f"The venues of {town.name} have no {lacking} to search by. Import some.")
    known = dict.fromkeys([*town.ontology.coverage, *filter(town.can_search, (NEAR, OPEN))])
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
    if slot == "type":
        value = vocabulary().type_in_english(value)
    elif town.ontology.is_yes_no(slot):
        value = vocabulary().yes_no.get(value, value)
    return [value, *(own for own, words in town.synonyms.get(slot, {}).items() if value in words)]
