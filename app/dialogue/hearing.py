"""An N-best list of acts, sorted into what bears on the goal and what the visitor asks for."""

from collections.abc import Sequence

from app.dialogue.prompt import Prompt
from cicerone.acts import DONTCARE, THIS, ScoredActs, canonical
from tourist_db import wants
from tourist_db.town import Town

Question = tuple[str, str | None]
"""A slot, and the value if the question names one: "does it have parking?"."""


class Reading:
    """One entry of the list, as far as it bears on the goal."""

    __slots__ = ("confidence", "denied", "intents", "wanted")

    def __init__(self, confidence: float) -> None:
        self.confidence = confidence
        self.wanted: dict[str, str] = {}
        self.denied: dict[str, list[str]] = {}
        self.intents: set[str] = set()
        """The names of its acts; empty if nothing was understood."""


class Hearing:
    __slots__ = ("chance", "confidence", "prompt", "questions", "readings", "unheard")

    def __init__(
        self, n_best: Sequence[ScoredActs], prompt: Prompt, town: Town, has_venue: bool
    ) -> None:
        self.prompt = prompt
        self.readings: list[Reading] = []
        self.chance: dict[str, float] = {}
        """Per act name, the probability that the turn held one."""
        self.questions: dict[Question, float] = {}
        self.confidence = 0.0
        """That of the likeliest reading."""
        scale = max(1.0, sum([entry.confidence for entry in n_best]))
        heard = 0.0
        for entry in n_best:
            if entry.acts and entry.confidence > 0:
                reading = self._read(entry, entry.confidence / scale, town, has_venue)
                if reading.intents:
                    self.readings.append(reading)
                    heard += reading.confidence
                    self.confidence = max(self.confidence, reading.confidence)
        self.unheard = max(0.0, 1.0 - heard)
        """The probability that the truth is none of the readings."""

    def _read(self, entry: ScoredActs, confidence: float, town: Town, has_venue: bool) -> Reading:
        reading = Reading(confidence)
        intents, wanted = reading.intents, reading.wanted
        questions: list[Question] = []
        has_venue = has_venue or any(i.slot == "name" and i.act == "inform" for i in entry.acts)
        for item in entry.acts:
            act, slot = item.act, item.slot
            if slot == THIS:
                slot = self.prompt.asked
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
                if not slot or not value or not town.can_search(slot):
                    continue
                if act == "deny":
                    reading.denied.setdefault(slot, []).append(value)
                elif value != DONTCARE and wants.constrains(wanted.get(slot, DONTCARE)):
                    wanted[slot] = wants.any_of([*wants.values_of(wanted[slot]), value])
                else:
                    wanted[slot] = value
                    act = "inform"
            intents.add(act)
        if "negate" in intents and not (wanted or reading.denied or questions):
            # A bare no turns down what was just put forward.
            if self.prompt.wrapping_up:
                intents.add("bye")
            elif self.prompt.offered:
                intents.add("reqalts")
        for intent in intents:
            self.chance[intent] = self.chance.get(intent, 0.0) + confidence
        for question in questions:
            self.questions[question] = self.questions.get(question, 0.0) + confidence
        return reading
