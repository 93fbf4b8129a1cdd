"""Downloads a model once, and keeps it converted to int8."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

from dreamkit.errors import DreamkitError
from dreamkit.progress import progress

FORMAT = 1
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LONGEST_WAIT = 24 * 24 * 3600
"""In seconds. The hub's client cannot connect with a longer time-out, which people set to mean "for ever"."""


class ModelMissing(DreamkitError):
    """A model is not on this machine and cannot be fetched."""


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


@contextmanager
def loading(name: str) -> Iterator[Path]:
    """The model's folder, for code that reads it and may find it damaged."""
    folder = model_folder(name)
    try:
        yield folder
    except Exception as error:  # Tokenizers and ONNX Runtime raise nothing narrower.
        raise DreamkitError(f"The model in {folder} is damaged ({error}). Delete that folder.") from None


def _build(name: str, folder: Path) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from dreamkit.language import bert, deberta

    config, tokenizer, weights = _download(name)
    scratch = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        shape = json.loads(config.read_bytes())
        convert = deberta.convert if shape["model_type"] == "deberta-v2" else bert.convert
        convert(shape, load_file(weights), scratch)
        shutil.copyfile(tokenizer, scratch / "tokenizer.json")
        scratch.rename(folder)
    except (SafetensorError, ValueError, KeyError) as error:
        raise DreamkitError(f"The download of {name} is damaged ({error}). Delete {weights.parents[2]}.") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _download(name: str) -> list[Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _LONGEST_WAIT)
    try:
        return [Path(hf_hub_download(name, file, token=False)) for file in _FILES]
    except Exception as error:  # The hub's client raises its own errors and those of whichever HTTP library it uses.
        cause = str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
        remedy = "It is needed once: check the connection, or set HF_ENDPOINT to a mirror."
        raise ModelMissing(f"Cannot download the model {name} from Hugging Face: {cause}. {remedy}") from None
