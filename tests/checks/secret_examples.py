"""The labelled secret examples, with their random parts filled in. No stored example holds a usable token."""

import json
import random
import re
import string
from pathlib import Path

from dreamkit.language import secrets

FILE = Path(__file__).parents[2] / "data" / "labelled" / "secrets.jsonl"
LETTERS = string.ascii_letters + string.digits
ALPHABETS = {
    "a": LETTERS,
    "u": LETTERS + "_-",
    "b": LETTERS + "+/",
    "h": "0123456789abcdef",
    "d": string.digits,
    "U": string.ascii_uppercase + "234567",
}


def filled(template, rng):
    return re.sub(r"⟨(\w):(\d+)⟩", lambda m: "".join(rng.choices(ALPHABETS[m[1]], k=int(m[2]))), template)


def examples(seed=0):
    """The batch, the text, and the text as it should be redacted."""
    rng = random.Random(seed)
    for row in map(json.loads, FILE.read_text(encoding="utf-8").splitlines()):
        marked = filled(row["text"], rng)
        wanted = re.sub("«.*?»", secrets.REDACTED, marked, flags=re.DOTALL)
        yield row["batch"], re.sub("[«»]", "", marked), secrets.MASK.sub(secrets.REDACTED, wanted)
