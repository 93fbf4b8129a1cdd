"""What a verdict on a pair of texts holds. Verdicts are the rows of an array."""

import numpy as np

RELATIONS = ("same", "first_covers", "second_covers", "overlap", "conflict", "distinct")
SAME, FIRST_COVERS, SECOND_COVERS, OVERLAP, CONFLICT, DISTINCT = range(6)
MIRROR = [SAME, SECOND_COVERS, FIRST_COVERS, OVERLAP, CONFLICT, DISTINCT]
SHOWN = (*RELATIONS, "first_proven", "second_proven", "similarity", "unmatched", "entailment")
FIRST_PROVEN, SECOND_PROVEN, SIMILARITY, UNMATCHED, ENTAILMENT = range(6, 11)
PROVEN = slice(FIRST_PROVEN, SIMILARITY)
"""For each text, whether the safe test finds that it says all that the other does."""
HOLDS, MAY_RESTATE, MAY_IMPLY = slice(11, 13), slice(13, 15), slice(15, 17)
"""For each text, which rules of wording let it go on to the safe test's last step."""
PROMISE = 17
"""How likely it is, by the words, that the entailment model will make a merge or a conflict of the pair."""
MULTILINGUAL, IN_FULL, WIDTH = range(18, 21)
"""Whether a text is not English, and whether the verdict is more than a glance at the words."""


def turned(rows: np.ndarray) -> np.ndarray:
    """The verdicts for each pair the other way round."""
    result = rows.copy()
    for sides in (slice(FIRST_COVERS, OVERLAP), PROVEN, HOLDS, MAY_RESTATE, MAY_IMPLY):
        result[:, sides] = rows[:, sides][:, ::-1]
    return result


def merge_scores(rows: np.ndarray) -> np.ndarray:
    """The chance that the two state one fact, in whole or in part."""
    scores: np.ndarray = (1 - rows[:, CONFLICT] - rows[:, DISTINCT]).astype(float).round(3).clip(0, 1)
    return scores
