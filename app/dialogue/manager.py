"""Choosing and making the next move in many dialogues at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np

from app.dialogue import moves
from app.dialogue.form_space import FormSummary
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.tourist_space import TouristSummary
from cicerone.wire.turns import Decision
from policy_store.kinds import Floats
from policy_store.policy import Policy, allowed_actions, greedy

DECIMALS = 4
"""Features are rounded before they are scored, so a learner sees just what the policy saw."""


class Summary(Protocol):
    features: list[float]
    mask: int

    def move(self, action: int) -> Move: ...


SUMMARIES: dict[str, Callable[[Situation], Summary]] = {
    "tourist": TouristSummary,
    "form": FormSummary,
}


@dataclass(slots=True)
class Steps:
    summaries: list[Summary]
    features: Floats
    scores: Floats
    actions: list[int]
    moves: list[Move]

    def decision(self, row: int) -> Decision:
        return Decision(self.features[row].tolist(), self.summaries[row].mask, self.actions[row])


def step(policy: Policy, situations: Sequence[Situation], detours: Sequence[float | None]) -> Steps:
    """Move in each dialogue. A detour, from 0 to 1, picks among the allowed actions instead."""
    summarise = SUMMARIES[policy.space.name]
    summaries = [summarise(now) for now in situations]
    rows = chain.from_iterable([summary.features for summary in summaries])
    features = np.fromiter(rows, float).reshape(len(summaries), -1)
    np.minimum(features, 1, out=features).round(DECIMALS, features)
    allowed = allowed_actions(np.array([summary.mask for summary in summaries]), policy.space)
    scores = policy.scores(features)
    steps = Steps(summaries, features, scores, greedy(scores, allowed).tolist(), [])
    for row, summary in enumerate(summaries):
        if (detour := detours[row]) is not None:
            choices = allowed[row].nonzero()[0]
            steps.actions[row] = choices.item(int(detour * len(choices)))
        move = summary.move(steps.actions[row])
        moves.remember(situations[row], move)
        steps.moves.append(move)
    return steps
