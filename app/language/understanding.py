"""Words to scored acts."""

from app.dialogue.state import DialogueState
from app.dialogue.tracker import TrackerWeights
from app.language.spotting import NEGATORS, Spotter
from cicerone.acts import Act, ScoredActs
from cicerone.wire.turns import Utterance
from tourist_db.town import Town

WEIGHTS = TrackerWeights()
CUES = {
    "affirm": {"yes", "yeah"}, "negate": {"no"}, "bye": {"bye", "goodbye"}, "help": {"help"},
    "thankyou": {"thanks", "thank"}, "reqalts": {"else", "another"}, "hello": {"hello", "hi"},
}  # fmt: skip


class Listener:
    """Understands what visitors say in one revision of one town."""

    def __init__(self, town: Town) -> None:
        self.town = town
        self.spotter = Spotter(town)

    def understand(
        self, said: Utterance, state: DialogueState, system_text: str = ""
    ) -> tuple[list[ScoredActs] | None, TrackerWeights]:
        """The N-best acts, None if nothing was said, and the weights to track them with."""
        if said.slu is not None or (said.text is None and said.asr is None):
            return said.slu, WEIGHTS
        entries = [(e.text, e.confidence) for e in said.asr or ()] or [(said.text or "", 1.0)]
        return [ScoredActs(self._spot(text), score) for text, score in entries], WEIGHTS

    def _spot(self, text: str) -> list[Act]:
        words, mentions = self.spotter.spot(text)
        acts = [Act(act) for act, cues in CUES.items() if not cues.isdisjoint(words)]
        stated = {mention.slot for mention in mentions if mention.values}
        for mention in mentions:
            act = "inform" if NEGATORS.isdisjoint(words[: mention.start][-1:]) else "deny"
            acts += [Act(act, mention.slot, value) for value in mention.values]
            if mention.slot not in stated:
                acts.append(Act("request", mention.slot))
        if not mentions and not {"mind", "care", "any"}.isdisjoint(words):
            acts.append(Act("inform", "this", "dontcare"))
        return acts
