"""The notes of one venue, or of the town itself, ready to be compared with a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cicerone.arrays import Floats, Indices
from tourist_db.meaning.encoder import Vectors
from tourist_db.notes import passages
from tourist_db.notes.likeness import Passages, Query, question_features
from tourist_db.notes.note import REVIEW, Note
from tourist_db.notes.terms import WEAK, holds, terms_of, without_name, word_lists, words_of
from tourist_db.notes.word_vectors import term_vectors

SHORTLIST = 16
"""The FAQs nearest in meaning, which are then compared term by term."""
ASKS = (
    ("when", "what time", "how late", "how early", "hours"),
    ("where",),
    ("how much", "cost", "price", "fee", "charge", "free"),
    ("what kind", "what type", "what sort", "which", "what are", "what is on", "options"),
)
"""Ways to ask for a time, a place, a price and a choice."""


@dataclass(slots=True)
class Candidates:
    """Passages that may answer a question."""

    numbers: Indices
    """Their places on the shelf."""
    features: Floats
    """A row for each."""


class Answers:
    """FAQs and notices. `name` is their venue's."""

    def __init__(self, notes: Sequence[Note], name: str) -> None:
        self.notes, self._name = [note for note in notes if note.kind != REVIEW], name
        # A notice has no question: what it says is what it is about.
        questions = [without_name(words_of(n.question or n.text), name) for n in self.notes]
        self._asked = [terms_of(words) for words in questions]
        self._asks = np.array([_asks(words) for words in questions], float)
        self._said = [terms_of(without_name(words_of(n.text), name)) for n in self.notes]

    @cached_property
    def vectors(self) -> Vectors:
        return passages.vectors_of(passages.embed(self.notes, [self._name] * len(self.notes)))

    def terms(self) -> set[str]:
        return set().union(*self._asked, *self._said)

    def candidates(self, query: Query) -> Candidates:
        cosines = [self.vectors @ vector for vector in query.vectors]
        distance = -cosines[0] - cosines[1]
        numbers = np.sort(distance.argpartition(min(SHORTLIST, len(distance)) - 1)[:SHORTLIST])
        rows, size = numbers.tolist(), len(numbers)
        both = Passages([*(self._asked[n] for n in rows), *(self._said[n] for n in rows)])
        cover = both.cover(query)
        in_question, in_answer = cover.of_question[:, :size], cover.of_question[:, size:]
        cover.of_question = np.maximum(in_question, in_answer)
        shares, asks = query.weights / query.weights.sum(), np.array(_asks(query.words), float)
        columns = [
            *(each[numbers] for each in cosines),
            *question_features(query, cover),
            shares @ in_question,
            shares @ in_answer,
            cover.of_passages[:size],
            cover.of_passages[size:],
            cover.subject_missed[:size],
            self._asks[numbers] @ asks,
            self._asks[numbers] @ (1 - asks),
            (1 - self._asks[numbers]) @ asks,
        ]
        return Candidates(numbers, np.column_stack(columns))


def _asks(words: list[str]) -> list[bool]:
    return [holds(words, ways) for ways in ASKS]


class Remarks:
    """The sentences of reviews, or of a description. `name` is their venue's."""

    def __init__(self, notes: Sequence[Note], name: str) -> None:
        said = [(note, sentence) for note in notes for sentence in passages.sentences(note.text)]
        self.notes = [note for note, _ in said]
        """The note of each sentence."""
        self.sentences = [sentence for _, sentence in said]
        terms = [terms_of(without_name(words_of(each), name)) for each in self.sentences]
        self._passages = Passages(terms)
        leaning = word_lists().stance["praising"] | word_lists().stance["blaming"]
        self._leans = np.array([not leaning.isdisjoint(each) for each in terms], float)

    def terms(self) -> set[str]:
        return set(self._passages.vocabulary.terms)

    def subject_cover(self, query: Query) -> Floats:
        """A row for each term of the question that is no opinion: how each sentence covers it."""
        about = (query.weights > WEAK) & (~query.is_opinion | (query.subjects > 0))
        cover: Floats = self._passages.cover(query).of_question[about]
        return cover

    def candidates(self, query: Query) -> Candidates:
        query = query.for_reviews
        cover = self._passages.cover(query)
        columns = [
            *question_features(query, cover),
            cover.of_passages,
            np.log(self._passages.lengths) / 3,
            self._leans,
        ]
        return Candidates(np.arange(len(self.sentences)), np.column_stack(columns))


class Shelf:
    def __init__(self, notes: Sequence[Note], name: str) -> None:
        self.notes, self.name = notes, name
        self.answers = Answers(notes, name)
        self.reviews = Remarks([note for note in notes if note.kind == REVIEW], name)


def encode_terms(shelves: Sequence[Shelf]) -> None:
    """Encode ahead what the first question to each shelf would otherwise wait for."""
    terms = set[str]().union(*(s.answers.terms() | s.reviews.terms() for s in shelves))
    term_vectors(sorted(terms))
