"""Fitted Q iteration with a small network: the default learner.

Each round adds fresh dialogues, then alternates between computing lambda-returns under the current
network and regressing on them. The network is trained as a state value plus an advantage for each
action. Advantages decay towards zero, so an action wins only on evidence.
"""

from typing import ClassVar

import numpy as np
from pydantic import Field

from cicerone.arrays import Floats, Indices
from cicerone.wire.simulation import Chance
from policy_store.kinds import Arrays, network_layers
from policy_store.policy import allowed_actions
from policy_store.spaces import Space
from simulator.jobs.experience import Experience
from simulator.learners.base import Learner, SpaceSettings

Weights = dict[str, Floats]


class NeuralFQ(Learner):
    kind: ClassVar[str] = "network"
    by_space: ClassVar[SpaceSettings] = {
        "open": {"gap": 0.5},
        "form": {"gamma": 0.95, "value_scale": 100},
    }

    gamma: Chance = 1.0
    growth: float = Field(default=0.4, ge=0, le=100)
    memory: int = Field(default=600_000, ge=0, le=2_000_000)
    width: int = Field(default=64, ge=1, le=512)
    """Units in each of the two hidden layers."""
    trace: Chance = 0.3
    """Lambda: how far a target follows the sampled dialogue, while that stayed greedy."""
    gap: float = Field(default=0.0, ge=0, le=0.95)
    """Advantage learning (Baird 1999): a target falls by this share of how far its action trails
    the best. The best action stays the best, by a margin that errors of fit seldom bridge."""
    sweeps: int = Field(default=6, ge=1, le=100)
    """How many times in a round the targets are computed anew."""
    epochs: float = Field(default=1.0, gt=0, le=100)
    """Passes over the samples in each sweep."""
    batch: int = Field(default=256, ge=1, le=8192)
    learning_rate: float = Field(default=3e-3, gt=0, le=0.1)
    """Adam's step at the start of a round. It falls to zero by the end."""
    shrinkage: float = Field(default=3.0, ge=0, le=1e6)
    """The weight of the prior that pulls the network to zero, in samples."""
    value_scale: float = Field(default=10.0, ge=0.01, le=1e6)
    """Values are learned in this unit."""

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: np.random.Generator
    ) -> Arrays:
        start = self._initial(space, rng) if previous is None else self._rescaled(previous, -1)
        optimiser = _Adam(start)
        weights = optimiser.weights
        states = samples.features.astype(np.float32)
        allowed = allowed_actions(samples.masks, space)
        steps = max(int(self.epochs * len(samples) / self.batch), 40)
        for sweep in range(self.sweeps):
            q = np.where(allowed, network_layers(weights, states)[2], -np.inf)
            trust = 1 - self.trace * (q.argmax(axis=1) == samples.actions)
            targets = samples.returns(self.gamma, trust, q.max(axis=1) * self.value_scale)
            trails = q.max(axis=1) - q[np.arange(len(q)), samples.actions]
            targets = (targets / self.value_scale - self.gap * trails).astype(np.float32)
            for step in range(steps):
                rows = rng.integers(len(samples), size=self.batch)
                slopes = gradients(weights, states[rows], samples.actions[rows], targets[rows])
                remaining = 1 - (sweep * steps + step) / (self.sweeps * steps)
                optimiser.step(
                    slopes, self.learning_rate * remaining, self.shrinkage / len(samples)
                )
        return self._rescaled(weights, 1)

    def _initial(self, space: Space, rng: np.random.Generator) -> Weights:
        features, width, actions = len(space.features), self.width, len(space.actions)
        first = rng.normal(0, np.sqrt(2 / features), (features, width))
        return {
            "w1": first,
            "b1": -0.3 * first.sum(axis=0),  # features lie between 0 and 1, not around 0
            "w2": rng.normal(0, np.sqrt(2 / width), (width, width)),
            "b2": np.zeros(width),
            "w3": np.zeros((width, actions)),
            "b3": np.zeros(actions),
        }

    def _rescaled(self, arrays: Arrays, power: int) -> Weights:
        """A stored network gives values in the unit of the reward."""
        factors = dict.fromkeys(("w3", "b3"), self.value_scale**power)
        return {name: array.astype(float) * factors.get(name, 1) for name, array in arrays.items()}


def gradients(weights: Weights, states: Floats, actions: Indices, targets: Floats) -> Weights:
    """Of half the mean squared error of Q(s, a)."""
    first, second, q = network_layers(weights, states)
    rows = np.arange(len(states))
    at_output = np.zeros_like(q)
    at_output[rows, actions] = (q[rows, actions] - targets) / len(states)
    at_second = (at_output @ weights["w3"].T) * (second > 0)
    at_first = (at_second @ weights["w2"].T) * (first > 0)
    return {
        "w1": states.T @ at_first,
        "b1": at_first.sum(axis=0),
        "w2": first.T @ at_second,
        "b2": at_second.sum(axis=0),
        "w3": second.T @ at_output,
        "b3": at_output.sum(axis=0),
    }


class _Adam:
    """Adam over one flat vector. The output layer is a shared value plus per-action advantages."""

    def __init__(self, weights: Weights) -> None:
        parts = dict(weights)
        for name in ("w3", "b3"):
            parts[f"shared_{name}"] = weights[name].mean(axis=-1, keepdims=True)
            parts[name] = weights[name] - parts[f"shared_{name}"]
        self._flat = np.concatenate([part.ravel() for part in parts.values()]).astype(np.float32)
        pieces = np.split(self._flat, np.cumsum([part.size for part in parts.values()])[:-1])
        self._parts = {
            n: piece.reshape(parts[n].shape) for n, piece in zip(parts, pieces, strict=True)
        }
        decays = {"w1": 0.1, "w2": 0.1, "w3": 1.0, "b3": 1.0}
        self._decay = np.concatenate(
            [np.full(part.size, decays.get(name, 0.0), np.float32) for name, part in parts.items()]
        )
        self._mean, self._square = np.zeros_like(self._flat), np.zeros_like(self._flat)
        self._steps = 0
        self.weights = {name: self._parts[name] for name in weights}
        self._join_output()

    def step(self, gradients: Weights, rate: float, decay: float) -> None:
        for name in ("w3", "b3"):
            gradients[f"shared_{name}"] = gradients[name].sum(axis=-1)
        gradient = np.concatenate([gradients[name].ravel() for name in self._parts])
        # The offset keeps dead weights out of the subnormal range, where arithmetic crawls.
        gradient += decay * self._decay * self._flat + 1e-12
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient * gradient - self._square)
        unbiased = rate * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._flat -= unbiased * self._mean / (np.sqrt(self._square) + 1e-8)
        self._join_output()

    def _join_output(self) -> None:
        for name in ("w3", "b3"):
            self.weights[name] = self._parts[name] + self._parts[f"shared_{name}"]
