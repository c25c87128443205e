"""Finding what answers a question: a FAQ or notice, reviews, or a sentence of a description."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from itertools import islice

import numpy as np
from msgspec import Struct

from cicerone.arrays import Floats
from tourist_db.notes import passages
from tourist_db.notes.likeness import RELATED, Passages, Query
from tourist_db.notes.note import NOTICE, Note
from tourist_db.notes.scorer import scorer
from tourist_db.notes.shelves import Answers, Remarks
from tourist_db.notes.stance import leaning
from tourist_db.notes.terms import WEAK, subject_of, terms_of, words_of
from tourist_db.town import Town
from tourist_db.venue import Venue

Heard = Mapping[str, float]
"""The ways in which a question may have been put, each with its probability."""

HYPOTHESES, LESS_LIKELY = 5, 0.25
"""The most entries of an N-best list that are looked up, and the log odds that each place costs."""
ANSWERS, PLAINLY = 0.8, 1.5
"""The log odds from which a FAQ is quoted, and one that was written for another place."""
FOR_OPINIONS, FOR_FACTS = -2.5, 0.0
"""The same for a review's sentence, by what the question seeks."""
TOUCHES, SAME_THING, MOSTLY = 0.2, 0.85, 0.65
"""Two likenesses of terms, and a share of a passage's terms."""
NEAR_THE_BEST = 1.5
"""A review bears on the question if its log odds fall short of the best one's by less."""
NOTICE_FIRST = 5.0
"""A notice is newer than a FAQ, and wins unless its log odds fall short by this much."""
MAX_REVIEWS = 12
WHOLE_TEXT = 450
"""A note of more characters than this is quoted in part."""
DESCRIPTION = "description"
ON_THE_WHOLE = "what do visitors think of it?"
"""The question that any review answers."""


class Quote(Struct, frozen=True, gc=False):
    note: Note | None
    """None: it is from the venue's description."""
    text: str
    """A part of the note's text, word for word."""
    leaning: int = 0
    """Of a review: 1 for praise, -1 for blame, and 0 for neither."""


class Asking:
    """One question, as the queries of an N-best list."""

    def __init__(self, heard: Heard, name: str) -> None:
        self.name = name
        distinct: dict[tuple[str, ...], Query] = {}
        for text in sorted(heard, key=lambda text: -heard[text])[: 2 * HYPOTHESES]:
            if (query := Query(text, name)).terms:
                distinct.setdefault(tuple(query.terms), query)
        # An entry that has only lost a subject of another's would match notes on any subject.
        self.queries = [
            query
            for query in distinct.values()
            if not any(_has_lost_subject(query, other) for other in distinct.values())
        ][:HYPOTHESES]

    def odds(self, shelf: Answers | Remarks) -> Floats:
        """Each passage's best log odds: a garbled query is no evidence against a clear one."""
        model = scorer("answers" if isinstance(shelf, Answers) else "remarks")
        odds = np.full(len(shelf.notes), -np.inf)
        for rank, query in enumerate(self.queries):
            found = shelf.candidates(query)
            own = model.odds(found.features) - LESS_LIKELY * rank
            odds[found.numbers] = np.maximum(odds[found.numbers], own)
        return odds


def _has_lost_subject(query: Query, other: Query) -> bool:
    ours, theirs = set(query.terms), set(other.terms)
    return ours < theirs and any(map(subject_of, theirs - ours))


def about_town(town: Town, heard: Heard) -> list[Quote]:
    """The town's own note that answers a question, or nothing."""
    if not town.notes.about(None):
        return []
    shelf, asking = town.notes.shelf(None, ""), Asking(heard, "")
    if not asking.queries:
        return []
    answer = _answer(shelf.answers, asking, town.clock.now().date(), ANSWERS)
    return answer or _opinions(shelf.reviews, asking)


def stated_by(town: Town, venue: Venue, heard: Heard) -> list[Quote]:
    """The venue's FAQ or notice that plainly answers a question about the town, or nothing."""
    if not town.notes.about(venue.id) or not (asking := Asking(heard, venue.name)).queries:
        return []
    shelf = town.notes.shelf(venue.id, venue.name)
    return _answer(shelf.answers, asking, town.clock.now().date(), PLAINLY)


def is_surely_answered(town: Town, venue: Venue, words: str) -> bool:
    """Whether a venue's notes answer some words so well that they must have been a question."""
    if not (asking := Asking({words: 1.0}, venue.name)).queries:
        return False
    shelf = town.notes.shelf(venue.id, venue.name)
    if asking.queries[0].seeks_opinions and _opinions(shelf.reviews, asking):
        return True
    return bool(_answer(shelf.answers, asking, town.clock.now().date(), PLAINLY))


def about_venue(town: Town, venue: Venue, heard: Heard) -> list[Quote]:
    """What answers a question about a venue, best first: its own notes, and then the town's."""
    if ON_THE_WHOLE in heard:
        return _verdicts(town, venue)
    description = venue.first(DESCRIPTION)
    if not (town.notes or description) or not (asking := Asking(heard, venue.name)).queries:
        return []
    shelf, today = town.notes.shelf(venue.id, venue.name), town.clock.now().date()
    # Only visitors can say whether the wifi is good, and only the owner whether there is any.
    found = _opinions(shelf.reviews, asking) if asking.queries[0].seeks_opinions else []
    found = found or _answer(shelf.answers, asking, today, ANSWERS)
    if not found and not asking.queries[0].seeks_opinions:
        found = _opinions(shelf.reviews, asking)
    return found or _described(description, asking) or _in_general(town, asking, today)


