"""Which value would be most worth checking with the visitor."""

from msgspec import Struct

from app.dialogue.situation import Situation
from tourist_db.wants import UNSTATED, Want


class Doubt(Struct, frozen=True, gc=False):
    """A slot's two likeliest values. Where there is nothing to check, `slot` is empty."""

    slot: str = ""
    value: str = ""
    chance: float = 1.0
    rival: str = ""
    rival_chance: float = 0.0


NO_DOUBT = Doubt()


def greatest_doubt(now: Situation) -> Doubt:
    """That of the slot whose likeliest value is nearest to an even bet."""
    greatest, errand = NO_DOUBT, now.state.errand
    if len(now.hypotheses) > 1:
        for column, wanted in enumerate(errand.goals[0]):
            for goal in errand.goals:
                if goal[column] != wanted:
                    doubt = _doubt(now, errand.slots[column], now.marginal(column))
                    if abs(doubt.chance - 0.5) < abs(greatest.chance - 0.5):
                        greatest = doubt
                    break
    return greatest


def _doubt(now: Situation, slot: str, chances: dict[Want, float]) -> Doubt:
    first, second, *_ = *sorted(chances, key=chances.__getitem__, reverse=True), UNSTATED
    if not (value := _checkable(now, slot, first)):
        return NO_DOUBT
    rival = _checkable(now, slot, second)
    return Doubt(slot, value, chances[first], rival, chances[second] if rival else 0.0)


def _checkable(now: Situation, slot: str, want: Want) -> str:
    """The want, if one act can carry it and it makes a difference."""
    only_type = slot == "type" and now.town.having(slot, want) == now.town.everything
    return want if isinstance(want, str) and not only_type else ""
