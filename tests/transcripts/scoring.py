"""Precision and recall on the planted sets: `python -m tests.transcripts.scoring [SET…]`.

A set lists items. Each has one script for every conversation that it occurs in, and `find`: words that the proposal
for it must hold. An item without `find` is a decoy. Scripts are dealt into conversations among everyday work, unless
`by` gives them to a subagent, a stranger (another project) or a conversation that was then forked. `memory` and
`assets` are what the project has already.
"""

import random
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml

from dreamkit.distill.distilling import find_routines
from dreamkit.mine.mining import mine_transcripts
from tests.transcripts.logs import NOW, Edit, Injected, Reply, Run, Talk, talks, write, write_forked, write_subagent

SETS = sorted(Path(__file__).with_name("planted").glob("*.yaml"))
_LOOKS = ("ls -la", "git status", "git diff --stat", "cat README.md", "rg TODO src", "git log --oneline | head")
_EVERYDAY = ("npm test", "pytest -q", "git add -A", "git commit -m wip", "npm run build", "curl -s localhost:8000/up")
_PROJECT = "/work/app"
_CONVERSATIONS = {"mine": 12, "distill": 14}


class Score(NamedTuple):
    found: int
    missed: list
    wrong: list

    @property
    def precision(self):
        return self.found / max(self.found + len(self.wrong), 1)

    @property
    def recall(self):
        return self.found / (self.found + len(self.missed))


def _turn(step):
    if isinstance(step, str):
        return Run(step[2:]) if step.startswith("$ ") else step
    if "fail" in step:
        return Run(step["fail"], step["with"])
    [(kind, text)] = step.items()
    return (
        Run("cat notes.txt", output=text)
        if kind == "output"
        else {"edit": Edit, "reply": Reply, "injected": Injected}[kind](text)
    )


def _dealt(items, total, chance):
    scripts = [[] for _ in range(total)]
    for item in items:
        for hand, script in zip(sorted(chance.sample(range(total), len(item["in"]))), item["in"], strict=True):
            turns = []
            for step in script if isinstance(script, list) else [script]:
                turns += [_turn(step), *[Run(chance.choice(_LOOKS))] * (chance.random() < 0.4)]
            between = [Run(command) for command in chance.sample(_EVERYDAY, chance.randrange(3))]
            scripts[hand].append([*turns, Reply("Done."), "ok", Edit(f"src/f{chance.randrange(99)}.py"), *between])
    return talks(*([turn for s in chance.sample(own, len(own)) for turn in s] or ["hello"] for own in scripts))


def _apart(items, agent, logs):
    """Writes the scripts that no person typed in this project, or that only seem to have been typed twice."""
    scripts = [(item["by"], s if isinstance(s, list) else [s]) for item in items for s in item["in"]]
    for n, (by, script) in enumerate(scripts):
        talk = Talk(f"ses_{by}{n}", [*map(_turn, script), Reply("Done.")], 2 + n / 10, _PROJECT)
        if by == "subagent":
            write_subagent(agent, logs, talk, "ses_001")
        elif by == "forked":
            write_forked(agent, logs, talk)
        else:
            write(agent, logs, [talk._replace(directory="/work/other")], "")


def lay_out(planted, part, agent, folder, seed=0):
    """Returns the set's items, the transcripts and the target."""
    content = yaml.safe_load(planted.read_text(encoding="utf-8"))
    items, files = content[part], {f"out/{path}": text for path, text in content.get("assets", {}).items()}
    for path, text in {**files, "MEMORY.md": content.get("memory", "")}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    dealt = _dealt([item for item in items if "by" not in item], _CONVERSATIONS[part], random.Random(seed))
    logs = write(agent, folder / "logs", dealt, _PROJECT)
    _apart([item for item in items if "by" in item], agent, logs)
    return items, logs, folder / ("MEMORY.md" if part == "mine" else "out")


def score(planted, part, agent, folder, seed=0):
    items, logs, into = lay_out(planted, part, agent, folder, seed)
    planner = mine_transcripts if part == "mine" else find_routines
    return marked(planner(logs, into, project=_PROJECT, now=NOW).plan(), items)


def marked(plan, items):
    texts, missed = [proposal.text or proposal.why for proposal in plan], []
    for wanted in (item["find"] for item in items if "find" in item):
        text = next((text for text in texts if all(str(word).lower() in text.lower() for word in wanted)), None)
        texts.remove(text) if text else missed.append(wanted)
    return Score(len(plan) - len(texts), missed, texts)


if __name__ == "__main__":
    for planted in [path for path in SETS if not sys.argv[1:] or path.stem in sys.argv]:
        for part in ("mine", "distill"):
            with tempfile.TemporaryDirectory() as scratch:
                result = score(planted, part, "claude", Path(scratch))
            print(f"{planted.stem} {part}: precision {result.precision:.2f}, recall {result.recall:.2f}")
            print(*(f"  missed {w}" for w in result.missed), *(f"  wrong {t!r}" for t in result.wrong), sep="\n")
