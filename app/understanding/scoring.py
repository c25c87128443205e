"""The n-gram model at work: from every entry of an N-best list to the chance of each meaning."""

import math
from collections.abc import Sequence
from operator import itemgetter

from app.dialogue.state import DialogueState
from app.understanding.choices import FIRST_HEAD, USUAL_HEADS, Meaning, choices
from app.understanding.evidence import Entry, Evidence
from app.understanding.language import Encode, Reader
from app.understanding.mentions import Sentence
from app.understanding.model import LanguageModel
from app.understanding.readings import NEGLIGIBLE
from cicerone.caching import remembering
from cicerone.wire.turns import MAX_TEXT, Utterance
from tourist_db.meaning.encoder import Vectors

Chances = dict[Meaning, float]

MAX_ENTRIES = 10
REMEMBERED_SENTENCES = 2_048
REMEMBERED_LENGTH = 120
LEAST_SCORE = -4.5
"""A head that scores less has a negligible probability, and is left out to save time."""
MAX_SCORE = 200.0
TYPED_SHARPNESS = 3.0
"""Typed words are not in doubt, so asking about them seldom helps: lean to the likelier reading."""
COURTESIES = frozenset({"hello", "thankyou", "ack"})


class Featuriser:
    """Turns what was said into the model's input, for one town."""

    def __init__(self, reader: Reader, encode: Encode) -> None:
        self._reader, self._encode = reader, encode
        self._recall = remembering(REMEMBERED_SENTENCES, Featuriser._read, self)

    def _read(self, text: str) -> Sentence:
        return self._reader.sentence(text, self._encode)

    def sentence(self, text: str) -> Sentence:
        return self._recall(text) if len(text) <= REMEMBERED_LENGTH else self._read(text)

    def entries(self, said: Utterance) -> list[Entry]:
        """The wordings of a turn, the likeliest first. Typed text is a list of one."""
        listed = [(entry.text, entry.confidence) for entry in said.asr or () if entry.confidence]
        listed.sort(key=itemgetter(1), reverse=True)
        entries, letters = [], 0
        for text, confidence in listed[:MAX_ENTRIES] or [(said.text or "", 1.0)]:
            letters += len(text)
            if letters <= 2 * MAX_TEXT:
                entries.append(Entry(text, self.sentence(text), confidence))
        return entries

    def evidence(self, said: Utterance, state: DialogueState, system_text: str) -> Evidence:
        entries = self.entries(said)
        return Evidence(entries, state, system_text, self._reader, self.sentence, self._encode)


class Scorer:
    """One model, in one town."""

    def __init__(self, reader: Reader, model: LanguageModel) -> None:
        self.model, self._types = model, reader.town.ontology.types
        self.featuriser = Featuriser(reader, model.encode)
        values = reader.town.ontology.values
        self._guessable = [
            number < len(USUAL_HEADS) or head.values[0] in values.get(head.slot, ())
            for number, head in enumerate(model.heads)
        ]

    def chances(self, turns: Sequence[Evidence]) -> list[Chances]:
        """The probability of each meaning that is not negligible, for several turns at once."""
        scores = self.model.scores(turns) if turns else []
        return [self._pruned(self._chances(*each)) for each in zip(turns, scores, strict=True)]

    def _chances(self, evidence: Evidence, scores: Vectors) -> Chances:
        sharpness = 1.0 if evidence.spoken else TYPED_SHARPNESS
        last = None if evidence.spoken else FIRST_HEAD + len(USUAL_HEADS)
        least = LEAST_SCORE / sharpness
        heads = [
            (column, self.model.heads[column - FIRST_HEAD])
            for column, score in enumerate(scores[0, FIRST_HEAD:last].tolist(), FIRST_HEAD)
            if score > least and self._guessable[column - FIRST_HEAD]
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

    def _pruned(self, chances: Chances) -> Chances:
        """Leave out what another meaning of the turn overrules, or makes needless."""
        likely = [meaning for meaning, chance in chances.items() if chance > 0.5]
        for act, slot, values in likely:
            if act in ("deny", "confirm"):
                chances.pop(Meaning("inform", slot, values), None)
        informs = any(act == "inform" for act, _, _ in likely)
        named = any(act == "inform" and slot == "name" for act, slot, _ in likely)
        substance = any(act not in COURTESIES and slot != "type" for act, slot, _ in likely)
        for meaning, chance in list(chances.items()):
            act, slot, values = meaning
            if (act in COURTESIES and substance) or (act == "reqalts" and informs):
                chances[meaning] = round(chance)
            elif act == "inform" and slot in ("type", "category"):
                only_type = len(self._types) == 1 and values[0] in self._types
                if named or (only_type and (substance or chance < 0.9)):
                    del chances[meaning]
        return chances
