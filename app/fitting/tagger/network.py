"""The tagger's network and its file."""

import tempfile
from pathlib import Path
from typing import Any

import msgspec
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from app.understanding.tagger import ROLES, Labels
from tourist_db.meaning.encoder import WIDTH

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
"""The weights from which the served sentence encoder was made."""
LAYERS, ATTENTION_HEADS = 6, 12
STATE_WIDTH = 128
DROPOUT = 0.1
Weights = dict[str, Tensor]


def _linear(weights: Weights, *names: str) -> nn.Linear:
    """One layer that gives the outputs of all these, side by side."""
    matrix = torch.cat([weights[f"{name}.weight"] for name in names])
    layer = nn.Linear(matrix.shape[1], matrix.shape[0])
    layer.weight.data, layer.bias.data = matrix, torch.cat([weights[f"{n}.bias"] for n in names])
    return layer


def _norm(weights: Weights, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(WIDTH, eps=1e-12)
    layer.weight.data, layer.bias.data = weights[f"{name}.weight"], weights[f"{name}.bias"]
    return layer


class TransformerLayer(nn.Module):  # type: ignore[misc]
    """One of BERT's layers. A batch holds sentences of one length, so nothing is masked."""

    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        attending = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        self.attend = _linear(weights, *attending)
        self.mix = _linear(weights, f"{name}.attention.output.dense")
        self.mixed_norm = _norm(weights, f"{name}.attention.output.LayerNorm")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.norm = _norm(weights, f"{name}.output.LayerNorm")
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, pieces: Tensor) -> Tensor:
        split = self.attend(pieces).reshape(
            pieces.shape[0], -1, 3 * ATTENTION_HEADS, WIDTH // ATTENTION_HEADS
        )
        queries, keys, values = split.transpose(1, 2).split(ATTENTION_HEADS, 1)
        attention = (queries @ keys.transpose(2, 3) * (WIDTH / ATTENTION_HEADS) ** -0.5).softmax(-1)
        attended = (attention @ values).transpose(1, 2).reshape(pieces.shape[0], -1, WIDTH)
        pieces = self.mixed_norm(pieces + self.dropout(self.mix(attended)))
        return self.norm(pieces + self.dropout(self.narrow(functional.gelu(self.widen(pieces)))))


class Network(nn.Module):  # type: ignore[misc]
    """The pretrained transformer over word pieces, then a bidirectional GRU over words.

    The pieces' embeddings stay as they are, so that a word which no training sentence holds keeps
    its place beside those that some do.
    """

    def __init__(self, labels: Labels) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        self.pieces = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        places = weights["embeddings.position_embeddings.weight"]
        self.places = nn.Buffer(places + weights["embeddings.token_type_embeddings.weight"][0])
        self.embedding_norm = _norm(weights, "embeddings.LayerNorm").requires_grad_(False)
        self.pretrained = nn.Sequential(
            *(TransformerLayer(weights, f"encoder.layer.{number}") for number in range(LAYERS))
        )
        self.flags = nn.Linear(2, WIDTH, bias=False)
        nn.init.normal_(self.flags.weight, std=0.02)
        self.entry = nn.Linear(WIDTH + 2, STATE_WIDTH)
        self.context = nn.GRU(STATE_WIDTH, STATE_WIDTH, batch_first=True, bidirectional=True)
        self.sizes = [len(labels.intents), len(ROLES), len(labels.concepts), 2]
        self.heads = nn.Linear(2 * STATE_WIDTH + WIDTH, sum(self.sizes))
        self.dropout = nn.Dropout(DROPOUT)

    def scores(self, ids: Tensor, shares: Tensor, flags: Tensor) -> list[Tensor]:
        """For each word, the logits of its intent, role and concept, and of the two starts."""
        pieces = self.embedding_norm(self.pieces(ids) + self.places[: ids.shape[1]])
        pieces = pieces + self.flags(shares.sign().transpose(1, 2) @ flags)
        words = self.dropout(shares @ self.pretrained(pieces))
        states, _ = self.context(self.entry(torch.cat([words, 3 * flags], -1)))
        return list(self.heads(torch.cat([self.dropout(states), words], -1)).split(self.sizes, -1))

    def forward(self, ids: Tensor, shares: Tensor, flags: Tensor) -> tuple[Tensor, ...]:
        *choices, starts = self.scores(ids, shares, flags)
        return *(choice.softmax(-1) for choice in choices), starts.sigmoid()


def save(network: Network, labels: Labels, path: Path) -> None:
    """Write the network, in bytes, and its labels as one ONNX file."""
    inputs = torch.zeros(1, 5, dtype=torch.long), torch.zeros(1, 3, 5), torch.zeros(1, 3, 2)
    axes: Any = {"ids": {1: "pieces"}, "shares": {1: "words", 2: "pieces"}, "flags": {1: "words"}}
    with tempfile.TemporaryDirectory() as folder:
        floats = Path(folder) / "floats.onnx"
        torch.onnx.export(
            network.eval(), inputs, floats, input_names=[*axes], dynamic_axes=axes, dynamo=False
        )
        # Seven bits a weight, or sums overflow on processors without VNNI.
        quantize_dynamic(floats, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"labels": msgspec.json.encode(labels).decode()})
    onnx.save(model, path)
