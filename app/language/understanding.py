"""Words to scored acts."""

from app.dialogue.state import DialogueState
from app.dialogue.tracker import TrackerWeights
from cicerone.acts import Act, ScoredActs, canonical
from cicerone.wire.turns import Utterance
from tourist_db.town import Town

WEIGHTS = TrackerWeights()


class Listener:
    """Understands what visitors say in one revision of one town."""

    def __init__(self, town: Town) -> None:
        self.town = town

    def understand(
        self, said: Utterance, state: DialogueState, system_text: str = ""
    ) -> tuple[list[ScoredActs] | None, TrackerWeights]:
        """The N-best acts, None if nothing was said, and the weights to track them with."""
        if said.slu is not None or (said.text is None and said.asr is None):
            return said.slu, WEIGHTS
        entries = [(e.text, e.confidence) for e in said.asr or ()] or [(said.text or "", 1.0)]
        return [ScoredActs(self._spot(text), score) for text, score in entries], WEIGHTS

    def _spot(self, text: str) -> list[Act]:
        words = f" {canonical(text).strip('?.!')} "
        ontology = self.town.ontology
        return [
            Act("inform", slot, value)
            for slot, values in ontology.values.items()
            for value in values
            if f" {value} " in words
        ] + [Act("request", slot) for slot in ontology.requestable if f" {slot} " in words]
