"""The probabilities of a turn's separate choices, put together as an N-best list of acts."""

from collections.abc import Sequence
from operator import itemgetter

from cicerone.acts import MAX_ACTS, Act, ScoredActs

Options = list[tuple[float, list[Act]]]

MAX_READINGS = 8
NEGLIGIBLE = 0.004
DOUBT = 0.04
"""An act that doesn't bear on the goal is dropped below this, and taken as sure this near to 1."""


def n_best(wants: Sequence[Options], others: Options, scale: float) -> list[ScoredActs]:
    """`wants`: per slot, its new values, of which one at most holds. `others`: any may hold.

    The slots are multiplied out. Each other act then joins the likeliest readings until it has its
    probability, so that doubt about it costs one more reading rather than twice as many.
    """
    readings: Options = [(1.0, [])]
    for options in wants:
        unchanged = 1.0 - sum([chance for chance, _ in options])
        options = [*options, (unchanged, [])]
        readings = [(p * q, acts + more) for p, acts in readings for q, more in options]
        readings.sort(key=itemgetter(0), reverse=True)
        readings = [entry for entry in readings[:MAX_READINGS] if entry[0] >= NEGLIGIBLE]
    for chance, more in others:
        if chance >= DOUBT:
            readings = _joined(readings, more, chance if chance < 1 - DOUBT else 2.0)
    return [ScoredActs(acts[:MAX_ACTS], chance * scale) for chance, acts in readings]


def _joined(readings: Options, more: list[Act], share: float) -> Options:
    joined: Options = []
    for chance, acts in readings:
        if share >= chance - NEGLIGIBLE:
            joined.append((chance, acts + more))
        elif share > NEGLIGIBLE:
            joined += [(share, acts + more), (chance - share, acts)]
        else:
            joined.append((chance, acts))
        share -= chance
    return sorted(joined, key=itemgetter(0), reverse=True)
