"""People's own sentences from the public corpora, with as many tags as their labels imply."""

import gzip
import json
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from app.english.reading.spotting import Spotter
from app.english.words import FUNCTION_WORDS, english
from app.fitting.language import corpora, multiwoz
from app.fitting.language.examples import Dataset
from app.fitting.tagger.examples import INTENTS, Example, Part, Piece
from app.understanding.mentions import Mention
from app.understanding.tagger import Role
from cicerone.acts import DONTCARE, Act
from cicerone.corpus import read_corpus

HELD_OUT_EVERY = 5
"""Every fifth CLINC request is kept out of fitting, for the benchmark."""
SEEKING = ("find", "another", "list", "count")
COURTESIES = ("thanks", "bye", "no", "ok", "yes", "hello", "chat")
ASKED = {"pricerange": "price", "entrance fee": "price", "type": "kind", "internet": "wifi"}
CLINC_INTENTS = {
    "greeting": ("hello", "chat"), "goodbye": ("bye", "thanks"), "thank_you": ("thanks", "ok"),
    "yes": ("yes", "ok"), "no": ("no",), "repeat": ("repeat",), "weather": ("weather",),
    "uber": ("taxi",), "restaurant_reservation": ("book",), "what_can_i_ask_you": ("help",),
    "how_busy": ("ask",), "accept_reservations": ("ask",), "restaurant_reviews": ("ask",),
    "restaurant_suggestion": SEEKING, "maybe": ("dontcare", "chat"),
}  # fmt: skip
CLINC_IN_SCOPE = frozenset({
    *CLINC_INTENTS, "meal_suggestion", "travel_suggestion", "book_hotel", "directions", "distance",
    "confirm_reservation", "cancel_reservation", "car_rental", "cancel",
})  # fmt: skip
"""The rest are no business of a guide's."""
SGD_TAGS = {
    "location": (Role.PLACE, ""), "city": (Role.PLACE, ""), "destination": (Role.PLACE, ""),
    "restaurant_name": (Role.VENUE, ""), "hotel_name": (Role.VENUE, ""),
    "place_name": (Role.VENUE, ""), "cuisine": (Role.WISH, "food"), "time": (Role.TIME, None),
    "date": (Role.TIME, None),
}  # fmt: skip


def public(folder: Path, rng: random.Random) -> list[Example]:
    """A sample of each corpus in the public data's folder."""
    dialogues, questions = folder / "dialogues", folder / "questions"
    woz, dstc2 = (read_corpus(dialogues / f"{name}_train.jsonl.gz") for name in ("woz", "dstc2"))
    bookings = multiwoz.read(dialogues / "multiwoz_val.json.zip")[0]
    sources = [
        (_from_acts(corpora.datasets(woz, rng)[0], True), 1_800),
        (_from_acts(corpora.datasets(dstc2, rng)[0], True), 1_200),
        (_from_acts(multiwoz.dataset(bookings), False), 2_500),
        (_services(bookings), 700),
        (_questions(questions / "turns_train.jsonl.gz"), 2_500),
        (_requests(questions / "clinc_train.jsonl.gz"), 4_000),
        (_outings(dialogues / "sgd_outings.jsonl.gz"), 1_000),
    ]
    examples = []
    for source, count in sources:
        distinct = list({repr(example.parts): example for example in source}.values())
        examples += rng.sample(distinct, min(count, len(distinct)))
    return examples


def lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _whole(text: str, intents: tuple[str, ...], has_venue: bool | None = None) -> Example:
    role = Role.BACKGROUND if "offtopic" in intents else None
    one_sentence = not any(mark in text.rstrip(".?! ") for mark in ".?!,")
    return Example([Part(intents, [Piece(text, role)])], has_venue, one_sentence)


def _questions(path: Path) -> Iterator[Example]:
    """Questions beyond slots, where the turn holds nothing else."""
    for turn in lines(path):
        text = turn["text"]
        if turn["beyond_slots"] and not any(mark in text.rstrip(".?! ") for mark in ".?!"):
            travel = "train" in text.lower() or "taxi" in text.lower()
            yield _whole(text, ("ask", "town") if travel else ("ask",), True)


def _requests(path: Path) -> Iterator[Example]:
    for number, request in enumerate(lines(path)):
        intent = request["intent"]
        if number % HELD_OUT_EVERY and intent in CLINC_INTENTS:
            yield _whole(request["text"], CLINC_INTENTS[intent])
        elif number % HELD_OUT_EVERY and intent not in CLINC_IN_SCOPE:
            yield _whole(request["text"], ("offtopic",))


