"""A policy: immutable arrays that score actions, and the record of how they were made."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cicerone.arrays import Floats
from cicerone.wire.policies import Provenance
from policy_store.kinds import KINDS, Arrays
from policy_store.spaces import Space

_BITS = 1 << np.arange(63)


@dataclass(frozen=True, eq=False)
class Policy:
    kind: str
    space: Space
    arrays: Arrays
    provenance: Provenance

    @property
    def exploration(self) -> float:
        """The chance that it takes any allowed action, whatever the scores."""
        return KINDS[self.kind].exploration

    def scores(self, features: Floats) -> Floats:
        """One row of action scores for each row of features."""
        return KINDS[self.kind].score(self.arrays, features)


def allowed_actions(masks: NDArray[np.int64], space: Space) -> NDArray[np.bool_]:
    """Bit masks as rows of flags.

    >>> allowed_actions(np.array([0b101]), Space("toy", (), ("ask", "offer", "close"))).tolist()
    [[True, False, True]]
    """
    allowed: NDArray[np.bool_] = masks[:, None] & _BITS[: len(space.actions)] != 0
    return allowed


def greedy(scores: Floats, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
    best: NDArray[np.int64] = np.where(allowed, scores, -np.inf).argmax(axis=1)
    return best
