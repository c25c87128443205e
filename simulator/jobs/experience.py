"""What dialogues leave behind for a learner."""

import io
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from cicerone.acts import Act
from cicerone.arrays import Floats, Indices
from cicerone.wire.turns import Decision, Reply, Turn


@dataclass(slots=True)
class Exchange:
    meant: list[Act] | None
    """The visitor's true acts; None while waiting for the greeting."""
    sent: Turn
    reply: Reply


@dataclass(slots=True)
class Episode:
    success: bool = False
    reward: float = 0.0
    """The discounted sum."""
    turns: int = 0
    turns_to_offer: int = 0
    decisions: list[Decision] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    transcript: list[Exchange] = field(default_factory=list)
    goal: dict[str, str] = field(default_factory=dict)
    """The visitor's constraints at the end."""
    cause: str = ""
    """Why it failed, if it did."""


@dataclass(frozen=True)
class Experience:
    """Samples (s, a, r, s'), dialogue after dialogue: s' is the next row, unless `last`."""

    features: Floats
    masks: Indices
    actions: Indices
    rewards: Floats
    last: NDArray[np.bool_]

    @classmethod
    def of(cls, episodes: Sequence[Episode]) -> "Experience":
        decisions = [decision for episode in episodes for decision in episode.decisions]
        last = np.zeros(len(decisions), dtype=bool)
        last[np.cumsum([len(episode.decisions) for episode in episodes]) - 1] = True
        return cls(
            np.array([decision.features for decision in decisions]),
            np.array([decision.mask for decision in decisions]),
            np.array([decision.action for decision in decisions]),
            np.array([reward for episode in episodes for reward in episode.rewards]),
            last,
        )

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls(
            *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls))
        )

    def __len__(self) -> int:
        return len(self.actions)

    def __getitem__(self, rows: slice) -> "Experience":
        return Experience(*(getattr(self, column.name)[rows] for column in fields(self)))

    def first(self, samples: int) -> "Experience":
        """The whole dialogues among the first so many samples, or the first dialogue."""
        ends = np.flatnonzero(self.last)
        return self[: ends[max(int(np.searchsorted(ends, samples)) - 1, 0)] + 1]

    def returns(
        self, gamma: float, trust: Floats | float = 0.0, values: Floats | None = None
    ) -> Floats:
        """Each sample's return, mixing in the next state's `values` with the weight `trust`."""
        returns = self.rewards.astype(float)
        mix = np.broadcast_to(trust, len(self))
        rows = np.flatnonzero(self.last)
        while len(rows := (rows - 1)[(rows > 0) & ~self.last[rows - 1]]):
            onward = returns[rows + 1]
            if values is not None:
                onward += mix[rows + 1] * (values[rows + 1] - onward)
            returns[rows] += gamma * onward
        return returns

    def to_text(self) -> str:
        """For a checkpoint, which has to be JSON."""
        packed = io.BytesIO()
        np.savez(packed, **{column.name: getattr(self, column.name) for column in fields(self)})
        return b64encode(packed.getvalue()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Experience":
        return cls(**np.load(io.BytesIO(b64decode(text)), allow_pickle=False))
