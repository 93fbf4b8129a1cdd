"""Converts a BERT model, which makes sentence vectors, to CTranslate2's int8 format."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs

Weights = dict[str, np.ndarray]


def convert(config: dict[str, Any], weights: Weights, folder: Path) -> None:
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    _fill_embeddings(encoder, weights)
    for number, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layer.{number}")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # Token ids are passed directly, so the vocabulary needs only the right size.
    model.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    model.config.unk_token = "0"
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))


def _fill_embeddings(encoder: Any, weights: Weights) -> None:
    positions = weights["embeddings.position_embeddings.weight"]
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token is of type 0, so that type's vector is folded into the positions.
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")


def _fill_layer(layer: Any, weights: Weights, prefix: str) -> None:
    attention = [f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")]
    _fill_linear(layer.self_attention.linear[0], weights, *attention)
    _fill_linear(layer.self_attention.linear[1], weights, f"{prefix}.attention.output.dense")
    _fill_norm(layer.self_attention.layer_norm, weights, f"{prefix}.attention.output.LayerNorm")
    _fill_linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
    _fill_linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
    _fill_norm(layer.ffn.layer_norm, weights, f"{prefix}.output.LayerNorm")


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
