"""Fit the shipped classifiers again from labelled stores (needs the `fit` extra)."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from dreamkit.errors import DreamkitError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the labelled data, such as data/labelled in a checkout")
    parser.add_argument("--only", choices=("pairs", "junk"), help="fit one kind of classifier")


def run(options: Namespace) -> None:
    if not find_spec("sklearn"):
        raise DreamkitError("Fitting needs scikit-learn. Install dreamkit-memory[fit].")
    from dreamkit.consolidate.pairs import fit, labelled, network
    from dreamkit.language import junk_fit

    stores = labelled.load(options.folder)
    if options.only != "junk":
        examples = fit.examples(stores)
        fit.fit(examples).save(network.WEIGHTS)
        print(f"Fitted {network.WEIGHTS} on {len(stores)} stores.")
    if options.only != "pairs":
        for name, figure in junk_fit.refit(options.folder).items():
            print(f"{name}: {figure}")
