"""LSFQ and LSPI, on a grid of Gaussians or a sparse dictionary (Chandramohan et al. 2010)."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from cicerone.arrays import Floats, Indices
from cicerone.errors import Invalid
from policy_store.kinds import Arrays
from policy_store.policy import allowed_actions
from policy_store.spaces import Space
from simulator.jobs.experience import Experience
from simulator.learners.base import Learner, SpaceSettings
from simulator.learners.bases import Basis, rbf_grid, sparse_dictionary

MAX_GRID_FEATURES = 5
PAPER_CORPUS = {"corpus_policy": "fill-and-close", "exploration": 0.9}
TOURIST_GRID = {"grid": ("doubted_value", "venue_fits", "confidence")}
TOURIST_DICTIONARY = {"sigma": 2.0, "nu": 0.3, "ridge": 0.3}
Theta = list[Floats]
"""The weights, one block per action."""


def _by_space(as_guide: dict[str, Any]) -> SpaceSettings:
    return {"open": as_guide, "tourist": as_guide, "form": PAPER_CORPUS}


class Design:
    """A basis evaluated on samples, wherever an action was taken or could have been."""

    def __init__(self, space: Space, samples: Experience, basis: Basis) -> None:
        self.samples, self.basis = samples, basis
        self.actions = range(len(space.actions))
        # Many samples share their state, and Q is needed only once for each.
        both = np.column_stack([samples.features, samples.masks])
        _, first, state_of = np.unique(
            both.view(f"V{both[0].nbytes}").ravel(), return_index=True, return_inverse=True
        )
        self.state_of: Indices = state_of
        self.next_of: Indices = np.roll(state_of, -1)
        allowed = allowed_actions(samples.masks[first], space)
        self.states = len(first)
        self.open = [np.flatnonzero(allowed[:, action]) for action in self.actions]
        self.blocks = [basis.block(samples.features[first[self.open[a]]], a) for a in self.actions]
        self.taken = [np.flatnonzero(samples.actions == action) for action in self.actions]
        self.phi = [self.rows(state_of[self.taken[action]], action) for action in self.actions]

    def rows(self, states: Indices, action: int) -> Floats:
        rows: Floats = self.blocks[action][np.searchsorted(self.open[action], states)]
        return rows

    def q(self, theta: Theta) -> Floats:
        """Actions by states; minus infinity where an action is not allowed."""
        values = np.full((len(self.actions), self.states), -np.inf)
        for action in self.actions:
            values[action, self.open[action]] = self.blocks[action] @ theta[action]
        return values

    def zeros(self) -> Theta:
        return [np.zeros(block.shape[1]) for block in self.blocks]


class LeastSquares(Learner):
    kind: ClassVar[str] = "kernel"

    sigma: float = Field(default=0.25, ge=0.01, le=100)
    """The width of the Gaussians."""
    ridge: float = Field(default=1.0, ge=1e-12, le=1e6)
    """Added to the diagonal, so that a basis function which no sample reaches gets no weight."""
    xi: float = Field(default=1e-2, ge=0)
    """Stop when the weights change by less than this, in the L1 norm."""
    iterations: int = Field(default=500, ge=1, le=10_000)
    """Or after this many iterations."""

    def fitted_q(self, design: Design) -> Theta:
        """Equation 7, repeated. P depends on the inputs alone, so it is solved only once."""
        samples = design.samples
        projections = [
            np.linalg.inv(phi.T @ phi + self.ridge * np.eye(phi.shape[1])) @ phi.T
            for phi in design.phi
        ]
        # Projection can expand, but no true value lies outside the returns that rewards allow.
        ending, step = samples.rewards[samples.last], samples.rewards[~samples.last]
        horizon = min(1 / max(1 - self.gamma, 1e-9), 100)
        lowest = ending.min(initial=0) + horizon * step.min(initial=0)
        highest = ending.max(initial=0) + horizon * step.max(initial=0)
        discounts = self.gamma * ~samples.last
        theta = design.zeros()
        for _ in range(self.iterations):
            best = design.q(theta).max(axis=0).clip(lowest, highest)
            targets = samples.rewards + discounts * best[design.next_of]
            before, theta = (
                theta,
                [projections[a] @ targets[design.taken[a]] for a in design.actions],
            )
            if _distance(before, theta) < self.xi:
                break
        return theta

    def lstd(self, design: Design, next_actions: Indices) -> Theta:
        """Equation 6: the weights of Q for the policy that takes `next_actions` in each s'."""
        samples = design.samples
        edges = np.cumsum([0, *(phi.shape[1] for phi in design.phi)])
        span = [slice(edges[action], edges[action + 1]) for action in design.actions]
        matrix, vector = self.ridge * np.eye(edges[-1]), np.zeros(edges[-1])
        for action, (phi, rows) in enumerate(zip(design.phi, design.taken, strict=True)):
            matrix[span[action], span[action]] += phi.T @ phi
            vector[span[action]] = phi.T @ samples.rewards[rows]
            following = np.where(samples.last[rows], -1, next_actions[rows])
            for onward in np.unique(following[following >= 0]).tolist():
                pairs = following == onward
                next_phi = design.rows(design.next_of[rows[pairs]], onward)
                matrix[span[action], span[onward]] -= self.gamma * phi[pairs].T @ next_phi
        theta = np.linalg.solve(matrix, vector)
        return [theta[block] for block in span]


