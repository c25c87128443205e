"""The dialogue manager. A turn is `observe`, then `act`; between them a policy may `choose`.

>>> from app.dialogue.belief.weights import load_weights
>>> from cicerone import Act, ScoredActs
>>> from policy_store.spaces import OPEN
>>> from tourist_db.venue import Venue
>>> town = Town("port", [Venue(1, {"name": "The Eel", "type": "pub", "area": "north"})])
>>> heard = [ScoredActs([Act("inform", "area", "north")], 0.9)]
>>> summary = observe(OPEN, DialogueState("port", "default"), town, heard, load_weights())
>>> act(summary, OPEN.actions.index("offer")).venue.name
'The Eel'
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np

from app.dialogue import moves
from app.dialogue.belief.weights import TrackerWeights
from app.dialogue.comparing import one_that_is
from app.dialogue.direct_requests import direct_reply
from app.dialogue.moves import Move
from app.dialogue.situation import Medium, Situation, take_in
from app.dialogue.spaces.form import FormSummary
from app.dialogue.spaces.open import OpenSummary
from app.dialogue.spaces.tourist import TouristSummary
from app.dialogue.state import DialogueState
from cicerone.acts import Act, ScoredActs
from cicerone.arrays import Floats
from cicerone.wire.turns import Decision
from policy_store.policy import Policy, allowed_actions, greedy
from policy_store.spaces import Space
from tourist_db.town import Town

DECIMALS = 4
"""Features are rounded before they are scored, so a learner sees just what the policy saw."""


class Summary(Protocol):
    """A situation as the policies of one space see it."""

    now: Situation
    mask: int
    """Bit `i` is set where action `i` is allowed."""

    def features(self) -> Sequence[float]:
        """In the order of the space's names. Whatever is over 1 counts as 1."""

    def move(self, action: int) -> Move:
        """What an allowed action stands for. Changes no state."""


SUMMARIES: dict[str, Callable[[Situation], Summary]] = {
    "open": OpenSummary,
    "tourist": TouristSummary,
    "form": FormSummary,
}


@dataclass(slots=True)
class Choices:
    """A policy's choice in each of several dialogues, a row each."""

    masks: list[int]
    features: Floats
    scores: Floats
    actions: list[int]

    def decision(self, row: int) -> Decision:
        return Decision(self.features[row].tolist(), self.masks[row], self.actions[row])


def observe(
    space: Space,
    state: DialogueState,
    town: Town,
    n_best: Sequence[ScoredActs] | None,
    weights: TrackerWeights,
    medium: Medium = "acts",
) -> Summary:
    """Update the belief in `state` with a visitor's turn, and give the features and the mask."""
    return SUMMARIES[space.name](take_in(state, town, n_best, weights, medium))


def choose(
    policy: Policy, summaries: Sequence[Summary], random_draws: Sequence[float | None]
) -> Choices:
    """Score many dialogues at once, and pick the best allowed action in each.

    Where a dialogue explores, its draw, from 0 to 1, picks among the allowed actions instead.
    """
    rows = chain.from_iterable([summary.features() for summary in summaries])
    features = np.fromiter(rows, float).reshape(len(summaries), -1)
    np.minimum(features, 1, out=features).round(DECIMALS, features)
    masks = [summary.mask for summary in summaries]
    allowed = allowed_actions(np.array(masks), policy.space)
    scores = policy.scores(features)
    actions = greedy(scores, allowed).tolist()
    for row, draw in enumerate(random_draws):
        if draw is not None:
            options = allowed[row].nonzero()[0]
            actions[row] = options.item(int(draw * len(options)))
    return Choices(masks, features, scores, actions)


def act(summary: Summary, action: int) -> Move:
    """Make the move that an allowed action stands for, and note it in the dialogue's state."""
    now, move = summary.now, summary.move(action)
    if move.kind == "answer":
        one_that_is(now, move)
    if now.earlier and move.kind != "plan":
        move.earlier = [
            direct_reply(part) or Move("ask_more", [Act("reqmore")]) for part in now.earlier
        ]
        for part, reply in zip(now.earlier, move.earlier, strict=True):
            moves.remember(part, reply)
    moves.remember(now, move)
    if move.adopted:  # the reply is worded, and its wishes are judged, by the goal that it leaves
        now.goal = {**now.goal, **move.adopted}
    return move
