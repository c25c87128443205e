"""An N-best list of acts, sorted into what bears on the goal and what the visitor asks for."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from app.dialogue.belief.prompt import Prompt
from app.dialogue.state import Question
from cicerone.acts import (
    COMPARE,
    DONTCARE,
    EVENTS,
    EVENTS_WHEN,
    IN_OWN_WORDS,
    LANGUAGE,
    MATCH_COUNT,
    MATCH_LIST,
    OUT_OF_SCOPE,
    PLAN,
    THIS,
    WISH,
    Act,
    ScoredActs,
    canonical,
)
from tourist_db import wants
from tourist_db.meaning.wishes import Wish
from tourist_db.town import Town
from tourist_db.wants import Want

POSSIBLE = 0.08
"""Below this probability, an act or a value is taken for noise."""
LIKELY = 0.5
"""From this probability, an act is taken to have been said."""
CERTAIN = 0.99
"""No line that garbles scores this high."""
QUESTION_MARGIN = 0.8
"""A question that is this much less probable than another is taken for a mishearing of it."""
NOT_ABOUT_A_VENUE = frozenset(
    {LANGUAGE, COMPARE, PLAN, EVENTS, EVENTS_WHEN, OUT_OF_SCOPE, MATCH_LIST, MATCH_COUNT}
)
"""Requests for these are left to `app.dialogue.direct_requests`."""

REMEMBERED_READINGS, REMEMBERED_ACTS = 2_048, 3


class Reading(Struct, frozen=True, gc=False):
    """One entry of the list, as far as it bears on the goal. Dialogues share it: change nothing."""

    wanted: dict[str, Want]
    denied: dict[str, list[str]]
    questions: list[Question]
    intents: set[str]
    """The names of its acts; empty if nothing was understood."""
    wishes: tuple[Wish, ...] = ()


class Observation:
    """One turn of the visitor, as the tracker and the policy read it."""

    __slots__ = (
        "chance",
        "confidence",
        "prompt",
        "questions",
        "readings",
        "unheard",
        "unlisted",
        "wishes",
        "wordings",
    )

    def __init__(
        self, n_best: Sequence[ScoredActs], prompt: Prompt, town: Town, has_venue: bool
    ) -> None:
        self.prompt = prompt
        self.readings: list[tuple[Reading, float]] = []
        self.chance: dict[str, float] = {}
        """Per act name, the probability that the turn held one."""
        self.questions: dict[Question, float] = {}
        self.wordings: dict[Question, dict[str, float]] = {}
        """Of each question in the visitor's own words, how else the list has it."""
        self.wishes: dict[Wish, float] = {}
        self.confidence = 0.0
        """That of the likeliest reading."""
        chance, questions = self.chance, self.questions
        listed = heard = 0.0
        for entry in n_best:
            listed += entry.confidence
        for entry in n_best:
            confidence = entry.confidence / listed if listed > 1 else entry.confidence
            read = _recall if len(entry.acts) <= REMEMBERED_ACTS else _read
            reading = read(town.searchable, prompt.asked, prompt.no_means, has_venue, *entry.acts)
            if not (confidence and reading.intents):
                continue
            self.readings.append((reading, confidence))
            heard += confidence
            if confidence > self.confidence:
                self.confidence = confidence
            for intent in reading.intents:
                chance[intent] = chance.get(intent, 0.0) + confidence
            for question in reading.questions:
                if question[0] in IN_OWN_WORDS:
                    question = self._as_first_worded(question, reading, confidence)
                questions[question] = questions.get(question, 0.0) + confidence
            for wish in reading.wishes:
                self.wishes[wish] = self.wishes.get(wish, 0.0) + confidence
        self.unheard = 1.0 - heard if heard < 1 else 0.0
        """The probability that the truth is none of the readings."""
        self.unlisted = 1.0 - listed if listed < 1 else 0.0
        """What the confidences of the list leave short of 1."""

    def _as_first_worded(self, question: Question, reading: Reading, confidence: float) -> Question:
        """Each entry words a question in its own way, which must not split its chance."""
        place = [each for each in reading.questions if each[0] in IN_OWN_WORDS].index(question)
        first = [*self.wordings, question][min(place, len(self.wordings))]
        ways, words = self.wordings.setdefault(first, {}), question[1] or ""
        ways[words] = ways.get(words, 0.0) + confidence
        return first

    def chance_of(self, act: str) -> float:
        """The probability that the turn held an act of this name."""
        return self.chance.get(act, 0.0)

    def request_for(self, slot: str) -> Act | None:
        """The turn's request for this slot, with its value, if it likely held one."""
        for (requested, value), chance in self.questions.items():
            if requested == slot and chance >= LIKELY:
                return Act("request", slot, value)
        return None

    def venue_questions(self) -> dict[Question, float]:
        """Every question about a venue that was possibly asked: one too many costs little."""
        if not self.questions:
            return {}
        floor = max(POSSIBLE, max(self.questions.values()) - QUESTION_MARGIN)
        return {
            question: chance
            for question, chance in self.questions.items()
            if chance >= floor and question[0] not in NOT_ABOUT_A_VENUE
        }


def _read(
    searchable: frozenset[str], asked: str | None, no_means: str | None, has_venue: bool, *acts: Act
) -> Reading:
    reading = Reading({}, {}, [], set(), tuple(filter(None, map(_wish_of, acts))))
    if reading.wishes:
        reading.intents.add("inform")
    intents, wanted, questions = reading.intents, reading.wanted, reading.questions
    for item in acts:
        has_venue = has_venue or (item.slot == "name" and item.act == "inform")
    for item in acts:
        act, slot = item.act, asked if item.slot == THIS else item.slot
        value = canonical(item.value) if item.value else None
        if act == "request" or (act == "confirm" and has_venue):
            if not slot:
                continue
            if (slot, value) not in questions:
                questions.append((slot, value))
            act = "request"
        elif act in ("inform", "confirm", "deny"):
            if not slot and value == DONTCARE:
                intents.add("ack")
            if not slot or not value or slot not in searchable:
                continue
            if act == "deny":
                reading.denied.setdefault(slot, []).append(value)
            elif act == "confirm" and any(a.act == "inform" and a.slot == slot for a in acts):
                continue  # a passing "is it moderate?" does not widen a stated want
            elif value != DONTCARE and wants.constrains(wanted.get(slot, DONTCARE)):
                wanted[slot] = wants.joined(wanted[slot], wants.of_act(slot, value))
            else:
                wanted[slot] = wants.of_act(slot, value)
                act = "inform"
        intents.add(act)
    if no_means and "negate" in intents and not (wanted or reading.denied or questions):
        intents.add(no_means)
    return reading


def _wish_of(item: Act) -> Wish | None:
    slot, _, concept = (item.slot or "").partition(":")
    if slot != WISH or not item.value or item.act not in ("inform", "deny"):
        return None
    return Wish(" ".join(item.value.split()), item.act == "inform", concept)


_recall = lru_cache(REMEMBERED_READINGS)(_read)
