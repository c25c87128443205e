"""The error channel: true acts in, a scored N-best list out."""

from functools import cache
from random import Random

from cicerone.acts import DONTCARE, THIS, Act, ScoredActs
from cicerone.wire.simulation import ChannelSettings, Mistake
from simulator.jobs.world import World
from simulator.visitors.chance import Lottery, happens, of_index, pick
from simulator.visitors.sounds import soundalikes

TRIES = 20
WITH_VALUE = ("inform", "confirm", "deny")
Mishearings = dict[Act, Act]
"""What one visitor's acts have been misheard as, at the top of a list."""


class Channel:
    def __init__(self, world: World, settings: ChannelSettings) -> None:
        self.world, self.settings = world, settings
        self._lengths = of_index(settings.lengths)
        self._mistakes, self._strays = Lottery(settings.mistakes), Lottery(settings.stray_acts)
        self._right = _beta(settings.right_confidence, settings.right_spread)
        self._wrong = _beta(settings.wrong_confidence, settings.wrong_spread)
        self._soundalikes = cache(lambda slot, value: soundalikes(value, world.values[slot]))

    def transmit(
        self, truth: list[Act], rng: Random, earlier: Mishearings | None = None
    ) -> list[ScoredActs]:
        """A scored list for the true acts. `earlier` is brought up to date."""
        settings = self.settings
        if settings.flawless_at_zero and not settings.error_rate:
            return [ScoredActs(truth, 1.0)]
        earlier = {} if earlier is None else earlier
        wrong = rng.random() < settings.error_rate
        length = 1 + self._lengths.draw(rng)
        listed = [self._garble(truth, rng, earlier) if wrong else truth]
        if wrong and settings.persistence and len(listed[0]) == len(truth):
            earlier |= {
                act: heard for act, heard in zip(truth, listed[0], strict=True) if act != heard
            }
        truth_at = 0
        if wrong and rng.random() < settings.truth_lower:
            length = max(length, 2)
            truth_at = 1 if rng.random() < 0.5 else rng.randrange(1, length)
        for rank in range(1, length):
            acts = truth if rank == truth_at else self._garble(truth, rng, earlier)
            if acts not in listed:
                listed.append(acts)

        mean, shape = self._wrong if wrong else self._right
        top = rng.betavariate(*shape) if shape else mean
        if shape and top < 0.01:
            top = 0.01
        if settings.form == "top":
            return [ScoredActs(listed[0], 1.0)]
        n_best = [ScoredActs(listed[0], round(top, 3))]
        if len(listed) > 1:
            shares = [rng.random() ** 2 + 1e-9 for _ in range(1, len(listed))]
            shares.sort()
            unit = (1 - top) * settings.listed_share / sum(shares)
            for acts in listed[1:]:
                share = unit * shares.pop()
                n_best.append(ScoredActs(acts, round(min(share, top), 3)))
        return n_best

    def _garble(self, truth: list[Act], rng: Random, earlier: Mishearings) -> list[Act]:
        """Acts that differ from the truth by one mistake or more."""
        if (
            earlier
            and not earlier.keys().isdisjoint(truth)
            and happens(rng, self.settings.persistence)
        ):
            return [earlier.get(act, act) for act in truth]
        for _ in range(TRIES):
            acts = self._mistake(truth, self._mistakes.draw(rng), rng)
            while acts and happens(rng, self.settings.further_mistake):
                acts = self._mistake(acts, self._mistakes.draw(rng), rng) or acts
            if acts != truth:
                return acts
        return [] if truth else [Act("ack")]

    def _mistake(self, truth: list[Act], mistake: Mistake, rng: Random) -> list[Act]:
        if mistake == "silence":
            return []
        if mistake == "insert" or not truth:
            stray = self._stray(Act(""), rng)
            return truth if stray in truth else [*truth, stray]
        index = int(rng.random() * len(truth))
        act, world = truth[index], self.world
        if mistake == "drop":
            return truth[:index] + truth[index + 1 :]
        if mistake == "act" or act.slot is None or not world.slots:
            heard = self._stray(act, rng)
        elif act.value is None:
            heard = Act(act.act, pick(rng, world.requestable or world.slots))
        elif act.slot == "name" and mistake == "value":
            heard = Act(act.act, "name", pick(rng, world.town.venues).name.lower())
        else:
            keeps_slot = mistake == "value" and act.slot in world.values
            slot = act.slot if keeps_slot else pick(rng, world.slots)
            alike = keeps_slot and happens(rng, self.settings.by_sound)
            values = self._soundalikes(slot, act.value) if alike else ()
            heard = Act(act.act, slot, pick(rng, values) if values else self._value(slot, rng))
        return [*truth[:index], heard, *truth[index + 1 :]]

    def _stray(self, act: Act, rng: Random) -> Act:
        """Another type of act, which keeps the slot and value where it can."""
        kind, world = self._strays.draw(rng), self.world
        if kind == "request" and world.requestable:
            keeps = act.slot not in (None, THIS)
            return Act(kind, act.slot if keeps else pick(rng, world.requestable))
        if kind not in WITH_VALUE or not world.slots:
            return Act(kind)
        if act.value is not None:
            return Act(kind, act.slot, act.value)
        slot = pick(rng, world.slots)
        return Act(kind, slot, self._value(slot, rng))

    def _value(self, slot: str, rng: Random) -> str:
        values = self.world.values[slot]
        index = int(rng.random() * (len(values) + 1))
        return values[index] if index < len(values) else DONTCARE


def _beta(mean: float, spread: float) -> tuple[float, tuple[float, float] | None]:
    """The Beta distribution of this mean and deviation; none where the score is constant."""
    if spread == 0 or mean == 1:
        return mean, None
    concentration = max(mean * (1 - mean) / spread**2 - 1, 0.5)
    return mean, (mean * concentration, (1 - mean) * concentration)
