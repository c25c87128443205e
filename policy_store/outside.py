"""Policy files for networks that were trained elsewhere, as in the Gymnasium environment."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from cicerone.errors import Invalid
from cicerone.wire.policies import Provenance
from policy_store import file_format
from policy_store.policy import Policy
from policy_store.spaces import SPACES

KIND_BY_ACTIVATION = {"relu": "network", "tanh": "tanh-network"}


def network_file(
    layers: Sequence[tuple[ArrayLike, ArrayLike]],
    activation: Literal["relu", "tanh"],
    algorithm: str,
    space: str = "open",
) -> bytes:
    """The file to give to `client.policies.upload`. It serves the allowed action that scores best.

    `layers` holds the weights and biases of two hidden layers and the output layer. Weights have a
    row for each output, as in PyTorch. The outputs may be values or logits.

    >>> inputs, outputs = len(SPACES["open"].features), len(SPACES["open"].actions)
    >>> shapes = [(8, inputs), (8, 8), (outputs, 8)]
    >>> file = network_file([(np.ones(s), np.zeros(s[0])) for s in shapes], "tanh", "ppo")
    >>> file_format.read(file).kind
    'tanh-network'
    """
    if len(layers) != 3:
        raise Invalid(f"Give two hidden layers and the output layer, not {len(layers)} layers.")
    if activation not in KIND_BY_ACTIVATION or space not in SPACES:
        raise Invalid(f"The activation is relu or tanh, and the space one of {', '.join(SPACES)}.")
    arrays = {}
    for number, (weights, biases) in enumerate(layers, 1):
        arrays[f"w{number}"] = np.asarray(weights, float).T
        arrays[f"b{number}"] = np.asarray(biases, float)
    kind = KIND_BY_ACTIVATION[activation]
    file = file_format.write(Policy(kind, SPACES[space], arrays, Provenance(algorithm=algorithm)))
    file_format.read(file)  # refuses shapes that do not fit the space
    return file