def _answer(shelf: Answers, asking: Asking, today: date, floor: float) -> list[Quote]:
    if not shelf.notes:
        return []
    odds = asking.odds(shelf)
    # A notice of what is still to come is worth telling. One of what is over is not.
    fit = [n for n in np.flatnonzero(odds >= floor) if (shelf.notes[n].ends or today) >= today]
    if not fit:
        return []
    best = max(fit, key=lambda n: odds[n] + NOTICE_FIRST * _is_in_force(shelf.notes[n], today))
    return [Quote(shelf.notes[best], excerpt(shelf.notes[best].text, asking.queries[0]))]


def _is_in_force(note: Note, today: date) -> bool:
    return note.kind == NOTICE and note.holds_on(today)


def excerpt(text: str, query: Query) -> str:
    """The text or, of a long one, the run of sentences that starts where the question is met."""
    if len(text) <= WHOLE_TEXT:
        return text
    sentences = passages.sentences(text)
    cover = _terms_of(text).cover(query)
    covered = query.weights @ cover.of_question / query.weights.sum()
    covered[0] += 0.3  # an answer starts at its start, unless a later part is clearly the one
    first = int(covered.argmax())
    place = 0
    for sentence in sentences[: first + 1]:
        start = text.index(sentence, place)
        place = start + len(sentence)
    for sentence in sentences[first + 1 :]:
        if (end := text.index(sentence, place) + len(sentence)) - start > WHOLE_TEXT:
            break
        place = end
    return text[start:place]


def _opinions(shelf: Remarks, asking: Asking) -> list[Quote]:
    """The best sentence of each review that bears on the question."""
    if not shelf.notes:
        return []
    odds = asking.odds(shelf)
    least = FOR_OPINIONS if asking.queries[0].seeks_opinions else FOR_FACTS
    query = asking.queries[0].for_reviews
    bears = odds >= max(least, odds.max() - NEAR_THE_BEST)
    if len(cover := shelf.subject_cover(query)):
        bears &= (odds >= FOR_FACTS) | (cover.max(axis=0) >= TOUCHES)
        # "The noise woke us" is worded unlike "is it quiet?", and its side must be heard too.
        bears |= cover.min(axis=0) >= RELATED
    quotes: dict[str, Quote] = {}
    for number in sorted(np.flatnonzero(bears), key=lambda number: -odds[number]):
        if len(quotes) == MAX_REVIEWS:
            break
        note, sentence = shelf.notes[number], shelf.sentences[number]
        if note.ref not in quotes:
            quotes[note.ref] = Quote(note, sentence, _leaning(sentence, query, asking.name))
    return list(quotes.values())


def _verdicts(town: Town, venue: Venue) -> list[Quote]:
    """For what visitors think on the whole: the first sentence of each review that takes a side."""
    reviews = town.notes.shelf(venue.id, venue.name).reviews
    quotes: dict[str, Quote] = {}
    for note, sentence in islice(zip(reviews.notes, reviews.sentences, strict=True), 200):
        side = leaning(sentence, terms_of(words_of(sentence)), venue.name)
        if note.ref not in quotes or (side and not quotes[note.ref].leaning):
            quotes[note.ref] = Quote(note, sentence, side)
    return list(quotes.values())[:MAX_REVIEWS]


def _leaning(sentence: str, query: Query, name: str) -> int:
    """That of the part of the sentence which holds its nearest term to the question's subject."""
    terms = Passages([terms_of(words_of(sentence))]).vocabulary
    weights = query.weights * np.where(query.is_opinion & (query.subjects == 0), 0.1, 1)
    nearness = (weights[:, None] * query.likeness(terms)).max(axis=0)
    return leaning(sentence, [terms.terms[int(nearness.argmax())]], name)


def _described(description: str, asking: Asking) -> list[Quote]:
    """The first sentence that holds every weighty term of the question, or its like."""
    query = asking.queries[0]
    if not description or not (weighty := query.weights > WEAK).any():
        return []
    sentences = passages.sentences(description)
    least = _terms_of(description).cover(query).of_question[weighty].min(axis=0)
    return [Quote(None, sentences[n]) for n in np.flatnonzero(least >= SAME_THING)[:1]]


def _in_general(town: Town, asking: Asking, today: date) -> list[Quote]:
    """The town's note on a question about a venue. One on "dogs on the beach" says too much."""
    found = _answer(town.notes.shelf(None, "").answers, asking, today, PLAINLY)
    if not found or not (note := found[0].note):
        return []
    subject = Passages([terms_of(words_of(note.question or note.text))])
    return found if subject.cover(asking.queries[0]).of_passages[0] >= MOSTLY else []


@lru_cache(256)
def _terms_of(text: str) -> Passages:
    """Those of each sentence."""
    return Passages([terms_of(words_of(sentence)) for sentence in passages.sentences(text)])
