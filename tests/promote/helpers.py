"""Recall logs and memory files for the tests."""

import json

from dreamkit.runs.promoting import score_recalls
from dreamkit.settings import Settings

NOW = "2026-09-01T03:00:00Z"
FACTS = (
    "The warehouse in Ghent ships orders on Saturdays too.",
    "Ingrid wants release notes written in Swedish.",
    "The billing service retries a failed charge three times.",
    "Oskar's daughter plays the cello in the city youth orchestra.",
    "All dashboards must be readable by colour-blind people.",
    "The company van is serviced at Brandt Motors every April.",
    "Contracts above 20,000 euros need two signatures.",
    "The greenhouse tomatoes are watered with collected rain.",
)
PASSWORD = "Fake-pass-1"


def hits(text, *, id=None, score=0.9, queries=2, entities=0, at="2026-08-31T10:00:00Z"):
    asked = [f"query {n}" for n in range(queries)] if isinstance(queries, int) else queries
    names = [f"entity {n}" for n in range(entities)]
    return [
        {"query": q, "id": id or text[:40], "text": text, "score": score, "entities": names, "at": at} for q in asked
    ]


def write_log(folder, *groups, name="recalls.jsonl"):
    lines = (json.dumps(hit, ensure_ascii=False) + "\n" for group in groups for hit in group)
    (folder / name).write_text("".join(lines), encoding="utf-8")
    return folder / name


def scored(folder, *groups, preset="default", now=NOW, **sections):
    settings = Settings.preset(preset).change(**sections)
    return score_recalls(write_log(folder, *groups), folder / "MEMORY.md", now=now, settings=settings)


def gates(promotion, settings=None):
    return {found["text"]: found["blocked_by"] for found in promotion.plan(settings).extras["candidates"]}


def promoted(plan):
    return [proposal.text for proposal in plan if proposal.kind == "promote"]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def read(path):
    return path.read_bytes().decode()


def dsh_section(day, *insights):
    bullets = "".join(f"- {insight}\n" for insight in insights)
    return f"\n## {day} — 梦境沉淀（dsh-dreaming）\n\n> 梦境日记见 SQLite（dreams #7）。当夜信号晋升洞察：\n\n{bullets}"


def openclaw_section(day, *entries):
    marked = "".join(
        f"<!-- openclaw-memory-promotion:memory:memory/{day}.md:{n}:{n} -->\n"
        f"- {entry} [score=0.800 recalls=0 avg=0.620 source=memory/{day}.md:{n}-{n}]\n"
        for n, entry in enumerate(entries, 1)
    )
    return f"\n## Promoted From Short-Term Memory ({day})\n\n{marked}"
