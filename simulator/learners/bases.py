"""The two linear representations of Q in Chandramohan et al. 2010 (sections 4 and 5.3).

The kernel on (state, action) is a Gaussian on states, and zero between different actions. So the
feature vector has one block per action, and each block is built and solved on its own.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cicerone.arrays import Floats, Indices
from policy_store.kinds import Arrays, gaussians
from policy_store.spaces import Space

GRID = (0.0, 0.5, 1.0)
MAX_CENTRES_PER_ACTION = 300


@dataclass(frozen=True)
class Basis:
    centres: Sequence[Floats]
    """Per action."""
    scale: Floats
    constant: bool
    linear: bool = False

    @property
    def size(self) -> int:
        return sum(len(centres) for centres in self.centres)

    def block(self, states: Floats, action: int) -> Floats:
        """The part of phi(s, a) that is not zero, for each state."""
        columns = [gaussians(states, self.centres[action], self.scale)]
        if self.linear:
            columns.append(states)
        if self.constant:
            columns.append(np.ones((len(states), 1)))
        return np.hstack(columns)

    def arrays(self, theta: Sequence[Floats]) -> Arrays:
        """The weights of each block, as a policy of the kind `kernel`."""
        actions, features = len(theta), len(self.scale)
        # Actions that share a centre share its Gaussian.
        centres, row_of = np.unique(np.vstack(self.centres), axis=0, return_inverse=True)
        weights = np.zeros((len(centres), actions))
        linear, constant = np.zeros((features, actions)), np.zeros(actions)
        start = 0
        for action, block in enumerate(theta):
            count = len(self.centres[action])
            weights[row_of[start : start + count], action] = block[:count]
            start += count
            if self.linear:
                linear[:, action] = block[count : count + features]
            if self.constant:
                constant[action] = block[-1]
        return {
            "centres": centres,
            "scale": self.scale,
            "weights": weights,
            "linear": linear,
            "constant": constant,
        }


def rbf_grid(space: Space, over: Sequence[str], sigma: float) -> Basis:
    """Three Gaussians along each chosen feature. Where some are left out, all enter linearly."""
    columns = [space.features.index(name) for name in over or space.features]
    centres = np.zeros((len(GRID) ** len(columns), len(space.features)))
    centres[:, columns] = list(itertools.product(GRID, repeat=len(columns)))
    scale = np.zeros(len(space.features))
    scale[columns] = 1 / sigma
    partial = len(columns) < len(space.features)
    return Basis([centres] * len(space.actions), scale, constant=partial, linear=partial)


def sparse_dictionary(
    space: Space, states: Floats, actions: Indices, sigma: float, nu: float
) -> Basis:
    scale = np.full(len(space.features), 1 / sigma)
    own = (states[actions == action] for action in range(len(space.actions)))
    return Basis([points[engel(points, scale, nu)] for points in own], scale, constant=True)


def engel(points: Floats, scale: Floats, nu: float) -> list[int]:
    """The dictionary of Engel et al. 2004: in order, each point that the earlier ones do not span.

    A point's delta is its squared distance, in feature space, from the dictionary's span. Deltas
    only fall as the dictionary grows, so all are kept up to date at once, through the Cholesky
    factor of the kernel matrix, and a point that falls under `nu` is never looked at again.
    """
    chosen: list[int] = []
    waiting, delta = np.arange(len(points)), np.ones(len(points))
    factor = np.empty((len(points), 0))
    while len(waiting) and len(chosen) < MAX_CENTRES_PER_ACTION:
        chosen.append(int(waiting[0]))
        kernel = gaussians(points[waiting], points[waiting[:1]], scale)[:, 0]
        column = (kernel - factor @ factor[0]) / np.sqrt(delta[0])
        delta = delta - column**2
        keep = delta >= nu
        waiting, delta = waiting[keep], delta[keep]
        factor = np.column_stack([factor[keep], column[keep]])
    return chosen
