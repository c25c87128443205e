"""What a turn may have meant, as a few independent choices that the model scores.

In each choice, at most one option holds: a slot gets one new want or none, an act was made or not.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.understanding.evidence import Evidence
from app.understanding.mentions import USUAL_SLOTS
from cicerone.acts import DONTCARE, MATCH_COUNT, MATCH_LIST, THIS


class Meaning(NamedTuple):
    """An act, or one act for each of several values."""

    act: str
    slot: str = ""
    values: tuple[str, ...] = ()


Choice = dict[Meaning, tuple[int, int]]
"""Each option's score is at this row and column of the model's output. Choosing none scores 0."""

INFORM, DENY, CONFIRM, REQUEST, INDIFFERENT = range(5)
"""The columns that score a candidate. The later ones are the heads, which score the whole turn."""
FIRST_HEAD = 5
ANY = (DONTCARE,)
INTENTS = (
    "hello", "bye", "thankyou", "affirm", "negate", "ack", "reqalts", "reqmore", "repeat",
    "restart", "help",
)  # fmt: skip
USUAL_HEADS = (
    *(Meaning(intent) for intent in INTENTS),
    *(Meaning("request", slot) for slot in (*USUAL_SLOTS, MATCH_COUNT, MATCH_LIST)),
    *(Meaning("inform", slot, ANY) for slot in (THIS, "food", "area", "pricerange")),
)
"""A model adds a head for each value that it has learned to recognise when misheard."""


def choices(evidence: Evidence, heads: Iterable[tuple[int, Meaning]]) -> Sequence[Choice]:
    """A candidate's own score replaces a head's for the same meaning."""
    cells = {
        meaning: (0, column)
        for column, meaning in heads
        if not (meaning.slot == THIS and evidence.prompt.asked)
    }
    for row, sense in enumerate(evidence.senses, 1):
        slot, values = sense.slot, sense.values
        if sense.role == "service":
            cells[Meaning("request", slot, values)] = row, REQUEST
        elif not values:
            cells[Meaning("request", slot)] = row, REQUEST
            if sense.role not in ("name", "address", "phone", "postcode"):
                cells[Meaning("inform", slot, ANY)] = row, INDIFFERENT
        elif sense.role == "amenity" and values == ("yes",):
            cells[Meaning("inform", slot, values)] = row, INFORM
            cells[Meaning("inform", slot, ("no",))] = row, DENY
            cells[Meaning("inform", slot, ANY)] = row, INDIFFERENT
            cells[Meaning("confirm", slot, values)] = row, CONFIRM
        else:
            cells[Meaning("inform", slot, values)] = row, INFORM
            cells[Meaning("deny", slot, values)] = row, DENY
            cells[Meaning("confirm", slot, values)] = row, CONFIRM
    grouped: dict[object, Choice] = defaultdict(dict)
    for meaning, cell in cells.items():
        act, slot, values = meaning
        if act == "inform":
            grouped[slot][meaning] = cell
        else:
            grouped[(slot, values) if act in ("deny", "confirm") else meaning][meaning] = cell
    return list(grouped.values())
