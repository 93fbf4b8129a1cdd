import json

import pytest

import dreamkit as dk
from dreamkit.plan import Plan, Proposal, proposal_id
from dreamkit.stores.memories import cite

TOKEN = "sk-" + "proj-" + "Fake0Token1For2Tests3Only4abcdEFGH5678ijkl"
TEXTS = {
    "tea1": "Drinks green tea",
    "tea2": "Drinks green tea every morning",
    "run1": "Runs on Mondays",
    "run2": "Runs in the park",
    "job1": "Works at Acme",
    "job2": "Works at Globex",
    "old": "<img src=x onerror=alert(1)> costs $5 and $10",
    "key": f"The staging key is {TOKEN} for now",
}


class Desk:
    """An export on disk, and plans for it that need no model."""

    def __init__(self, path):
        self.path = path
        self.write(TEXTS)
        self.store = dk.open(path)

    def write(self, texts):
        rows = [{"id": id, "memory": text, "user_id": "ann"} for id, text in texts.items()]
        self.path.write_text(json.dumps({"results": rows}))

    def texts(self):
        return {row["id"]: row["memory"] for row in json.loads(self.path.read_text())["results"]}

    def proposal(self, kind, reason, ids, **fields):
        known = {memory.id: memory for memory in cite(self.store.memories())}
        cited = tuple(known[id] for id in ids.split())
        return Proposal(proposal_id(kind, reason, cited), kind, reason, cited, f"Because of {reason}.", **fields)

    def plan(self, *proposals):
        return Plan(proposals, self.store.address, len(TEXTS), store=self.store)


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "export.json")
    desk.safe = desk.proposal("merge", "duplicate", "tea1 tea2", keep="tea2", safe=True)
    desk.draft = desk.proposal("merge", "duplicate", "run1 run2", keep="run2", text="Runs in the park on Mondays")
    desk.conflict = desk.proposal("conflict", "contradiction", "job1 job2", keep="job2")
    desk.stale = desk.proposal("prune", "stale", "old")
    desk.everything = desk.plan(desk.safe, desk.draft, desk.conflict, desk.stale)
    return desk
