"""How memories measure up to Dream's targets: one fact each, 15–50 words, not first-person, the right category."""

import re

import pandas as pd

from dreamkit.language import categories, third_person
from dreamkit.language.words import words

FEWEST_WORDS, MOST_WORDS = 15, 50
_NEXT_FACT = re.compile(
    r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)(?<!\bProf)(?<!\be\.g)(?<!\bi\.e)[.!?]\s+(?=[A-Z])|;\s+(?=\w)|[。；！？](?=\w)"
    r"|, and also\b|\n\s{0,8}[-*] "
)


def measure(memories: pd.DataFrame) -> pd.DataFrame:
    """One row a memory. `suggested_category` differs from a category of Pi's only where that one is very unlikely."""
    texts = memories["text"].tolist()
    return memories[["id"]].assign(
        words=pd.array([len(words(text)) for text in texts], dtype="int64"),
        facts=pd.array([1 + len(_NEXT_FACT.findall(text)) for text in texts], dtype="int64"),
        first_person=pd.Series(map(third_person.is_first_person, texts), memories.index, dtype=bool),
        category=memories["category"],
        suggested_category=pd.array(categories.infer(texts, memories["category"].fillna("").tolist()), dtype="str"),
    )


def targets(measured: pd.DataFrame) -> pd.DataFrame:
    """One row a target. The category is judged only where the store gives one of Pi's ten."""
    category = measured["category"].str.lower()
    meets = {
        "One fact each": measured["facts"] == 1,
        f"{FEWEST_WORDS}–{MOST_WORDS} words": measured["words"].between(FEWEST_WORDS, MOST_WORDS),
        "Not in the first person": ~measured["first_person"],
        "In a fitting category": (category == measured["suggested_category"])[category.isin(categories.NAMES)],
    }
    rows = [(target, int(met.sum()), len(met), met.mean()) for target, met in meets.items() if len(met)]
    return pd.DataFrame(rows, columns=["target", "met", "of", "share"])