def _services(dialogues: list[multiwoz.Dialogue]) -> Iterator[Example]:
    """MultiWOZ's turns about trains and taxis, and those that only give a booking's details."""
    for turn in (turn for log in dialogues for turn in log[::2]):
        acts, text = turn["dialog_act"], turn["text"]
        topics = {act.partition("-")[0] for act in acts}
        slots = {slot for items in acts.values() for slot, _ in items}
        if topics == {"Train"}:
            yield _whole(text, ("town", "book", "offtopic", *COURTESIES))
        elif topics == {"Taxi"} and "taxi" in text:
            yield _whole(text, ("taxi", *COURTESIES))
        elif slots and slots <= {"People", "Stay", "Day", "Time"}:
            yield _whole(text, ("book", *COURTESIES), True)


def _outings(path: Path) -> Iterator[Example]:
    """Schema-Guided turns, for their names, places and times."""
    for turn in (turn for dialogue in lines(path) for turn in dialogue["turns"]):
        text, pieces, done = turn["text"], [], 0
        said = [(w, act["slot"]) for act in turn["acts"] for w in act["said"] if w in text]
        for words, slot in sorted(said, key=lambda found: text.index(found[0])):
            at = text.index(words)
            if turn["speaker"] == "user" and slot in SGD_TAGS and at >= done:
                pieces += [Piece(text[done:at], None), Piece(words, *SGD_TAGS[slot])]
                done = at + len(words)
        if pieces:
            intents = (*SEEKING, "book", "events", "ask", *COURTESIES[:-1])
            yield Example([Part(intents, [*pieces, Piece(text[done:], None)])], None, False)


def _from_acts(dataset: Dataset, complete: bool) -> Iterator[Example]:
    """Tags the mentions that a turn's acts name. `complete`: the acts hold all that was wished."""
    spotter = Spotter(dataset.town)
    for example in (e for dialogue in dataset.dialogues for e in dialogue if e.said.text):
        words, mentions = spotter.spot(example.said.text or "")
        acts = set(example.acts)
        wishes = [act for act in acts if act.act == "inform"]
        found = {value for mention in mentions for value in mention.values}
        explained = complete and all(act.value in found for act in wishes)
        stops = [at + 1 for at, word in enumerate(words[:-1]) if word in (".", "?")]
        parts = [
            _sentence(words, start, end, mentions, acts, explained)
            for start, end in pairwise([0, *stops, len(words)])
        ]
        known = example.state.last_acts or not example.system_text
        if words:
            yield Example(parts, example.state.venue is not None if known else None, False)


def _sentence(
    words: list[str], start: int, end: int, mentions: list[Mention], acts: set[Act], explained: bool
) -> Part:
    def plain(run: list[str]) -> Iterator[Piece]:
        for word in run:
            sure = word in FUNCTION_WORDS or (explained and word in english().everyday)
            yield Piece(word, Role.BACKGROUND if sure else None)

    pieces: list[Piece] = []
    for mention in (m for m in mentions if start <= m.start and m.end <= end):
        pieces += plain(words[start : mention.start])
        pieces.append(_tagged(" ".join(words[mention.start : mention.end]), mention, acts))
        start = mention.end
    pieces += plain(words[start:end])
    roles = {piece.role for piece in pieces}
    intents: tuple[str, ...] = ()
    if not roles.isdisjoint((Role.KIND, Role.WISH, Role.PLACE)):
        intents += (*SEEKING, "book")
    if not roles.isdisjoint((Role.ASKED, Role.VENUE)):
        intents += ("ask", "find", "book") if Role.VENUE in roles else ("ask",)
    intents += (*COURTESIES[:-1], "dontcare") if intents and "," in words[:end] else ()
    unlikely = ("offtopic", "emergency", "person", "weather", "plan", "events")
    return Part(intents or tuple(i for i in INTENTS if i not in unlikely), pieces)


def _tagged(text: str, mention: Mention, acts: set[Act]) -> Piece:
    slot, values = mention.slot, mention.values
    if not values and Act("request", slot) in acts:
        return Piece(text, Role.ASKED, ASKED.get(slot, slot))
    value = next((v for v in values if Act("inform", slot, v) in acts and v != DONTCARE), None)
    if value is None:
        return Piece(text, None)
    match slot:
        case "area":
            return Piece(text, Role.PLACE, "centre" if value == "centre" else "")
        case "name":
            return Piece(text, Role.VENUE, "")
        case "type":
            return Piece(text, Role.KIND, None)
    concept = {"pricerange": value, "stars": "amount"}.get(slot, ASKED.get(slot, slot))
    return Piece(text, Role.WISH, concept)
