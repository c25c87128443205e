"""A turn as the model's input: one weighted bag of features for the turn as a whole, and one for
each slot or value that any entry of the N-best list mentions."""

from bisect import bisect
from collections.abc import Callable, Sequence

from msgspec import Struct

from app.dialogue.belief.prompt import prompt_of
from app.dialogue.state import DialogueState
from app.understanding.language import Encode, Reader
from app.understanding.mentions import Mention, Sense, Sentence

Key = tuple[str, tuple[str, ...]]

MASS_STEPS = (0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
CLARITY_STEPS = (0.6, 0.75, 0.85, 0.92, 0.97, 0.995)
"""Of the whole list's confidence, per word."""
FLATTENING = 0.4
"""A recogniser is too sure of its first entry, so its confidences are raised to this power."""
MAX_CANDIDATES = 40
MAX_CONTEXTS = 2
"""The most mentions of one candidate whose surroundings are read."""


class Entry(Struct, gc=False):
    """One wording of a turn. A long sentence's confidences may sum to very little."""

    text: str
    sentence: Sentence
    confidence: float


class Candidate(Struct, gc=False):
    sense: Sense
    contexts: list[tuple[Sentence, int]]
    rank: int = -1
    """That of the first entry to mention it; -1 if only the system did."""
    last_rank: int = -1
    mass: float = 0.0
    weight: float = 0.0


class Evidence:
    """Bag `i` is `features[ends[i - 1]:ends[i]]`; bag 0 is the turn's, the rest the candidates'."""

    __slots__ = ("_clarity", "ends", "entries", "features", "prompt", "senses", "spoken", "weights")

    def __init__(
        self,
        entries: Sequence[Entry],
        state: DialogueState,
        system_text: str,
        reader: Reader,
        read: Callable[[str], Sentence],
        encode: Encode,
    ) -> None:
        self.prompt = prompt = prompt_of(*state.last_acts)
        self.entries, self.spoken = entries, len(entries) > 1
        self.features: list[int] = []
        self.weights: list[float] = []
        flat = [entry.confidence**FLATTENING for entry in entries]
        total, listed = sum(flat), sum([entry.confidence for entry in entries])
        found: dict[Key, Candidate] = {}
        for rank, entry in enumerate(entries):
            sentence, weight = entry.sentence, flat[rank] / total
            self._add(sentence.features, weight)
            for index, mention in enumerate(sentence.mentions):
                if sense := _sense(mention, prompt.asked):
                    candidate = found.get((sense.slot, sense.values))
                    if candidate is None:
                        candidate = found[sense.slot, sense.values] = Candidate(sense, [], rank)
                    if len(candidate.contexts) < MAX_CONTEXTS:
                        candidate.contexts.append((sentence, index))
                    if candidate.last_rank != rank:
                        candidate.last_rank = rank
                        candidate.mass += entry.confidence / listed
                        candidate.weight += weight

        self._clarity = bisect(CLARITY_STEPS, listed ** (1 / (len(entries[0].sentence.words) + 1)))
        turn = [f"venue {state.venue is not None}"]
        if self.spoken:
            turn += [
                f"top {bisect(MASS_STEPS, entries[0].confidence / listed)}",
                f"clarity {self._clarity}",
            ]
        else:
            turn.append("typed")
        for act, slot in dict.fromkeys([act[:2] for act in state.last_acts]):
            turn.append(f"system {act} {slot and reader.role(slot)}")
        if prompt.asked:
            role = reader.role(prompt.asked)
            turn.append(f"asked {role}")
            values = ("yes",) if role == "amenity" else ()
            _propose(found, Sense(prompt.asked, values, role))
        proposed: dict[Key, list[str]] = {}
        if system_text and not state.last_acts:
            turn += self._read_system(read(system_text), found, proposed)
        elif self.spoken and not state.last_action:
            self._take_hints(state, reader, found)
        self._add(encode(turn), 1.0)
        self.ends = [len(self.features)]
        self.senses: list[Sense] = []
        for key, candidate in list(found.items())[:MAX_CANDIDATES]:
            for sentence, index in candidate.contexts:
                self._add(sentence.around(index), 1 / len(candidate.contexts))
            self._add(encode([*self._standing(candidate, state), *proposed.get(key, ())]), 1.0)
            self.ends.append(len(self.features))
            self.senses.append(candidate.sense)

    def _add(self, features: list[int], weight: float) -> None:
        self.features += features
        self.weights += [weight] * len(features)

    def _standing(self, candidate: Candidate, state: DialogueState) -> list[str]:
        """How well a candidate was heard, and what the system had just said of it."""
        sense = candidate.sense
        shape = "value" if sense.values else "slot"
        said = candidate.rank >= 0
        features = [f"{shape} {said}", f"{shape} {sense.role} {said}"]
        if said:
            # Kept apart, lest what one recogniser mishears ("pizza" for "east") be held against
            # a visitor who types it, or speaks to another.
            mode = "typed" if not self.spoken else "live" if state.last_action else "recorded"
            sentence, index = candidate.contexts[0]
            features += [
                f"{mode} {shape}",
                f"{mode} {shape} {sense.role}",
                f"{mode} {shape} {sense.role} {sense.source}",
                f"{mode} said {sentence.wording(index)}",
            ]
        if self.spoken and said:
            features += [
                f"{shape} mass {bisect(MASS_STEPS, candidate.mass)}",
                f"{shape} weight {int(candidate.weight * 8)}",
                f"{shape} rank {candidate.rank}",
                f"{shape} clarity {self._clarity}",
            ]
        if self.spoken:
            features.append(f"is {sense.slot} {sense.values[:1]} {said}")
        claimed = self.prompt.claimed.get(sense.slot, ())
        same = bool(sense.values) and sense.values[0] in claimed
        for act in dict.fromkeys([act for act, slot, _ in state.last_acts if slot == sense.slot]):
            features.append(f"{shape} {said} after {act} {same}")
        return features

    def _read_system(
        self, system: Sentence, found: dict[Key, Candidate], proposed: dict[Key, list[str]]
    ) -> list[str]:
        """Where a recording has the system's words but no acts: "Would Thai do?" "Yes, please"."""
        tokens = system.tokens
        breaks = [at for at, token in enumerate(tokens[:-4]) if token in (".", "?")]
        last_sentence = max(breaks, default=0)
        for mention, at in zip(system.mentions, system.places, strict=True):
            if mention.sense.role in ("food", "area", "pricerange") or not mention.values:
                _propose(found, mention.sense)
                proposed[mention.slot, mention.values] = [
                    f"system said {bool(mention.values)} {at > last_sentence} {tokens[-4] == '?'}",
                    f"system l1 {tokens[at - 1]}",
                    f"system r1 {tokens[at + 1]}",
                ]
        return [f"system word {token}" for token in dict.fromkeys(tokens[last_sentence:][-20:])]

    def _take_hints(
        self, state: DialogueState, reader: Reader, found: dict[Key, Candidate]
    ) -> None:
        """In another system's recording, the values that it echoes tell what it had heard.

        A system that describes a venue in full, type and all, as this one does, echoes nothing.
        """
        claimed = self.prompt.claimed
        if "type" not in claimed:
            for slot, values in claimed.items():
                if slot != "name" and reader.town.can_search(slot):
                    _propose(found, Sense(slot, (values[0],), reader.role(slot)))


def _propose(found: dict[Key, Candidate], sense: Sense) -> None:
    if (sense.slot, sense.values) not in found:
        found[sense.slot, sense.values] = Candidate(sense, [])


def _sense(mention: Mention, asked: str | None) -> Sense | None:
    sense = mention.sense
    if sense.slot != asked:
        for rival in mention.rivals:
            if rival.slot == asked and rival.values:
                return rival
        if sense.source == "bare":
            return None
    return sense
