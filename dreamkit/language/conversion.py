"""Downloads a BERT or RoBERTa model once and converts it to CTranslate2's int8 format."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from filelock import FileLock

from dreamkit.errors import DreamkitError
from dreamkit.progress import progress

FORMAT = 1
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
Weights = dict[str, np.ndarray]


def model_folder(name: str) -> Path:
    """The converted model. The folder appears in one step, so one that exists is complete."""
    root = Path(os.environ.get("DREAMKIT_MODELS") or platformdirs.user_cache_dir("dreamkit")).expanduser()
    folder = root / f"{name.replace('/', '--')}-int8-v{FORMAT}"
    if folder.is_dir():
        return folder
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                with progress(f"Downloading the model {name} (needed once)", 1) as advance:
                    advance(0)
                    _build(name, folder)
                    advance(1)
    except OSError as error:
        remedy = "Free some space, or set DREAMKIT_MODELS to another folder."
        raise DreamkitError(f"Cannot save the model {name} in {root}: {error.strerror}. {remedy}") from None
    return folder


def _build(name: str, folder: Path) -> None:
    from safetensors import SafetensorError

    config, tokenizer, weights = _download(name)
    scratch = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        _convert(json.loads(config.read_bytes()), weights, scratch)
        shutil.copyfile(tokenizer, scratch / "tokenizer.json")
        scratch.rename(folder)
    except (SafetensorError, ValueError, KeyError) as error:
        raise DreamkitError(f"The download of {name} is damaged ({error}). Delete {weights.parents[2]}.") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _download(name: str) -> list[Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        return [Path(hf_hub_download(name, file, token=False)) for file in _FILES]
    except Exception as error:  # The hub's client raises its own errors and those of whichever HTTP library it uses.
        cause = str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
        remedy = "It is needed once: check the connection, or set HF_ENDPOINT to a mirror."
        raise DreamkitError(f"Cannot download the model {name} from Hugging Face: {cause}. {remedy}") from None


def _convert(config: dict[str, Any], file: Path, folder: Path) -> None:
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    weights = {key.removeprefix("roberta."): value for key, value in load_file(file).items()}
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    _fill_embeddings(encoder, weights, config)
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
    head: dict[str, Any] = {key: value for key, value in weights.items() if key.startswith("classifier.")}
    np.savez(folder / "head.npz", **head)


def _fill_embeddings(encoder: Any, weights: Weights, config: dict[str, Any]) -> None:
    first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
    positions = weights["embeddings.position_embeddings.weight"][first:]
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
