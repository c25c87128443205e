"""What every learner has: one settings object, a plan for gathering dialogues, and `fit`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from cicerone.wire.simulation import Chance, Frozen
from policy_store.kinds import Arrays
from policy_store.spaces import Space
from simulator.jobs.experience import Experience

MAX_ROUND = 10_000
SpaceSettings = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Round:
    dialogues: int
    exploration: float


class Learner(Frozen, ABC):
    """The fields are the settings; they are saved with every policy."""

    kind: ClassVar[str]
    """The kind of policy that it makes: a key of `policy_store.kinds.KINDS`."""
    by_space: ClassVar[SpaceSettings] = {}
    """Its own defaults are its paper's. These adapt them to a space."""

    gamma: Chance = 0.95
    corpus_policy: str | None = None
    """A stored policy that gathers all dialogues. Left out, the first round acts at random, and
    each later one follows the policy learned so far."""
    exploration: Chance = 0.2
    """The chance of a random allowed action."""
    first_round: int = Field(default=250, ge=1, le=MAX_ROUND)
    growth: float = Field(default=1.0, ge=0, le=100)
    """Each later round holds this share of the dialogues so far, and at least `first_round`."""
    memory: int = Field(default=100_000, ge=0, le=2_000_000)
    """Earlier rounds are kept, newest first, while all fit in this many samples."""

    def rounds(self, dialogues: int) -> list[Round]:
        rounds: list[Round] = []
        held = 0
        while held < dialogues:
            # A job has at most a thousand rounds, whatever the settings.
            size = max(self.first_round, int(held * self.growth), dialogues // 1000 + 1)
            size = min(size, MAX_ROUND, dialogues - held)
            from_scratch = not rounds and self.corpus_policy is None
            rounds.append(Round(size, 1.0 if from_scratch else self.exploration))
            held += size
        return rounds

    @abstractmethod
    def fit(
        self, space: Space, samples: Experience, previous: Arrays | None, rng: np.random.Generator
    ) -> Arrays:
        """A policy's arrays, from the samples in memory and the last round's arrays."""
