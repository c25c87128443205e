"""The learned model: its arrays, its forward pass and its file."""

import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cache
from importlib.resources import as_file, files
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from app.dialogue.belief.weights import TrackerWeights
from app.understanding.choices import FIRST_HEAD, USUAL_HEADS, Meaning
from app.understanding.evidence import Evidence
from cicerone.errors import Invalid

FORMAT = 2
STEP = 1 / 50
"""Embeddings are kept as bytes, in steps of this size: as accurate, at a quarter the memory."""
Floats = NDArray[np.float32]
AT_FACE_VALUE = replace(
    TrackerWeights(**{field.name: 1.0 for field in fields(TrackerWeights)}), popularity=0.02
)
"""The model's readings already allow for the context, so the tracker need add nothing."""


@dataclass(slots=True)
class Network:
    """Bags of features to scores, through one hidden layer that the turn and a candidate share.

    turn = relu(turn's bag @ embeddings)
    candidate = relu(candidate's bag @ embeddings + turn @ context)
    scores = (turn or candidate) @ output + bias
    """

    embeddings: NDArray[Any]
    """Floats while it is being fitted, then whole `STEP`s."""
    context: Floats
    output: Floats
    bias: Floats


class Description(msgspec.Struct):
    format: int
    features: list[str]
    heads: list[Meaning]
    spoken: dict[str, float]


class LanguageModel:
    def __init__(
        self,
        features: Sequence[str],
        heads: Sequence[Meaning],
        network: Network,
        spoken: TrackerWeights,
    ) -> None:
        """Feature 0 stands for all that the model doesn't know, and its embedding is zero."""
        self.rows = {feature: row for row, feature in enumerate(features)}
        self.heads, self.network = heads, network
        self.spoken = spoken
        """The weights with which to track its readings of an N-best list."""

    def encode(self, features: Iterable[str]) -> list[int]:
        return list(map(self.rows.get, features, repeat(0)))

    def scores(self, turns: Sequence[Evidence]) -> list[Floats]:
        """For each turn: a row for the whole of it, then one for each candidate."""
        network = self.network
        owners = [number for number, turn in enumerate(turns) for _ in turn.ends]
        hidden = np.empty((len(owners), network.embeddings.shape[1]), np.float32)
        row, firsts = 0, []
        for turn in turns:
            vectors = network.embeddings.take(turn.features, axis=0).astype(np.float32)
            weights = np.array(turn.weights, np.float32)
            firsts.append(row)
            start = 0
            for end in turn.ends:
                weights[start:end].dot(vectors[start:end], hidden[row])
                row, start = row + 1, end
        hidden *= STEP
        wholes = np.maximum(hidden.take(firsts, axis=0), 0)
        hidden += (wholes @ network.context).take(owners, axis=0)
        hidden[firsts] = wholes
        scores = np.maximum(hidden, 0, out=hidden) @ network.output + network.bias
        return [scores[start:end] for start, end in pairwise([*firsts, row])]

    def save(self, path: Path) -> None:
        """Arrays and JSON in an npz file."""
        network = self.network
        described = Description(FORMAT, list(self.rows), list(self.heads), asdict(self.spoken))
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                description=np.frombuffer(msgspec.json.encode(described), np.uint8),
                embeddings=network.embeddings,
                context=network.context,
                output=network.output,
                bias=network.bias,
            )


@cache
def load_model(path: Path | None = None) -> LanguageModel:
    """The model in a file that `cicerone fit-language` wrote, or else the shipped one."""
    if path is None:
        with as_file(files("app.understanding") / "data/model.npz") as shipped:
            return load_model(shipped)
    try:
        with np.load(path, allow_pickle=False) as arrays:
            described = msgspec.json.decode(arrays["description"].tobytes(), type=Description)
            network = Network(*(arrays[field.name] for field in fields(Network)))
        spoken = replace(AT_FACE_VALUE, **described.spoken)
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise Invalid(f"{path} is not a language model that can be read: {error}") from error
    shape = len(described.features), FIRST_HEAD + len(described.heads)
    fits = shape == (len(network.embeddings), len(network.bias))
    if (
        described.format != FORMAT
        or not fits
        or tuple(described.heads[: len(USUAL_HEADS)]) != USUAL_HEADS
    ):
        raise Invalid(
            f"{path} is from another version. Make it again with `cicerone fit-language`."
        )
    return LanguageModel(described.features, described.heads, network, spoken)
