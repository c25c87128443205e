"""Choosing and making the next move in many dialogues at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
    moves: list[Move]
    decisions: list[Decision]
    scores: Floats


def step(policy: Policy, situations: Sequence[Situation], detours: Sequence[float | None]) -> Steps:
    """Move in each dialogue. A detour, from 0 to 1, picks among the allowed actions instead."""
    summarise = SUMMARIES[policy.space.name]
    summaries = [summarise(now) for now in situations]
    features = np.array([summary.features for summary in summaries])
    features = np.minimum(features, 1).round(DECIMALS)
    allowed = allowed_actions(np.array([summary.mask for summary in summaries]), policy.space)
    scores = policy.scores(features)
    actions = greedy(scores, allowed).tolist()
    steps = Steps([], [], scores)
    for now, summary, row, action, detour in zip(
        situations, summaries, features.tolist(), actions, detours, strict=True
    ):
        mask = summary.mask
        if detour is not None:
            choices = [index for index in range(mask.bit_length()) if mask >> index & 1]
            action = choices[int(detour * len(choices))]
        move = summary.move(action)
        moves.remember(now, move)
        steps.moves.append(move)
        steps.decisions.append(Decision(row, mask, action))
    return steps
