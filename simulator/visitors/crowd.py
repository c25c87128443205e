"""Where a job's simulated visitors come from. Each is made afresh from its own seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from cicerone.acts import Act
from cicerone.registry import VISITORS
from cicerone.wire.jobs import Simulation
from cicerone.wire.simulation import Visitors
from cicerone.wire.turns import Turn
from simulator.jobs.world import World
from simulator.visitors.agenda_user import AgendaUser
from simulator.visitors.chance import pick
from simulator.visitors.channel import Channel, Mishearings
from simulator.visitors.form_user import FormUser
from simulator.visitors.speaking import speak
from simulator.visitors.speaking_noise import mishear, mistype


class User(Protocol):
    reward: float
    """For the last reply that it heard, the reward at the end aside."""
    discount: float
    turns: int
    first_fit: int | None
    finished: bool

    @property
    def constraints(self) -> dict[str, str]: ...

    def speak(self) -> list[Act] | None: ...

    def hear(self, acts: Sequence[Act]) -> None: ...

    def outcome(self) -> tuple[bool, float]:
        """Whether the dialogue succeeded, and the reward at its end."""

    def cause_of_failure(self) -> str: ...


@dataclass(slots=True)
class Visitor:
    user: User
    channel: Channel
    rng: Random
    meant: list[Act] | None = None
    """The true acts of the last turn."""
    misheard: Mishearings = field(default_factory=dict)

    def next_turn(self) -> Turn:
        acts, settings, rng = self.user.speak(), self.channel.settings, self.rng
        self.meant = acts
        if acts is None:
            return Turn()
        if settings.form == "text":
            return Turn(text=mistype(speak(acts, rng), rng, settings.error_rate))
        if settings.form == "asr":
            return Turn(asr=mishear(speak(acts, rng), rng, settings.error_rate))
        return Turn(slu=self.channel.transmit(acts, rng, self.misheard))


class Crowd:
    def __init__(self, worlds: Sequence[World], job: Simulation, space: str) -> None:
        self.space = space
        self.kinds = kinds_of(job)
        self._members = [
            (kind.user, Channel(world, kind.channel)) for world in worlds for kind in self.kinds
        ]

    def visitor(self, seed: int) -> Visitor:
        rng = Random(seed)
        settings, channel = pick(rng, self._members)
        if self.space == "form":
            return Visitor(FormUser(channel.world, rng), channel, rng)
        return Visitor(AgendaUser(channel.world, settings, rng), channel, rng)


def kinds_of(job: Simulation) -> list[Visitors]:
    kinds = VISITORS.load(job.visitors)() if isinstance(job.visitors, str) else [job.visitors]
    changes = job.model_dump(include={"error_rate", "form"}, exclude_none=True)
    return [
        Visitors(user=kind.user, channel=kind.channel.model_copy(update=changes)) for kind in kinds
    ]
