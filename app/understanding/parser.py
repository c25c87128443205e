"""Words to scored acts."""

import math
from collections.abc import Sequence
from operator import itemgetter

from msgspec import Struct

from app.dialogue.belief.weights import TrackerWeights, load_weights
from app.dialogue.state import DialogueState
from app.english.reading.place_time import PlaceAndTime
from app.english.reading.rules import Rules
from app.english.reading.sentence import Encode, Sentence
from app.english.reading.spotting import Spotter
from app.understanding.choices import FIRST_HEAD, USUAL_HEADS, Meaning, choices
from app.understanding.evidence import Evidence, Heard
from app.understanding.grounding import ground
from app.understanding.model import AT_FACE_VALUE, Floats, LanguageModel, load_model
from app.understanding.readings import NEGLIGIBLE, Options, n_best
from cicerone.acts import Act, ScoredActs
from cicerone.caching import remembering
from cicerone.wire.turns import MAX_TEXT, Utterance
from tourist_db.town import Town

PARSER_SHARE = 0.25
"""The say that a client's parser has when its acts come with the words."""
MAX_ENTRIES = 10
REMEMBERED_SENTENCES = 2_048
REMEMBERED_LENGTH = 120
FAINT = -4.5
"""A head that scores less is not worth a thought."""
MAX_SCORE = 200.0
TYPED_SHARPNESS = 3.0
"""Typed words are not in doubt, so asking about them seldom helps: lean to the likelier reading."""
COURTESIES = frozenset({"hello", "thankyou", "ack"})


class Reader:
    """Turns what was said into the model's input, for one town."""

    def __init__(self, town: Town, encode: Encode) -> None:
        self.spotter, self._encode = Spotter(town), encode
        self._recall = remembering(REMEMBERED_SENTENCES, Reader._read, self)

    def _read(self, text: str) -> Sentence:
        return Sentence(*self.spotter.spot(text), self._encode)

    def sentence(self, text: str) -> Sentence:
        return self._recall(text) if len(text) <= REMEMBERED_LENGTH else self._read(text)

    def heard(self, said: Utterance) -> Heard:
        entries = [(entry.text, entry.confidence) for entry in said.asr or () if entry.confidence]
        if not entries:
            return [(self.sentence(said.text or ""), 1.0)]
        entries.sort(key=itemgetter(1), reverse=True)
        heard, letters = [], 0
        for text, confidence in entries[:MAX_ENTRIES]:
            letters += len(text)
            if letters <= 2 * MAX_TEXT:
                heard.append((self.sentence(text), confidence))
        return heard

    def evidence(self, heard: Heard, state: DialogueState, system_text: str) -> Evidence:
        lexicon = self.spotter.lexicon
        return Evidence(heard, state, system_text, lexicon, self.sentence, self._encode)


Understanding = tuple[list[ScoredActs] | None, TrackerWeights]
"""The N-best acts, None if nothing was said, and the weights to track them with."""


class Said(Struct, gc=False):
    utterance: Utterance
    state: DialogueState
    system_text: str = ""
    """Only where a recording has it."""


class _Worded(Struct, gc=False):
    """A turn on its way through the model."""

    said: Said
    rest: Utterance
    phrases: list[Act]
    heard: Heard