class OnGrid(LeastSquares):
    grid: tuple[str, ...] = ()
    """The features that the grid spans; all of them if empty."""

    def design(self, space: Space, samples: Experience) -> Design:
        over = self.grid or space.features
        if len(over) > MAX_GRID_FEATURES or not set(over) <= set(space.features):
            raise Invalid(f"grid takes up to {MAX_GRID_FEATURES} of: {', '.join(space.features)}.")
        return Design(space, samples, rbf_grid(space, over, self.sigma))


class Sparse(LeastSquares):
    nu: float = Field(default=0.7, ge=0.001, le=1)
    """The sparsification factor: the higher, the smaller the dictionary."""


class LSFQ(OnGrid):
    by_space: ClassVar[SpaceSettings] = _by_space(TOURIST_GRID)

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: object
    ) -> Arrays:
        design = self.design(space, samples)
        return design.basis.arrays(self.fitted_q(design))


class LSPI(OnGrid):
    by_space: ClassVar[SpaceSettings] = _by_space(TOURIST_GRID | {"iterations": 10})

    iterations: int = Field(default=30, ge=1, le=10_000)

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: object
    ) -> Arrays:
        design = self.design(space, samples)
        theta, next_actions = design.zeros(), _as_sampled(samples)
        for _ in range(self.iterations):
            before, theta = theta, self.lstd(design, next_actions)
            if _distance(before, theta) < self.xi:
                break
            next_actions = _improve(design, theta)
        return design.basis.arrays(theta)


class SparseLSFQ(Sparse):
    """Algorithm 1."""

    by_space: ClassVar[SpaceSettings] = _by_space(TOURIST_DICTIONARY)

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: object
    ) -> Arrays:
        basis = sparse_dictionary(space, samples.features, samples.actions, self.sigma, self.nu)
        return basis.arrays(self.fitted_q(Design(space, samples, basis)))


class SparseLSPI(Sparse):
    """Algorithm 2. Weights on different dictionaries can't be compared, so `xi` is unused."""

    by_space: ClassVar[SpaceSettings] = _by_space(TOURIST_DICTIONARY | {"iterations": 10})

    iterations: int = Field(default=30, ge=1, le=10_000)

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: object
    ) -> Arrays:
        going_on = np.flatnonzero(~samples.last)
        states = np.vstack([samples.features, samples.features[going_on + 1]])
        next_actions = _as_sampled(samples)
        for _ in range(self.iterations):
            actions = np.concatenate([samples.actions, next_actions[going_on]])
            basis = sparse_dictionary(space, states, actions, self.sigma, self.nu)
            design = Design(space, samples, basis)
            theta = self.lstd(design, next_actions)
            before, next_actions = next_actions, _improve(design, theta)
            if np.array_equal(before, next_actions):
                break  # every further iteration would give these weights again
        return basis.arrays(theta)


def _as_sampled(samples: Experience) -> Indices:
    """The first policy, which the paper leaves open: the one that gathered the samples."""
    return np.roll(samples.actions, -1)


def _improve(design: Design, theta: Theta) -> Indices:
    best: Indices = design.q(theta).argmax(axis=0)[design.next_of]
    return best


def _distance(first: Sequence[Floats], second: Sequence[Floats]) -> float:
    return float(np.abs(np.concatenate(first) - np.concatenate(second)).sum())
