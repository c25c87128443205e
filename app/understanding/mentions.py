"""Where a sentence mentions a town's slots, values and venues, in any language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

REFERENCE = "#"
"""Starts a value that the dialogue so far decides: `#cheaper`, `#1`."""
USUAL_SLOTS = (
    "type", "food", "area", "pricerange", "name", "address", "phone", "postcode", "stars",
)  # fmt: skip


@dataclass(slots=True, frozen=True)
class Sense:
    """One thing that a phrase can mean."""

    slot: str
    values: tuple[str, ...]
    """Any of them will do. With none, the phrase names the slot itself."""
    role: str
    """All that the model is told of the slot, in place of its name."""
    source: str = "exact"
    """How the phrase came to mean this."""


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    sense: Sense
    rivals: Sequence[Sense] = ()
    """What else the phrase can mean, if the system has just asked about that slot."""

    @property
    def slot(self) -> str:
        return self.sense.slot

    @property
    def values(self) -> tuple[str, ...]:
        return self.sense.values


class Sentence(Protocol):
    """A sentence as the n-gram model sees it: with the town's slots and values masked."""

    words: list[str]
    mentions: list[Mention]
    tokens: list[str]
    """The words, padded, with a mask for each mention."""
    places: list[int]
    """Where each mention is among the tokens."""
    features: list[int]

    def around(self, index: int) -> list[int]:
        """The features of the words on either side of one mention."""

    def wording(self, index: int) -> str:
        """The words of one mention."""
