"""Whisper's published weights to CTranslate2's format.

CTranslate2's own converter needs torch and transformers, which are several times our size.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def convert(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = load_file(source / "model.safetensors")

    def fill(layer: Any, *names: str) -> None:
        """Several names are fused into one layer. Attention's keys have no bias."""
        matrices = [weights[f"model.{name}.weight"] for name in names]
        biases = [
            weights.get(f"model.{name}.bias", np.zeros(len(matrix), matrix.dtype))
            for name, matrix in zip(names, matrices, strict=True)
        ]
        scale, shift = ("gamma", "beta") if hasattr(layer, "gamma") else ("weight", "bias")
        setattr(layer, scale, np.concatenate(matrices))
        setattr(layer, shift, np.concatenate(biases))

    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    fill(spec.encoder.conv1, "encoder.conv1")
    fill(spec.encoder.conv2, "encoder.conv2")
    embeddings = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        fill(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            at = f"{side}.layers.{number}"
            fill(layer.self_attention.linear[0], *(f"{at}.self_attn.{x}_proj" for x in "qkv"))
            fill(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            fill(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            fill(layer.ffn.linear_0, f"{at}.fc1")
            fill(layer.ffn.linear_1, f"{at}.fc2")
            fill(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                fill(layer.attention.linear[0], f"{at}.encoder_attn.q_proj")
                fill(layer.attention.linear[1], *(f"{at}.encoder_attn.{x}_proj" for x in "kv"))
                fill(layer.attention.linear[2], f"{at}.encoder_attn.out_proj")
                fill(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary(
        [tokenizer.id_to_token(n) or f"<|{n}|>" for n in range(len(embeddings))]
    )
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
