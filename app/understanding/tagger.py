"""Splits a sentence into clauses, each with an intent, and marks the words that carry a wish.

The tagger is the sentence encoder, fine-tuned, under a recurrent layer. It knows no town.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path

import msgspec
import numpy as np

from tourist_db.meaning.encoder import Vectors, WordPieces, encoder, onnx_session

MAX_WORDS = 64
"""Words tagged in one run. A longer text is tagged in runs, up to `MAX_PIECES` in all."""
MAX_PIECES = 224
"""Word pieces, by which the cost goes: three runs of plain English, or one of nonsense."""
REMEMBERED_SENTENCES = 4_096
REMEMBERED_WORDS = 16
"""A longer sentence seldom comes twice."""


class Role(StrEnum):
    """What a run of words does in its clause. The values are the marks of the training files."""

    BACKGROUND = "O"
    KIND = "K"
    WISH = "W"
    UNWANTED = "X"
    DROPPED = "D"
    PLACE = "P"
    LANDMARK = "L"
    VENUE = "N"
    TIME = "T"
    ASKED = "Q"


ROLES = tuple(Role)


class Labels(msgspec.Struct):
    """The names of a fitted network's outputs, kept in its file."""

    intents: list[str]
    concepts: list[str]
    """The first is empty: no concept fits."""
    concepts_of: dict[str, list[int]]
    """Per role, the concepts that it can have."""


@dataclass(slots=True, frozen=True)
class Span:
    start: int
    end: int
    role: Role
    concept: str
    """A common meaning such as `cheap` or `parking`; empty for any other."""
    confidence: float
    """That both its role and its concept are right."""


@dataclass(slots=True, frozen=True)
class Clause:
    start: int
    end: int
    intent: str
    intents: dict[str, float]
    """The probability of each intent."""
    background: list[float]
    """For each of its words, the probability that it carries nothing."""
    spans: list[Span] = field(default_factory=list)


@dataclass(slots=True)
class _Chances:
    """The network's output: a row for each word."""

    intents: Vectors
    roles: Vectors
    concepts: Vectors
    starts: Vectors
    """That a span, and that a clause, begins at the word."""


class Tagger:
    def __init__(self, model: Path) -> None:
        self._session = onnx_session(model)
        stored = self._session.get_modelmeta().custom_metadata_map["labels"]
        self.labels = msgspec.json.decode(stored, type=Labels)
        self._recall = lru_cache(REMEMBERED_SENTENCES)(self._tag)

    def tag(self, words: Sequence[str], capitals: frozenset[str], has_venue: bool) -> list[Clause]:
        """The clauses of one utterance. `has_venue`: a venue is under discussion."""
        tag = self._recall if len(words) <= REMEMBERED_WORDS else self._tag
        return tag(tuple(words), capitals, has_venue) if words else []

    def _tag(self, words: Sequence[str], capitals: frozenset[str], has_venue: bool) -> list[Clause]:
        runs: list[list[Vectors]] = []
        room = MAX_PIECES
        for start in range(0, len(words), MAX_WORDS):
            part = words[start : start + MAX_WORDS]
            pieces = encoder().pieces(part)
            if runs and len(pieces.ids) > room:
                break
            room -= len(pieces.ids)
            runs.append(self._run(part, pieces, capitals, has_venue))
        chances = _Chances(*map(np.concatenate, zip(*runs, strict=True)))
        return [self._clause(chances, *bounds) for bounds in pairwise(_clause_bounds(chances))]

    def _run(
        self, words: Sequence[str], pieces: WordPieces, capitals: frozenset[str], has_venue: bool
    ) -> list[Vectors]:
        inputs = {
            "ids": np.array([pieces.ids], np.int64),
            "shares": pieces.shares[None],
            "flags": word_flags(words, capitals, has_venue)[None],
        }
        return [output[0] for output in self._session.run(None, inputs)]

    def _clause(self, chances: _Chances, start: int, end: int) -> Clause:
        mean = chances.intents[start:end].mean(axis=0)
        intents = dict(zip(self.labels.intents, mean.tolist(), strict=True))
        background = chances.roles[start:end, 0].tolist()
        clause = Clause(start, end, self.labels.intents[mean.argmax()], intents, background)
        marked = (chances.roles[:, 0] < 0.5).tolist()
        for is_marked, run in groupby(range(start, end), marked.__getitem__):
            if is_marked:
                first, *rest = run
                cuts = [at for at in rest if chances.starts[at, 0] > 0.5]
                bounds = pairwise([first, *cuts, first + len(rest) + 1])
                clause.spans.extend(self._span(chances, *pair) for pair in bounds)
        return clause

    def _span(self, chances: _Chances, start: int, end: int) -> Span:
        roles = chances.roles[start:end].mean(axis=0)
        role = ROLES[1 + roles[1:].argmax()]
        possible = self.labels.concepts_of[role]
        concepts = chances.concepts[start:end].mean(axis=0)
        concept = possible[concepts[possible].argmax()]
        confidence = float(roles[1:].max() * concepts[concept])
        return Span(start, end, role, self.labels.concepts[concept], confidence)


def word_flags(words: Sequence[str], capitals: frozenset[str], has_venue: bool) -> Vectors:
    """For each word: whether it has a capital, and whether a venue is under discussion."""
    return np.array([(word in capitals, has_venue) for word in words], np.float32)


def _clause_bounds(chances: _Chances) -> list[int]:
    count = len(chances.starts)
    return [0, *(at for at in range(1, count) if chances.starts[at, 1] > 0.5), count]
