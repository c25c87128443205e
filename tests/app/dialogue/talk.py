"""Dialogues in acts, over HTTP, written as `inform(food=thai) affirm`."""

import re

from cicerone import Act, ScoredActs, Turn


def acts(text):
    found = re.findall(r"([\w-]+)(?:\(([^=)]+)(?:=([^)]*))?\))?", text)
    return [Act(act, slot or None, value or None) for act, slot, value in found]


def n_best(*entries):
    """Each entry is acts, or acts and a confidence."""
    pairs = [(entry, 1.0) if isinstance(entry, str) else entry for entry in entries]
    return [ScoredActs(acts(text), confidence) for text, confidence in pairs]


class Talk:
    def __init__(self, client, policy=None):
        self.client, self.policy, self.id = client, policy, None

    def say(self, *entries):
        turn = Turn(dialogue_id=self.id, slu=n_best(*entries), include=("belief", "why"))
        turn.policy = None if self.id else self.policy
        reply = self.client.turn(turn)
        self.id = reply.dialogue_id
        return reply
