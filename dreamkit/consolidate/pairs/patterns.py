"""Patterns in a pair's features that are too telling to leave to a classifier fitted on few examples of them."""

from math import log1p

import numpy as np

from dreamkit.consolidate.pairs.features import BOTH, SIDE


def clashes(rows: np.ndarray) -> np.ndarray:
    """Pairs that cannot be one fact: each has its own number or name, or a time, a role or a "not" differs."""
    first, second, both = _columns(rows)
    is_slight = np.maximum(first["own"], second["own"]) < log1p(1.5)
    differs = both["times_clash"] + both["polarity"] > 0
    is_swap = (both["traded"] > 0) & (both["template"] > 0.85) & (both["spelling_both"] > 0.6)
    found: np.ndarray = (both["numbers_clash"] + both["names_apart"] > 0) | (is_slight & differs) | is_swap
    return found


def are_apart(rows: np.ndarray) -> np.ndarray:
    """Pairs that differ in a value and in its subject or occasion, with no word of change: two facts, not versions."""
    first, second, both = _columns(rows)
    values = both["names_apart"] + both["numbers_clash"] + both["times_clash"]
    subjects = (both["names_apart"] > 0) & (values > 1) & (both["shared_names"] == 0)
    subjects &= first["own_opening"] + second["own_opening"] > 0
    occasions = (both["occasions_apart"] > 0) & (both["numbers_clash"] > 0)
    belongings = (both["both_have"] > 0) & (both["polarity"] == 0) & (both["shared"] == 0)
    return np.asarray((subjects | occasions | belongings) & (first["changed"] + second["changed"] == 0))


def replacing_odds(rows: np.ndarray) -> np.ndarray:
    """How much likelier a conflict is for two values of something of which there is one at a time."""
    first, second, both = _columns(rows)
    is_current = (both["same_attribute"] > 0) & (
        first["past"] * second["past"] + first["intends"] + second["intends"] == 0
    )
    has_moved = (first["changed"] != second["changed"]) & (both["names_apart"] > 0)
    return np.asarray(np.where(is_current, np.where(has_moved, 30.0, 4.0), 1.0))


def is_one_slot(rows: np.ndarray) -> np.ndarray:
    """Pairs that are one long sentence with another number or name, which the entailment model always calls opposed."""
    both = _columns(rows)[2]
    is_filled_in = (both["edits"] == 1) & (both["template"] == 1) & (both["shared_share"] >= 0.6)
    return np.asarray(is_filled_in & (both["numbers_clash"] + both["names_apart"] > 0))


def tells_of_change(rows: np.ndarray) -> np.ndarray:
    """Pairs on one subject of which one says that something has changed."""
    first, second, both = _columns(rows)
    return np.asarray((first["changed"] != second["changed"]) & (both["shared"] > 0) & (both["subjects_apart"] == 0))


def _columns(rows: np.ndarray) -> list[dict[str, np.ndarray]]:
    parts = ((SIDE, 0), (SIDE, len(SIDE)), (BOTH, 2 * len(SIDE)))
    return [dict(zip(names, rows[:, start:].T, strict=False)) for names, start in parts]
