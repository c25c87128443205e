"""Fitting the tracker's weights to labelled dialogues, by running the tracker itself."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

from app.dialogue.belief.weights import TrackerWeights
from app.dialogue.situation import take_in
from app.dialogue.state import DialogueState
from app.turns.replay import note_system_turn
from cicerone.acts import ScoredActs
from cicerone.corpus import labelled_slots, true_goal
from cicerone.wire.dialogues import CorpusDialogue
from tourist_db import wants
from tourist_db.town import Town

OUT_OF_REACH = 0.12
"""Added to the true goal's probability, so that a goal which was never heard has a finite cost."""
PRIOR_TURNS = 4.0
"""How strongly a weight is held at its starting value, which decides the ones with little data."""
FIRST_STEP = 0.35
FLOORS = {"no_match": 0.3, "unlisted": 0.8}
"""Left free, these fall until a goal that nothing matches loses however clearly it was heard."""

NBests = Sequence[Sequence[Sequence[ScoredActs]]]
"""For each dialogue and turn, what the tracker is given."""


@dataclass(frozen=True)
class Fit:
    loss: float
    """Summed over turns: the labelled goal's negative log probability, and the squared error of
    the top goal's probability, which keeps that honest where the truth was never heard."""
    accuracy: float


def assess(
    town: Town, corpus: Sequence[CorpusDialogue], heard: NBests, weights: TrackerWeights
) -> Fit:
    slots = labelled_slots(corpus)
    loss, right, turns = 0.0, 0, 0
    for dialogue, n_bests in zip(corpus, heard, strict=True):
        state = DialogueState(town.name, "")
        for turn, n_best in zip(dialogue.turns, n_bests, strict=True):
            note_system_turn(state, town, turn.system)
            now = take_in(state, town, n_best, weights)
            if turn.label is None:
                continue
            truth = dict(zip(slots, true_goal(turn.label, slots), strict=True))
            reachable = all(slot in state.errand.slots for slot, value in truth.items() if value)
            checks = [
                (column, truth[slot])
                for column, slot in enumerate(state.errand.slots)
                if slot in truth
            ]
            chances = [
                scored.probability
                * (
                    reachable
                    and all(_shown(scored.wants[column]) == value for column, value in checks)
                )
                for scored in now.hypotheses
            ]
            loss -= math.log(sum(chances) + OUT_OF_REACH)
            loss += (now.hypotheses[0].probability - (chances[0] > 0)) ** 2
            right, turns = right + (chances[0] > 0), turns + 1
    return Fit(loss, right / max(turns, 1))


def _shown(want: wants.Want) -> wants.Want:
    """Labels, like a reply's `goal`, leave out what is only ruled out."""
    return wants.UNSTATED if wants.is_exclusion(want) else want


def fit_weights(
    town: Town,
    corpus: Sequence[CorpusDialogue],
    heard: NBests,
    start: TrackerWeights,
    sweeps: int = 3,
    report: Callable[[Fit], None] = lambda fit: None,
) -> TrackerWeights:
    """Coordinate descent on the logarithm of each weight, by a parabola through three points."""
    names = [field.name for field in fields(TrackerWeights)]

    def cost(weights: TrackerWeights) -> float:
        drift = sum(math.log(getattr(weights, n) / getattr(start, n)) ** 2 for n in names)
        return assess(town, corpus, heard, weights).loss + PRIOR_TURNS * drift

    def moved(weights: TrackerWeights, name: str, step: float) -> TrackerWeights:
        value = max(getattr(weights, name) * math.exp(step), FLOORS.get(name, 0))
        return replace(weights, **{name: float(f"{value:.3g}")})

    best, lowest = start, cost(start)
    for sweep in range(sweeps):
        step = FIRST_STEP / (1 + sweep)
        for name in names:
            tried = {offset: cost(moved(best, name, offset)) for offset in (-step, step)}
            curvature = tried[-step] - 2 * lowest + tried[step]
            if curvature > 0:
                vertex = step * (tried[-step] - tried[step]) / (2 * curvature)
                vertex = min(max(vertex, -3 * step), 3 * step)
                tried[vertex] = cost(moved(best, name, vertex))
            offset = min(tried, key=tried.__getitem__)
            if tried[offset] < lowest:
                best, lowest = moved(best, name, offset), tried[offset]
        report(assess(town, corpus, heard, best))
    return best
