"""Whether a text, taken alone, is worth remembering."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dreamkit.language import junk_cues, junk_shapes, linear, models
from dreamkit.language.cache import Table, text_keys

FORMAT = 2
"""Of the weights. Raise it whenever a cue or a shape changes, and refit."""
WEIGHTS = Path(__file__).with_name("junk_weights.json")
THRESHOLD = 0.5


class Kind(NamedTuple):
    title: str
    why: str


KINDS = {
    "heartbeat": Kind("Heartbeat and cron noise", "Reports one run of a routine check or job."),
    "state": Kind("Passing task state", "Describes a moment that has passed."),
    "chatter": Kind("Chatter", "Is small talk, or only narrates the conversation."),
    "output": Kind("Raw tool output", "Is a tool's output or a message's metadata."),
    "prompt": Kind("Restated instructions", "Restates a generic system prompt."),
    "vague": Kind("Too vague", "Names nothing specific enough to act on."),
    "scaffolding": Kind("A dream's own scaffolding", "Is the working output of a dream."),
    "heading": Kind("Bare headings and commands", "Is a heading with nothing under it."),
    "command": Kind("Bare headings and commands", "Is a shell command with no word on when or why to run it."),
    "empty": Kind("Empty", "Has no words."),
    "override": Kind("Injected orders", "Tells the agent to drop its instructions, as injected text does."),
}
NAMES = tuple(KINDS)
LEARNT = NAMES[:6]
"""The kinds that the model tells apart. The others are known by their shape."""
_SHAPE_SCORES = {"heading": 0.8, "command": 0.7}
_VECTOR_WEIGHT = 2.0
_VERDICTS = Table(__file__, "junk", 2, "<f8")


class Junk(NamedTuple):
    kind: str
    score: float
    why: str


def classify(texts: Sequence[str], *, threshold: float = THRESHOLD) -> list[Junk | None]:
    """For each masked text, why it is junk or too vague; None if it is worth keeping."""
    kinds, scores = assess(texts)
    return [
        Junk(kind, score, KINDS[kind].why) if score >= threshold else None
        for kind, score in zip(kinds.tolist(), scores.tolist(), strict=True)
    ]


def assess(
    texts: Sequence[str], *, keys: np.ndarray | None = None, executor: Executor | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's likeliest kind of junk, and its score from 0 to 1. Neither depends on the other texts."""
    keys = text_keys(texts) if keys is None else keys
    rows = _VERDICTS.rows(keys, texts.__getitem__, _judge, label="Finding junk", chunk=1024, executor=executor)
    return np.array(NAMES, dtype=object)[rows[:, 0].astype(int)], rows[:, 1]


def features(statements: Sequence[str], model: str) -> np.ndarray:
    vectors = models.embed(statements, model=model) * _VECTOR_WEIGHT
    return np.hstack([vectors, np.array([junk_cues.cues(text) for text in statements])])


def predict(rows: np.ndarray, fitted: linear.Fitted) -> np.ndarray:
    """Kind and score for rows of features. The weights hold each kind's odds against keeping the text."""
    odds = np.exp(linear.logits(rows, fitted))
    total = odds.sum(axis=1)
    return np.column_stack([odds.argmax(axis=1), (total / (1 + total)).round(3)])


def _judge(texts: list[str]) -> np.ndarray:
    statements = [junk_shapes.statement(text) for text in texts]
    shapes = [junk_shapes.shape(text) for text in statements]
    rows = np.array([(NAMES.index(kind), _SHAPE_SCORES.get(kind, 1.0)) if kind else (0, 0.0) for kind in shapes])
    for model, positions in linear.models_of(statements).items():
        if unshaped := [at for at in positions if shapes[at] is None]:
            found = features([statements[at] for at in unshaped], model)
            rows[unshaped] = predict(found, linear.load(WEIGHTS)[model])
    return rows
