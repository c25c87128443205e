"""What a simulated visitor minds in a reply, and when they have had enough."""

from collections import Counter
from random import Random

from cicerone.wire.simulation import Annoyance, UserSettings
from simulator.visitors.chance import happens


class Patience:
    """
    >>> patience = Patience(UserSettings(patience=(2, 2)), Random(0))
    >>> patience.suffer("repetition"); patience.suffer("repetition")
    >>> patience.exhausted
    True
    """

    def __init__(self, settings: UserSettings, rng: Random) -> None:
        self.settings, self.rng = settings, rng
        self.full = rng.randint(*settings.patience)
        self.left: float = self.full
        self.spent_on: Counter[Annoyance] = Counter()
        """How many times each annoyance has cost some."""
        self.exhausted = False

    @property
    def lost(self) -> float:
        return self.full - self.left

    def suffer(self, annoyance: Annoyance, times: int = 1) -> None:
        if cost := self.settings.minds.get(annoyance, 0) * times:
            self.left -= cost
            self.spent_on[annoyance] += 1
            self.exhausted |= self.left <= 0 or self._snaps(self.settings.snaps)

    def meet_conflict(self) -> None:
        """The guide has named a value that goes against the goal."""
        walks_out = self.lost > 0 and self.rng.random() < self.settings.walks_out
        self.exhausted |= walks_out or self._snaps(self.settings.hangs_up)

    def _snaps(self, readiness: float) -> bool:
        return happens(self.rng, readiness * (self.lost / self.full) ** 2)
