"""Words to scored acts."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from app.dialogue.belief.observation import LIKELY
from app.dialogue.belief.weights import TrackerWeights, load_weights
from app.dialogue.state import DialogueState
from app.understanding import combining
from app.understanding.choices import Meaning
from app.understanding.evidence import Evidence
from app.understanding.grounding import ground
from app.understanding.language import Reader
from app.understanding.model import AT_FACE_VALUE, LanguageModel, load_model
from app.understanding.readings import Options, n_best
from app.understanding.scoring import Chances, Scorer
from cicerone.acts import Act, ScoredActs
from cicerone.wire.turns import Utterance
from tourist_db.town import Town

CLIENT_SHARE = 0.25
"""The say that a client's own parser has when its acts come with the words."""


class Said(Struct, gc=False):
    """A visitor's turn, and the dialogue that it belongs to."""

    utterance: Utterance
    state: DialogueState
    system_text: str = ""
    """The words that it answers. Only a recording of another system needs them."""


class Parse(Struct, gc=False):
    """What a turn was understood as."""

    n_best: list[ScoredActs] | None
    """None if nothing was said."""
    weights: TrackerWeights
    """Those with which to track it."""


class Parser(Protocol):
    """Understands what visitors say in one revision of one town."""

    town: Town

    def parse(self, turns: Sequence[Said]) -> list[Parse]:
        """Parse turns of different dialogues, in order. It changes no state."""


class WordParser:
    """Parses typed words and N-best lists with the tagger and the n-gram model. Acts pass as is."""

    def __init__(
        self,
        reader: Reader,
        model: LanguageModel | None = None,
        weights: TrackerWeights | None = None,
    ) -> None:
        self.town, self.reader = reader.town, reader
        self._client_weights = weights or load_weights()
        self._scorer = Scorer(reader, model or load_model())
        is_own = self._scorer.model is not load_model()
        self._shipped = Scorer(reader, load_model()) if is_own else None

    def parse(self, turns: Sequence[Said]) -> list[Parse]:
        worded = [said for said in turns if said.utterance.asr or said.utterance.text]
        evidence = [_evidence(self._scorer, said) for said in worded]
        parses = map(self._of_words, worded, evidence, self._scorer.chances(evidence))
        return [
            next(parses) if said.utterance.asr or said.utterance.text else self._of_acts(said)
            for said in turns
        ]

    def _of_acts(self, said: Said) -> Parse:
        spoken = said.utterance
        silent = spoken.text is None and spoken.asr is None
        return Parse(spoken.slu if silent or spoken.slu else [], self._client_weights)

    def _of_words(self, said: Said, evidence: Evidence, chances: Chances) -> Parse:
        top = evidence.entries[0]
        acts: list[Act] = []
        is_plain = self.reader.is_plain(top.sentence, said.state)
        if not (is_plain and (evidence.spoken or combining.explains(chances, top.sentence))):
            acts, chances = self._with_tags(said, evidence, chances)
        # Of a list, the model weighs the confidences itself. A lone entry is read as if typed.
        scale = 1.0 if evidence.spoken else min(top.confidence, 1.0)
        readings = [
            ScoredActs([*reading.acts, *acts], reading.confidence)
            for reading in self._readings(chances, evidence, said, scale)
        ]
        if slu := said.utterance.slu:
            readings = [*_scaled(readings, 1 - CLIENT_SHARE), *_scaled(slu, CLIENT_SHARE)]
        return Parse(readings, self._scorer.model.spoken if evidence.spoken else AT_FACE_VALUE)

    def _with_tags(
        self, said: Said, evidence: Evidence, chances: Chances
    ) -> tuple[list[Act], Chances]:
        """The acts that the tags settle, and what is left of the n-gram model's chances."""
        top, state = evidence.entries[0], said.state
        # A recording in words alone does not say whether its system has named a venue.
        has_venue = state.venue is not None or bool(said.system_text and not state.last_acts)
        tags = self.reader.interpret(top.text, top.sentence, state, has_venue)
        if evidence.spoken:
            beyond = combining.goes_beyond_slots(tags, evidence.entries)
            return combining.of_speech(tags, chances, evidence) if beyond else ([], chances)
        taught = self._taught(said, chances)
        acts, added = combining.of_typed(tags, chances, evidence)
        if taught:  # what the operator has labelled outweighs the tagger's guess at those words
            seeks = any(m.act == "inform" and c > LIKELY for m, c in chances.items())
            acts = [act for act in acts if act.act == "inform" and seeks]
        return acts, added | taught

    def _taught(self, said: Said, chances: Chances) -> Chances:
        if self._shipped is None:
            return {}
        [shipped] = self._shipped.chances([_evidence(self._shipped, said)])
        return dict.fromkeys(combining.taught(chances, shipped), 1.0)

    def _readings(
        self, chances: Chances, evidence: Evidence, said: Said, scale: float
    ) -> list[ScoredActs]:
        wants: dict[str, Options] = {}
        others: Options = []
        for meaning, chance in chances.items():
            if said.system_text and meaning.act == "confirm" and said.state.venue is None:
                # The recording's system named its venue in words alone; this is no wish.
                meaning = Meaning("request", meaning.slot)
            acts = ground(meaning, said.state, evidence.prompt, self.town)
            if acts and meaning.act == acts[0].act == "inform":
                wants.setdefault(meaning.slot, []).append((chance, acts))
            elif acts and all(acts != earlier for _, earlier in others):
                others.append((chance, acts))
        return n_best(list(wants.values()), others, scale)


def _evidence(scorer: Scorer, said: Said) -> Evidence:
    return scorer.featuriser.evidence(said.utterance, said.state, said.system_text)


def _scaled(readings: Sequence[ScoredActs], share: float) -> list[ScoredActs]:
    share /= max(1.0, sum(reading.confidence for reading in readings))
    return [ScoredActs(reading.acts, reading.confidence * share) for reading in readings]
