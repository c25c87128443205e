"""95% confidence intervals."""

import math

Z = 1.959964


def around_mean(mean: float, deviation: float, count: int) -> tuple[float, float]:
    """`deviation` is the sample's own standard deviation, without Bessel's correction."""
    margin = Z * deviation / math.sqrt(max(count - 1, 1))
    return float(mean - margin), float(mean + margin)


def wilson(share: float, count: int) -> tuple[float, float]:
    """For a share of successes. Unlike the normal interval, it holds near 0 and 100%."""
    centre = share + Z**2 / (2 * count)
    margin = Z * math.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    scale = 1 + Z**2 / count
    return max(float(centre - margin) / scale, 0.0), min(float(centre + margin) / scale, 1.0)
