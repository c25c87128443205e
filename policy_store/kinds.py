"""How each kind of policy turns a matrix of features into a score for every action."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from cicerone.arrays import Floats
from policy_store import rules

Arrays = Mapping[str, Floats]


@dataclass(frozen=True)
class Kind:
    score: Callable[[Arrays, Floats], Floats]
    shapes: Mapping[str, tuple[str, ...]]
    """Each array's dimensions by name. `features` and `actions` are those of the space."""
    space: str | None = None
    """The only space that it is written for, if it is rules."""
    exploration: float = 0.0


def squared_distances(points: Floats, centres: Floats) -> Floats:
    distances: Floats = points @ (-2 * centres.T)
    distances += np.einsum("ij,ij->i", points, points)[:, None]
    distances += np.einsum("ij,ij->i", centres, centres)
    return np.maximum(distances, 0, out=distances)


def gaussians(points: Floats, centres: Floats, scale: Floats) -> Floats:
    """exp(-|x - c|^2 / 2 sigma^2), where `scale` is 1 / sigma for each feature."""
    exponent = squared_distances(points * scale, centres * scale)
    exponent *= -0.5
    return np.exp(exponent, out=exponent)


def _kernel(arrays: Arrays, features: Floats) -> Floats:
    basis = gaussians(features, arrays["centres"], arrays["scale"])
    return basis @ arrays["weights"] + features @ arrays["linear"] + arrays["constant"]


def _grid(arrays: Arrays, features: Floats) -> Floats:
    scale = arrays["scale"]
    nearest = squared_distances(features * scale, arrays["points"] * scale).argmin(axis=1)
    values: Floats = arrays["values"][nearest]
    return values


def network_layers(arrays: Arrays, features: Floats) -> tuple[Floats, Floats, Floats]:
    """Both hidden layers, and the action values."""
    first = np.maximum(features @ arrays["w1"] + arrays["b1"], 0)
    second = np.maximum(first @ arrays["w2"] + arrays["b2"], 0)
    return first, second, second @ arrays["w3"] + arrays["b3"]


def _tanh_network(arrays: Arrays, features: Floats) -> Floats:
    first = np.tanh(features @ arrays["w1"] + arrays["b1"])
    second = np.tanh(first @ arrays["w2"] + arrays["b2"])
    scores: Floats = second @ arrays["w3"] + arrays["b3"]
    return scores


_NETWORK_SHAPES = {
    "w1": ("features", "first"),
    "b1": ("first",),
    "w2": ("first", "second"),
    "b2": ("second",),
    "w3": ("second", "actions"),
    "b3": ("actions",),
}
KINDS = {
    "kernel": Kind(
        _kernel,
        {
            "centres": ("centres", "features"),
            "scale": ("features",),
            "weights": ("centres", "actions"),
            "linear": ("features", "actions"),
            "constant": ("actions",),
        },
    ),
    "grid": Kind(
        _grid,
        {
            "points": ("points", "features"),
            "scale": ("features",),
            "values": ("points", "actions"),
            "visits": ("points", "actions"),
        },
    ),
    "network": Kind(lambda arrays, features: network_layers(arrays, features)[2], _NETWORK_SHAPES),
    "tanh-network": Kind(_tanh_network, _NETWORK_SHAPES),
    "random": Kind(rules.indifferent, {}, "open", exploration=1.0),
    "open-rules": Kind(rules.open_rules, dict.fromkeys(rules.OPEN_THRESHOLDS, ()), "open"),
    "handcrafted": Kind(rules.handcrafted, dict.fromkeys(rules.THRESHOLDS, ()), "tourist"),
    "eager": Kind(rules.eager, {}, "tourist"),
    "fill-and-close": Kind(rules.fill_and_close, {}, "form"),
}
