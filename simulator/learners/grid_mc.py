"""Monte Carlo policy iteration on a grid of belief points (Schatzmann et al. 2007, section 3.1).

A state belongs to its nearest grid point, and starts a new one where none is near. Q is the mean
return at each point. Acting epsilon-greedily on it in the next round is the policy improvement.
"""

from typing import ClassVar

import numpy as np
from pydantic import Field

from cicerone.arrays import Floats
from cicerone.errors import Invalid
from cicerone.wire.simulation import Chance
from policy_store.kinds import Arrays, squared_distances
from policy_store.spaces import Space
from simulator.jobs.experience import Experience
from simulator.learners.base import Learner, SpaceSettings

TOURIST_FEATURES = (
    "top_goal", "open_questions", "no_match", "matches", "venue_fits", "heard_constraint",
    "heard_question", "heard_alternative", "heard_bye",
)  # fmt: skip


class GridMC(Learner):
    kind: ClassVar[str] = "grid"
    by_space: ClassVar[SpaceSettings] = {
        "open": {"features": TOURIST_FEATURES, "radius": 0.6},
        "tourist": {"features": TOURIST_FEATURES, "radius": 0.6},
        "form": {"gamma": 0.95},
    }

    gamma: Chance = 1.0
    exploration: Chance = 0.1
    growth: float = Field(default=0.0, ge=0, le=100)
    memory: int = Field(default=0, ge=0, le=0)
    """It learns online, from each round once."""
    features: tuple[str, ...] = ()
    """The features that distance is measured in; all of them if empty."""
    radius: float = Field(default=0.3, gt=0)
    """A state farther than this from every grid point becomes one."""
    max_points: int = Field(default=2_000, ge=1, le=20_000)
    horizon: float = Field(default=500, ge=1)
    """A mean stands for at most this many returns, so those of abandoned policies fade."""

    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: np.random.Generator
    ) -> Arrays:
        if not set(self.features) <= set(space.features):
            raise Invalid(f"features takes some of: {', '.join(space.features)}.")
        scale = np.isin(space.features, self.features or space.features).astype(float)
        states = samples.features * scale
        points = self._grow(states[:1] if previous is None else previous["points"], states)
        values = np.zeros((len(points), len(space.actions)))
        visits = np.zeros_like(values)
        if previous is not None:
            known = len(previous["points"])
            values[:known], visits[:known] = previous["values"], previous["visits"]

        cells = squared_distances(states, points).argmin(axis=1), samples.actions
        totals = values * visits
        np.add.at(totals, cells, samples.returns(self.gamma))
        np.add.at(visits, cells, 1)
        # An untried action looks as good as its point's average, so that it gets its turn.
        average = totals.sum(axis=1, keepdims=True) / visits.sum(axis=1, keepdims=True).clip(1e-9)
        values = np.where(visits > 0, totals / visits.clip(1), average)
        visits = visits.clip(max=self.horizon)
        return {"points": points, "scale": scale, "values": values, "visits": visits}

    def _grow(self, points: Floats, states: Floats) -> Floats:
        far = states[squared_distances(states, points).min(axis=1) > self.radius**2]
        added: list[Floats] = []
        while len(far) and len(points) + len(added) < self.max_points:
            added.append(far[0])
            far = far[squared_distances(far, far[:1])[:, 0] > self.radius**2]
        return np.vstack([points, *added])
