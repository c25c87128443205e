"""Success, reward and turns, with 95% intervals."""

from collections.abc import Sequence

import numpy as np

from cicerone.arrays import Floats
from cicerone.intervals import around_mean, wilson
from cicerone.wire.jobs import Comparison
from cicerone.wire.policies import CurvePoint, Interval, Metrics
from simulator.jobs.experience import Episode

Scores = list[list[float]]
"""Per dialogue: success, reward, turns, turns to a fitting offer."""


def scores_of(episodes: Sequence[Episode]) -> Scores:
    return [[float(e.success), e.reward, e.turns, e.turns_to_offer] for e in episodes]


def measure(scores: Scores) -> Metrics:
    success, reward, turns, to_offer = np.array(scores).T
    return Metrics(
        dialogues=len(scores),
        success=success.mean(),
        success_interval=wilson(success.mean(), len(scores)),
        reward=reward.mean(),
        reward_interval=_interval(reward),
        turns=turns.mean(),
        turns_interval=_interval(turns),
        turns_to_offer=to_offer.mean(),
    )


def curve_point(learned_from: int, scores: Scores) -> CurvePoint:
    success, reward, turns, _ = np.mean(scores, axis=0).round(4)
    return CurvePoint(dialogues=learned_from, success=success, reward=reward, turns=turns)


def compare(scores: Scores, rival: str, rival_scores: Scores) -> Comparison:
    """Both met the same visitors, so the interval is that of the paired differences."""
    gains = np.array(scores)[:, 1] - np.array(rival_scores)[:, 1]
    return Comparison(
        against=rival,
        metrics=measure(rival_scores),
        reward_gain=gains.mean(),
        reward_gain_interval=_interval(gains),
    )


def _interval(sample: Floats) -> Interval:
    return around_mean(float(sample.mean()), float(sample.std()), len(sample))
