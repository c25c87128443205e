"""A tagged sentence, in the one form to which every source of training data is brought."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from app.english.words import capitalised, split
from app.understanding.tagger import Role

INTENTS = (
    "find", "ask", "another", "list", "count", "compare", "plan", "events", "town", "back", "book",
    "taxi", "weather", "person", "emergency", "yes", "no", "ok", "thanks", "bye", "hello",
    "repeat", "restart", "help", "dontcare", "chat", "offtopic",
)  # fmt: skip


@dataclass(slots=True, frozen=True)
class Piece:
    """A run of words with one role. None stands for what the source leaves unlabelled."""

    text: str
    role: Role | None = Role.BACKGROUND
    concept: str | None = None


@dataclass(slots=True)
class Part:
    """A clause, and the intents of which it surely has one."""

    intents: tuple[str, ...]
    pieces: list[Piece]


@dataclass(slots=True)
class Example:
    parts: list[Part]
    has_venue: bool | None = None
    """None where the sentence reads the same either way."""
    bounded: bool = True
    """The source marks every place where a clause begins."""


@dataclass(slots=True)
class Tagged:
    """An example word by word."""

    capitals: frozenset[str]
    has_venue: bool | None
    words: list[str] = field(default_factory=list)
    intents: list[tuple[str, ...]] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    span_starts: list[bool] = field(default_factory=list)
    clause_starts: list[bool | None] = field(default_factory=list)


def by_word(example: Example, left_out: Iterable[str] = ()) -> Tagged:
    """The example's words with their labels, less the words in `left_out`."""
    text = " ".join(piece.text.strip() for part in example.parts for piece in part.pieces)
    tagged = Tagged(capitalised(text), example.has_venue)
    for part in example.parts:
        opens = True
        for piece in part.pieces:
            for number, word in enumerate(w for w in split(piece.text) if w not in left_out):
                tagged.words.append(word)
                tagged.intents.append(part.intents)
                tagged.pieces.append(piece)
                tagged.span_starts.append(number == 0)
                tagged.clause_starts.append(opens if example.bounded else None)
                opens = False
    return tagged
