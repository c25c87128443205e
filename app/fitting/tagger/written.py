"""Reads the model-written, model-labelled sentences in `data/`, and makes variations of them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files

from app.fitting.tagger.examples import INTENTS, Example, Part, Piece
from app.understanding.tagger import Role
from cicerone.errors import Invalid

SWAPPED = 0.6
"""The share of a variation's marked words that are replaced by others with the same label."""
ASIDES = ("chat", "hello", "thanks", "ok")
"""Intents of clauses that can go before any other."""
_MARK = re.compile(r"\{([A-Z])(?::(\w+))? ([^{}]*)\}")


def written() -> list[Example]:
    """Every line of every file, in a fixed order."""
    paths = sorted((files(__package__) / "data").iterdir(), key=lambda path: path.name)
    texts = [path.read_text("utf-8") for path in paths if path.name.endswith(".txt")]
    lines = dict.fromkeys(line.strip() for text in texts for line in text.splitlines())
    return [parse(line) for line in lines if line and not line.startswith("#")]


def parse(line: str) -> Example:
    """One line, in the form that `data/README.md` describes.

    >>> parse("+ ask: is there a {Q lift}?").parts[0].pieces[1].text
    'lift'
    """
    has_venue = {"+": True, "-": False}.get(line[0])
    parts = []
    for clause in line.lstrip("+- ").split(" // "):
        intent, _, text = clause.partition(": ")
        if intent not in INTENTS:
            raise Invalid(f"There is no intent {intent!r}, in the line: {line}")
        parts.append(Part((intent,), list(_pieces(text))))
    return Example(parts, has_venue)


def _pieces(text: str) -> Iterator[Piece]:
    done = 0
    for mark in _MARK.finditer(text):
        yield Piece(text[done : mark.start()])
        possessive = text[mark.end() : mark.end() + 2] in ("'s", "\u2019s")
        yield Piece(mark[3] + "'s" * possessive, Role(mark[1]), mark[2] or "")
        done = mark.end() + 2 * possessive
    yield Piece(text[done:])


class Varier:
    """Swaps marked words between sentences, and joins sentences, so that neither is memorised."""

    def __init__(self, examples: Sequence[Example], rng: random.Random) -> None:
        self._rng = rng
        found: dict[object, dict[Piece, None]] = defaultdict(dict)
        for example in examples:
            for part in example.parts:
                for piece in part.pieces:
                    found[_shape(piece)][piece] = None
        self._alike = {shape: list(pieces) for shape, pieces in found.items()}
        whole = [example for example in examples if example.bounded]
        self._asides = [p for e in whole for p in e.parts if p.intents[0] in ASIDES]
        seeking = [p for e in whole for p in e.parts if p.intents == ("find",)]
        self._afterthoughts = [part for part in seeking if _only_adds(part)]

    def vary(self, example: Example) -> Example:
        rng = self._rng
        parts = [replace(p, pieces=list(map(self._swapped, p.pieces))) for p in example.parts]
        if parts[-1].intents == ("find",) and example.bounded and rng.random() < 0.2:
            # Wishes come scattered over sentences, too.
            halves = [parts[-1], rng.choice(self._afterthoughts)]
            first, second = halves if rng.random() < 0.5 else halves[::-1]
            parts[-1] = Part(("find",), [*_closed(first).pieces, *second.pieces])
        if rng.random() < 0.2:
            aside = rng.choice(self._asides)
            after = aside.intents == ("chat",) and rng.random() < 0.3
            start, end = (parts, [aside]) if after else ([aside], parts)
            if start[-1].intents != end[0].intents:
                parts = [*start[:-1], _closed(start[-1]), *end]
        return replace(example, parts=parts)

    def _swapped(self, piece: Piece) -> Piece:
        if piece.role in (Role.BACKGROUND, None) or self._rng.random() > SWAPPED:
            return piece
        return self._rng.choice(self._alike[_shape(piece)])


def _shape(piece: Piece) -> object:
    """Pieces of one shape can mostly take each other's place in a sentence."""
    is_name = piece.role in (Role.VENUE, Role.PLACE, Role.LANDMARK, Role.TIME)
    return piece.role, piece.concept, is_name or len(piece.text.split()) <= 2


def _only_adds(part: Part) -> bool:
    """Whether a clause holds wishes or a place, and does not say what is sought."""
    marked = [piece for piece in part.pieces if piece.role != Role.BACKGROUND]
    adding = (Role.WISH, Role.PLACE, Role.UNWANTED)
    return bool(marked) and all(p.role in adding and p.concept != "food" for p in marked)


def _closed(part: Part) -> Part:
    ended = part.pieces[-1].text.rstrip().endswith((".", ",", "?", "!"))
    return part if ended else replace(part, pieces=[*part.pieces, Piece(".")])
