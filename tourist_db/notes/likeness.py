"""How well passages cover a question, term by term."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process

from cicerone.arrays import Floats, Indices
from tourist_db.meaning.encoder import Vectors, encoder
from tourist_db.notes.terms import (
    WEAK,
    holds,
    stem_of,
    subject_of,
    terms_of,
    weight_of,
    without_name,
    word_lists,
    words_of,
)
from tourist_db.notes.word_vectors import term_vectors

MAX_WORDS, MAX_TERMS = 48, 14
"""Read of a question, from its end: people come to the point last."""
UNRELATED, SAME = 0.35, 0.9
"""The cosines of two terms that count as no likeness at all, and as the whole."""
SYNONYMS, RELATED, OTHER_SUBJECTS = 0.95, 0.8, 0.4
"""The likeness of listed terms: at least one of the first two within a subject, else scaled."""
MISSPELT = 80
"""From this likeness of spelling, in percent, a term may be another one mistyped or misheard."""
HESITATIONS = frozenset({"ah", "eh", "er", "erm", "hm", "hmm", "mm", "uh", "uhh", "um", "umm"})


class Terms:
    """Some terms, with what is compared of each."""

    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = terms
        self.weights = np.array([weight_of(term) for term in terms])
        self.subjects = np.array([subject_of(term) for term in terms], int)
        self._only_related = np.array([term in word_lists().related for term in terms], bool)

    def likeness(self, other: "Terms") -> Floats:
        """From 0 to 1, with a row for each of these terms and a column for each of the others."""
        cosines = term_vectors(self.terms) @ term_vectors(other.terms).T
        alike: Floats = np.clip((cosines - UNRELATED) / (SAME - UNRELATED), 0, 1, dtype=float)
        ours, theirs = self.subjects[:, None], other.subjects
        listed = (ours > 0) & (theirs > 0)
        least = np.where(self._only_related[:, None] | other._only_related, RELATED, SYNONYMS)
        by_list = np.where(ours == theirs, np.maximum(alike, least), alike * OTHER_SUBJECTS)
        spelling = process.cdist(
            self._stems, other._stems, scorer=fuzz.ratio, score_cutoff=MISSPELT
        )
        return np.where(listed, by_list, np.maximum(alike, (spelling / 100) ** 2))

    @cached_property
    def _stems(self) -> list[str]:
        return [stem_of(term.replace(" ", "")) for term in self.terms]


class Query(Terms):
    """A visitor's question. `name` is that of the venue that it is about, if any."""

    def __init__(self, text: str, name: str = "") -> None:
        spoken = [word for word in words_of(text) if word not in HESITATIONS]
        self.words = _without_small_talk(without_name(spoken, name)[-MAX_WORDS:])
        super().__init__(terms_of(self.words)[-MAX_TERMS:])
        in_name = np.isin(self.terms, words_of(name)) & (self.subjects == 0)
        self.weights[in_name] = WEAK
        opinions = word_lists().opinions
        self.is_opinion = np.array([not opinions.isdisjoint(t.split()) for t in self.terms], bool)

    @property
    def seeks_opinions(self) -> bool:
        lists = word_lists()
        judges = bool(self.is_opinion.any()) or holds(self.words, lists.judging)
        return judges and not holds(self.words, lists.permissions)

    @cached_property
    def for_reviews(self) -> "Query":
        """The same question where it has no subject but a weak word: "is the food good?"."""
        has_subject = (self.weights > WEAK) & (~self.is_opinion | (self.subjects > 0))
        if has_subject.any() or not self.seeks_opinions:
            return self
        query = copy(self)
        is_aspect = [term in word_lists().aspects for term in self.terms]
        query.weights = np.where(is_aspect, 1.0, self.weights)
        return query

    @cached_property
    def vectors(self) -> Vectors:
        """The meaning of the whole question, and that of its weighty terms alone."""
        weighty = [t for t, w in zip(self.terms, self.weights, strict=True) if w > WEAK]
        return encoder().vectors([" ".join(self.words), " ".join(weighty or self.terms)])


def _without_small_talk(words: list[str]) -> list[str]:
    lists = word_lists()
    start = next((place for place, word in enumerate(words) if word in lists.openers), 0)
    if not terms_of(words[start:]):
        return words
    return [w for w in words[:start] if w not in lists.opinions or subject_of(w)] + words[start:]


@dataclass(slots=True)
class Cover:
    """How a question and some passages cover each other."""

    of_question: Floats
    """For each of the question's terms, a row: its likeness to the nearest in each passage."""
    of_passages: Floats
    """For each passage, the weighted share of its terms that the question holds."""
    subject_missed: Floats
    """For each passage, how far the question is from the listed subject that it covers least."""


class Passages:
    """The terms of several passages, laid out to be compared all at once."""

    def __init__(self, passages: Sequence[Sequence[str]]) -> None:
        passages = [terms or ["it"] for terms in passages]
        columns: dict[str, int] = {}
        flat = [columns.setdefault(term, len(columns)) for terms in passages for term in terms]
        self.vocabulary = Terms(list(columns))
        self.lengths: Indices = np.array([len(terms) for terms in passages], int)
        self._columns, self._starts = np.array(flat, int), np.cumsum(self.lengths) - self.lengths

    def cover(self, query: Query) -> Cover:
        likeness = query.likeness(self.vocabulary)[:, self._columns]
        nearest, weights = likeness.max(axis=0), self.vocabulary.weights[self._columns]
        listed = (self.vocabulary.subjects[self._columns] > 0) & (weights > WEAK)
        return Cover(
            np.maximum.reduceat(likeness, self._starts, axis=1),
            np.add.reduceat(nearest * weights, self._starts)
            / np.add.reduceat(weights, self._starts),
            np.maximum.reduceat((1 - nearest) * listed, self._starts),
        )


def question_features(query: Query, cover: Cover) -> list[Floats]:
    """How each kind of the question's terms is covered: a list of columns, a row a passage."""
    weighty, listed = query.weights > WEAK, query.subjects > 0
    plain = ~query.is_opinion | listed
    kinds = (weighty & listed, weighty & ~listed & plain, ~weighty & plain, ~plain)
    found, size = cover.of_question, cover.of_question.shape[1]
    columns = [query.weights @ found / query.weights.sum(), (query.weights[:, None] * found).max(0)]
    for kind in kinds:
        rows = found[kind] if kind.any() else np.zeros((1, size))
        columns += [rows.max(axis=0), rows.mean(axis=0), np.full(size, min(kind.sum(), 3) / 3)]
    return columns
