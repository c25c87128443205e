"""The pretrained sentence encoder: texts to vectors that lie close where their meanings do."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_settings import BaseSettings, SettingsConfigDict

from cicerone.errors import Invalid

Vectors = NDArray[np.float32]

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE, TOKENIZER_FILE = "onnx/model_quantized.onnx", "tokenizer.json"
WIDTH = 384
MAX_PIECES = 128
"""Word pieces read of one text: the length that the model was trained on."""
BATCH_PIECES = 512
"""Word pieces in one run of the model. More gains no speed, and holds more memory."""


class EncoderSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CICERONE_", env_ignore_empty=True)

    encoder: Path | None = None
    """A folder that holds the model's two files, for a machine with no network."""


@dataclass(slots=True)
class WordPieces:
    """A sentence as the model reads it."""

    ids: list[int]
    shares: Vectors
    """At [word, piece], the piece's share in the word. A word past `MAX_PIECES` has none."""


class Encoder:
    """MiniLM on one thread. Several threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        for file in (MODEL_FILE, TOKENIZER_FILE):
            if not (folder / file).is_file():
                raise Invalid(f"The encoder's folder {folder} lacks {file}, from {REPOSITORY}.")
        self._session = onnx_session(folder / MODEL_FILE)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """One vector of unit length for each text, so that a dot product is a cosine."""
        pieces = [self._tokenizer.encode(text).ids for text in texts]
        by_length: dict[int, list[int]] = {}
        for row, ids in enumerate(pieces):
            by_length.setdefault(len(ids), []).append(row)
        vectors = np.empty((len(texts), WIDTH), np.float32)
        for length, rows in by_length.items():  # texts of one length need no padding
            step = BATCH_PIECES // length
            for start in range(0, len(rows), step):
                batch = rows[start : start + step]
                vectors[batch] = self._run([pieces[row] for row in batch]).mean(axis=1)
        return unit(vectors)

    def pieces(self, words: Sequence[str]) -> WordPieces:
        """Cut a sentence's words into pieces, for a model that shares this one's vocabulary."""
        encoding = self._tokenizer.encode(list(words), is_pretokenized=True)
        owners = np.array([-1 if word is None else word for word in encoding.word_ids])
        shares = (np.arange(len(words))[:, None] == owners).astype(np.float32)
        return WordPieces(encoding.ids, shares / np.maximum(shares.sum(axis=1, keepdims=True), 1))

    def _run(self, pieces: list[list[int]]) -> Vectors:
        ids = np.array(pieces, np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs: list[Vectors] = self._session.run(None, inputs)
        return outputs[0]


def unit(vectors: Vectors) -> Vectors:
    """The same directions, of length 1."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Vectors = vectors / np.maximum(lengths, 1e-9)
    return scaled


def onnx_session(model: Path) -> Any:
    """An ONNX model, ready to run on the calling thread."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(os.fspath(model), options, ["CPUExecutionProvider"])


@cache
def encoder() -> Encoder:
    """The process's one encoder: from `CICERONE_ENCODER`, or else from the hub, fetched once."""
    folder = EncoderSettings().encoder
    return Encoder(folder.expanduser() if folder else _from_hub())


def _from_hub() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # With a whole commit hash, a file that is already here needs no network.
        hf_hub_download(REPOSITORY, MODEL_FILE, revision=REVISION)
        return Path(hf_hub_download(REPOSITORY, TOKENIZER_FILE, revision=REVISION)).parent
    except OSError as error:
        raise Invalid(
            f"The sentence encoder could not be fetched ({error}). Copy {MODEL_FILE} and "
            f"{TOKENIZER_FILE} of {REPOSITORY} into a folder, and name it in CICERONE_ENCODER."
        ) from error
