"""GP-SARSA (Engel, Mannor and Meir 2005), the usual baseline for dialogue (Gasic and Young 2014).

Q has a Gaussian process prior whose kernel is linear or Gaussian in the state, and zero between
actions. A reward is Q(s, a) - gamma Q(s', a') plus noise of covariance sigma^2 H H^T, which is
the same as taking each discounted return for Q(s, a) plus white noise. So the posterior is found
for a whole round at once, on Engel's sparse dictionary, and not step by step.
The policy is greedy in the posterior mean, and explores epsilon-greedily.
"""

from typing import ClassVar

import numpy as np
from pydantic import Field

from cicerone.arrays import Floats
from cicerone.wire.simulation import Chance
from policy_store.kinds import Arrays, gaussians
from policy_store.spaces import Space
from simulator.jobs.experience import Experience
from simulator.learners.base import Learner, SpaceSettings
from simulator.learners.bases import Basis, sparse_dictionary

JITTER = 1e-6
"""Keeps the kernel matrix of near neighbours positive definite."""


class GPSarsa(Learner):
    kind: ClassVar[str] = "kernel"
    by_space: ClassVar[SpaceSettings] = {
        "open": {"sigma": 3.0, "nu": 0.15},
        "tourist": {"sigma": 3.0, "nu": 0.1},
        "form": {"gamma": 0.95, "signal": 100, "noise": 50},
    }

    gamma: Chance = 0.99
    exploration: Chance = 0.05
    growth: float = Field(default=0.0, ge=0, le=100)
    memory: int = Field(default=12_000, ge=0, le=2_000_000)
    """It is on-policy, so the returns of abandoned policies have to fade."""
    sigma: float = Field(default=0.5, ge=0.01, le=100)
    """The width of the Gaussian kernel."""
    nu: float = Field(default=0.1, ge=0.001, le=1)
    """The sparsification threshold: the higher, the smaller the dictionary."""
    signal: float = Field(default=5.0, ge=0.01, le=1e6)
    """The prior's standard deviation of Q."""
    noise: float = Field(default=5.0, ge=0.01, le=1e6)
    """The standard deviation of a return around Q."""

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: np.random.Generator
    ) -> Arrays:
        basis = sparse_dictionary(space, samples.features, samples.actions, self.sigma, self.nu)
        returns = samples.returns(self.gamma)
        prior_mean = float(returns.mean())
        theta = []
        for action in range(len(space.actions)):
            taken = samples.actions == action
            weights = self._posterior(
                basis, action, samples.features[taken], returns[taken] - prior_mean
            )
            theta.append(np.append(weights, prior_mean))
        return basis.arrays(theta)

    def _posterior(self, basis: Basis, action: int, states: Floats, returns: Floats) -> Floats:
        """The mean of one action's weights: (K_mn K_nm + (noise / signal)^2 K_mm)^-1 K_mn y."""
        centres = basis.centres[action]
        to_centres = gaussians(states, centres, basis.scale)
        among_centres = gaussians(centres, centres, basis.scale) + JITTER * np.eye(len(centres))
        precision = to_centres.T @ to_centres + (self.noise / self.signal) ** 2 * among_centres
        return np.linalg.solve(precision, to_centres.T @ returns)