class Listener:
    """Understands what visitors say in one revision of one town."""

    def __init__(
        self, town: Town, model: LanguageModel | None = None, weights: TrackerWeights | None = None
    ) -> None:
        self.town = town
        self.weights = weights or load_weights()
        """For acts that come from a client's own parser."""
        self.model = model or load_model()
        self.reader = Reader(town, self.model.encode)
        self._place_and_time = PlaceAndTime(town, self.reader.spotter)
        self._rules = Rules(town, self._place_and_time.landmarks)
        self._guessable = [
            number < len(USUAL_HEADS) or head.values[0] in town.ontology.values.get(head.slot, ())
            for number, head in enumerate(self.model.heads)
        ]

    def understand(self, turns: Sequence[Said]) -> list[Understanding]:
        """Turns of different dialogues. Each stage takes all of them, which keeps its code warm."""
        begun = [self._begin(said) for said in turns]
        worded = [turn for turn in begun if isinstance(turn, _Worded)]
        evidence = [self.reader.evidence(t.heard, t.said.state, t.said.system_text) for t in worded]
        chances = list(map(self._chances, evidence, self.model.scores(evidence) if worded else ()))
        finished = map(self._finish, worded, evidence, chances)
        return [next(finished) if isinstance(turn, _Worded) else turn for turn in begun]

    def _begin(self, said: Said) -> Understanding | _Worded:
        spoken = said.utterance
        if not (spoken.asr or spoken.text):
            silent = spoken.text is None and spoken.asr is None
            return (spoken.slu if silent or spoken.slu else []), self.weights
        rest, phrases = self._place_and_time.extract(spoken, said.state)
        if rest is None:
            return [ScoredActs(phrases, 1.0)], AT_FACE_VALUE
        return _Worded(said, rest, phrases, self.reader.heard(rest))

    def _finish(
        self, turn: _Worded, evidence: Evidence, chances: dict[Meaning, float]
    ) -> Understanding:
        said, state, heard, phrases = turn.said.utterance, turn.said.state, turn.heard, turn.phrases
        # Of a list, the model weighs the confidences itself. A lone entry is read as if typed.
        scale = 1.0 if evidence.spoken else min(heard[0][1], 1.0)
        self._prune(chances)
        text = None if evidence.spoken else said.text or turn.rest.text or ""
        self._rules.correct(chances, text, heard[0][0], state)
        readings = self._readings(chances, evidence, state, scale, bool(turn.said.system_text))
        if phrases:
            readings = [ScoredActs([*r.acts, *phrases], r.confidence) for r in readings]
        if said.slu:
            readings = [*_scaled(readings, 1 - PARSER_SHARE), *_scaled(said.slu, PARSER_SHARE)]
        return readings, self.model.spoken if evidence.spoken else AT_FACE_VALUE

    def _chances(self, evidence: Evidence, scores: Floats) -> dict[Meaning, float]:
        sharpness = 1.0 if evidence.spoken else TYPED_SHARPNESS
        last = None if evidence.spoken else FIRST_HEAD + len(USUAL_HEADS)
        faint = FAINT / sharpness
        heads = [
            (column, self.model.heads[column - FIRST_HEAD])
            for column, score in enumerate(scores[0, FIRST_HEAD:last].tolist(), FIRST_HEAD)
            if score > faint and self._guessable[column - FIRST_HEAD]
        ]
        chances = {}
        for choice in choices(evidence, heads):
            odds, total = {}, 1.0
            for meaning, cell in choice.items():
                score = scores.item(cell) * sharpness
                odds[meaning] = share = math.exp(score if score < MAX_SCORE else MAX_SCORE)
                total += share
            for meaning, share in odds.items():
                if share >= NEGLIGIBLE * total:
                    chances[meaning] = share / total
        return chances

    def _readings(
        self,
        chances: dict[Meaning, float],
        evidence: Evidence,
        state: DialogueState,
        scale: float,
        recorded: bool,
    ) -> list[ScoredActs]:
        wants: dict[str, Options] = {}
        others: Options = []
        for meaning, chance in chances.items():
            if recorded and meaning.act == "confirm" and state.venue is None:
                # The recording's system named its venue in words alone; this is no wish.
                meaning = Meaning("request", meaning.slot)
            acts = ground(meaning, state, evidence.prompt, self.town)
            if acts and meaning.act == acts[0].act == "inform":
                wants.setdefault(meaning.slot, []).append((chance, acts))
            elif acts and all(acts != earlier for _, earlier in others):
                others.append((chance, acts))
        return n_best(list(wants.values()), others, scale)

    def _prune(self, chances: dict[Meaning, float]) -> None:
        """Leave out what another meaning of the turn overrules, or makes needless."""
        likely = [meaning for meaning, chance in chances.items() if chance > 0.5]
        for act, slot, values in likely:
            if act in ("deny", "confirm"):
                chances.pop(Meaning("inform", slot, values), None)
        informs = any(act == "inform" for act, _, _ in likely)
        named = any(act == "inform" and slot == "name" for act, slot, _ in likely)
        types = self.town.ontology.types
        substance = any(act not in COURTESIES and slot != "type" for act, slot, _ in likely)
        for meaning, chance in list(chances.items()):
            act, slot, values = meaning
            if (act in COURTESIES and substance) or (act == "reqalts" and informs):
                chances[meaning] = round(chance)
            elif act == "inform" and slot in ("type", "category"):
                only_type = len(types) == 1 and values[0] in types
                if named or (only_type and (substance or chance < 0.9)):
                    del chances[meaning]


def _scaled(readings: Sequence[ScoredActs], share: float) -> list[ScoredActs]:
    share /= max(1.0, sum(reading.confidence for reading in readings))
    return [ScoredActs(reading.acts, reading.confidence * share) for reading in readings]
