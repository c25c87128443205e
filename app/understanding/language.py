"""What understanding needs of a language. `app.english` is the one that there is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from app.dialogue.state import DialogueState
from app.understanding.mentions import Mention, Sentence
from cicerone.acts import Act
from tourist_db.town import Town

Encode = Callable[[Iterable[str]], list[int]]
"""Features to their rows in the n-gram model."""


@dataclass(slots=True)
class Interpretation:
    """One wording of a turn, as its tags make it out."""

    acts: list[Act]
    """In the order in which to take them in."""
    settled: list[Mention] = field(default_factory=list)
    """The mentions that the tags account for, be it as a wish, a question or background."""
    is_search: bool = False
    """It holds nothing but what is sought and courtesies."""
    confidence: float = 1.0
    """That of its least certain clause."""
    marks_words: bool = True
    """It rests on marked words, and not on the clauses' intents alone."""


class Reader(Protocol):
    """Reads one language, in one revision of one town."""

    town: Town

    def sentence(self, text: str, encode: Encode) -> Sentence:
        """Spot a text's mentions, and work out its features."""

    def role(self, slot: str) -> str:
        """What the n-gram model is told of a slot."""

    def is_plain(self, sentence: Sentence, state: DialogueState) -> bool:
        """Whether a sentence speaks of nothing but slots, so that it needs no tags."""

    def interpret(
        self, text: str, sentence: Sentence, state: DialogueState, has_venue: bool
    ) -> Interpretation:
        """Tag a text, and turn the tags into acts."""
