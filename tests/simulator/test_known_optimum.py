"""A corridor of three cells. Cashing in ends the episode; walking on costs 1 and may slip."""

import numpy as np
import pytest

from cicerone.registry import LEARNERS
from cicerone.wire.policies import Provenance
from cicerone.wire.turns import Decision
from policy_store.policy import Policy
from policy_store.spaces import Space
from simulator.jobs.experience import Episode, Experience

SPACE = Space("corridor", ("position",), ("cash_in", "walk"))
PRIZES, MOVES, GAMMA = np.array([2.0, 0.0, 10.0]), 0.8, 0.95
CELLS = np.array([[0.0], [0.5], [1.0]])


def optimal_q():
    values = np.zeros(3)
    for _ in range(500):
        walk = -1 + GAMMA * (MOVES * values[[1, 2, 2]] + (1 - MOVES) * values)
        values = np.maximum(PRIZES, walk)
    return np.column_stack([PRIZES, walk])


def play(rng, best, exploration):
    episode, cell = Episode(), rng.integers(3)
    while True:
        action = rng.integers(2) if rng.random() < exploration else best[cell]
        episode.decisions.append(Decision(list(CELLS[cell]), 0b11, action))
        episode.rewards.append(-1 if action else PRIZES[cell])
        if not action:
            return episode
        cell = min(cell + (rng.random() < MOVES), 2)


@pytest.mark.parametrize("algorithm", LEARNERS.own)
def test_every_learner_finds_the_optimum(algorithm):
    learner, rng = LEARNERS.load(algorithm)(gamma=GAMMA), np.random.default_rng(0)
    arrays, best, rounds = None, None, []
    for exploration in (1, 0.2, 0.2, 0.2, 0.1, 0.1):
        rounds.append(Experience.of([play(rng, best, exploration) for _ in range(800)]))
        samples = Experience.joined(rounds if learner.memory else rounds[-1:])
        arrays = learner.fit(SPACE, samples, arrays, rng)
        q = Policy(learner.kind, SPACE, arrays, Provenance(algorithm=algorithm)).scores(CELLS)
        best = q.argmax(axis=1)
    assert list(best) == list(optimal_q().argmax(axis=1)) == [1, 1, 0]
    # On-policy learners learn the values of the exploring policy, which are a little lower.
    assert q == pytest.approx(optimal_q(), abs=1.5 if algorithm in ("grid-mc", "gp-sarsa") else 0.3)


def test_returns_stop_at_the_end_of_each_dialogue():
    episodes = [Episode(rewards=rewards) for rewards in ([1, 2, 4], [8], [16, 32])]
    for episode in episodes:
        episode.decisions = [Decision([0.0], 1, 0)] * len(episode.rewards)
    samples = Experience.of(episodes)
    assert list(samples.returns(0.5)) == [3, 4, 4, 8, 32, 32]
    assert list(samples.returns(0.5, 1.0, np.full(6, 100.0))) == [51, 52, 4, 8, 66, 32]
    assert [len(samples.first(count)) for count in (1, 3, 4, 5, 6)] == [3, 3, 4, 4, 6]
