"""Fit the shipped classifiers again from labelled stores (needs the `fit` extra)."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from dreamkit.errors import DreamkitError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the labelled data, such as data/labelled in a checkout")
    parser.add_argument("--only", choices=list(_FITS), help="fit one kind of classifier")


def run(options: Namespace) -> None:
    if not find_spec("sklearn"):
        raise DreamkitError("Fitting needs scikit-learn. Install dreamkit-memory[fit].")
    if not any(options.folder.glob("*.jsonl")):
        raise DreamkitError(f"{options.folder} holds no labelled data. Name a folder such as data/labelled.")
    for name in [options.only] if options.only else _FITS:
        _FITS[name](options.folder)


def _pairs(folder: Path) -> None:
    from dreamkit.consolidate.pairs import fit, network

    fit.fit(folder).save(network.WEIGHTS)
    print(f"Fitted {network.WEIGHTS}.")


def _junk(folder: Path) -> None:
    from dreamkit.language import junk_fit

    for name, figure in junk_fit.refit(folder).items():
        print(f"{name}: {figure}")


def _statements(folder: Path) -> None:
    from dreamkit.transcripts.wording import fitting, scoring

    fitting.refit(folder)
    print(f"Fitted {scoring.WEIGHTS}.")


_FITS = {"pairs": _pairs, "junk": _junk, "statements": _statements}
