"""Questions, each with its candidate passages and which of them are right."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from app.fitting.notes.speaking import spoken
from app.fitting.notes.topics import Topic, is_held_out, read_lines, topics, topics_of
from cicerone.arrays import Flags, Floats
from tourist_db.notes.likeness import Query
from tourist_db.notes.note import FAQ, NOTICE, Note
from tourist_db.notes.shelves import Answers, Remarks

PUBLIC_PER_TOPIC, PUBLIC_PER_VENUE = 40, 25
SPOKEN_SHARE = 0.5
PLACES = ("hotel", "restaurant", "sight", "town")
CIRCUMSTANCES = (
    "", "", "and what does it cost", "before check-in", "in winter", "on arrival", "at weekends",
    "with a baby", "if we come by train", "and do I have to book", "during the festival",
)  # fmt: skip
ASIDES = (
    "Please ask at reception.", "It is free of charge.", "Let us know when you book.",
    "This may change on public holidays.", "Our website has the details.",
    "It gets busy in July and August.", "A member of staff will be glad to help.",
    "The same holds after you check out.", "Ring us if you are unsure.", "Prices went up in April.",
)  # fmt: skip
UNLISTED_SHARE = 0.3
"""Of questions, which are read as if no list held their subject, as will be so in other towns."""


@dataclass(slots=True)
class Example:
    features: Floats
    right: Flags
    """Where none is, the right reply is to quote nothing."""


@dataclass(slots=True)
class LabelledShelf:
    name: str
    answers: Answers
    topics: list[list[Topic]]
    """For each note, those that it touches on, its own first."""


def by_venue(data: Path, file: str) -> dict[str, list[Note]]:
    notes = defaultdict(list)
    for line in read_lines(data, f"notes/{file}"):
        note = Note(line["ref"], 1, line["kind"], line.get("question"), line["text"])
        notes[line["venue"]].append(note)
    return notes


def faq_examples(data: Path, random: Random) -> Iterator[Example]:
    """Each question twice: with its note, and with every note on its subject taken out."""
    public, written = _public_shelves(data), written_shelves(random)
    asked = defaultdict(list)
    for line in read_lines(data, "questions/turns_train"):
        about_venue = line["beyond_slots"] and not {"train", "taxi"} & set(line["text"].split())
        if about_venue and len({t.family for t in topics_of(line["text"])}) == 1:
            asked[topics_of(line["text"])[0].name].append(line["text"])
    for topic in topics():
        crowd = random.sample(asked[topic.name], min(PUBLIC_PER_TOPIC, len(asked[topic.name])))
        groups = [[s for s in shelves if _has(s, topic)] for shelves in (public, written)]
        for question in [*crowd, *([topic.question, *topic.fitted] * 6)]:
            shelf = random.choice(random.choice([group for group in groups if group]))
            query = _query(question, shelf.name, random)
            if not query.terms:
                continue
            found = shelf.answers.candidates(query)
            labels = [shelf.topics[number] for number in found.numbers]
            right = np.array([own[:1] == [topic] for own in labels])
            apart = np.array(
                [bool(own) and all(t.family != topic.family for t in own) for own in labels]
            )
            rival = np.array([bool(own) and own[0].family == topic.family for own in labels])
            if right.any():
                yield Example(found.features[apart | rival], right[apart | rival])
            yield Example(found.features[apart], right[apart])


def _has(shelf: LabelledShelf, topic: Topic) -> bool:
    return any(own[:1] == [topic] for own in shelf.topics)


def _query(question: str, name: str, random: Random) -> Query:
    query = Query(
        spoken(question, name, random) if random.random() < SPOKEN_SHARE else question, name
    )
    if random.random() < UNLISTED_SHARE:
        query.subjects[:] = 0
    return query


def _public_shelves(data: Path) -> list[LabelledShelf]:
    return [
        LabelledShelf(
            name, Answers(notes, name), [topics_of(n.question or "", name) for n in notes]
        )
        for name, notes in by_venue(data, "cambridge_faqs").items()
        if not is_held_out(name)
    ]


def written_shelves(random: Random) -> list[LabelledShelf]:
    """For each kind of place, its FAQs in the forms in which operators write them."""
    shelves = []
    for place in PLACES:
        own = [topic for topic in topics() if place in topic.places]
        forms = [_as_written] * 3 + [_at_length] * 4 + [_as_notice, _under_heading]
        for form in forms:
            notes = [form(topic, random) for topic in own]
            touched = [
                [t, *topics_of(f"{n.question} {n.text}")] for t, n in zip(own, notes, strict=True)
            ]
            shelves.append(LabelledShelf("", Answers(notes, ""), touched))
    return shelves


def _as_written(topic: Topic, _: Random) -> Note:
    return Note(topic.name, 1, FAQ, topic.question, topic.answer)


def _at_length(topic: Topic, random: Random) -> Note:
    question = f"{topic.question[:-1]} {random.choice(CIRCUMSTANCES)}?"
    text = " ".join([topic.answer, *random.sample(ASIDES, random.randint(0, 3))])
    return Note(topic.name, 1, FAQ, question, text)


def _as_notice(topic: Topic, random: Random) -> Note:
    return Note(topic.name, 1, NOTICE, None, f"{topic.answer} {random.choice(ASIDES)}")


def _under_heading(topic: Topic, random: Random) -> Note:
    heading = topic.family.replace("-", " ") if random.random() < 0.6 else "Good to know"
    parts = random.sample([topic.answer, *random.sample(ASIDES, 2)], 3)
    return Note(topic.name, 1, FAQ, heading, " ".join(parts))


def review_examples(data: Path, random: Random) -> Iterator[Example]:
    """Each question with all its venue's reviews, and then without those that bear on it."""
    reviews = by_venue(data, "cambridge_reviews")
    shelves = {name: Remarks(own, name) for name, own in reviews.items() if not is_held_out(name)}
    asked = defaultdict(list)
    for line in read_lines(data, "questions/reviews_dev"):
        asked[line["venue"]].append(line)
    for name, shelf in shelves.items():
        for line in random.sample(asked[name], min(PUBLIC_PER_VENUE, len(asked[name]))) * 2:
            bears = np.array([note.ref in line["refs"] for note in shelf.notes])
            marked = [any(s in m or m in s for m in line["sentences"]) for s in shelf.sentences]
            if (right := bears & np.array(marked)).any():
                yield from _with_and_without(
                    shelf, _query(line["text"], name, random), right, bears
                )
        for file, count in (("aspects", len(topics("aspects"))), ("topics", 12)):
            labels = [topics_of(sentence, name, file) for sentence in shelf.sentences]
            for topic in random.sample([t for t in topics(file) if t.marks], count):
                bears = np.array([any(t.family == topic.family for t in own) for own in labels])
                # A review that merely holds the word of a FAQ's topic teaches nothing.
                right = bears & (file == "aspects")
                query = _query(random.choice(topic.fitted), name, random)
                yield from _with_and_without(shelf, query, right, bears)


def _with_and_without(
    shelf: Remarks, query: Query, right: Flags, bears: Flags
) -> Iterator[Example]:
    if query.terms:
        features = shelf.candidates(query).features
        if right.any():
            yield Example(features[right | ~bears], right[right | ~bears])
        yield Example(features[~bears], right[~bears])
