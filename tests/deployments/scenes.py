"""A store with a plan that writes in every way it can, and the means to look at it from outside."""

import json
import shutil

import pandas as pd

import dreamkit as dk
from dreamkit.consolidate import actions
from dreamkit.plan import Addition
from dreamkit.stores.mem0.embedding import LocalEmbedder
from tests.deployments.agents import Hosted
from tests.plans import add, merge, plan_of, propose, prune, rewrite, texts

TOKEN = "sk-proj-" + "Zq7" * 12
MEMORIES = ("Sails from Faro", "Sails with Rui", "Heartbeat ok", "Rui has a cat", f"The key is {TOKEN}")
FACTS = ("from Faro", "with Rui", "has a cat", "The key is")


def _proposals(store):
    secret = next(text for text in store.memories()["text"] if "key" in text)
    return (
        merge(store, "Sails from Faro", "Sails with Rui", text="Sails from Faro with Rui"),
        prune(store, "Heartbeat ok"),
        rewrite(store, secret, "The key is [REDACTED]", reason="secret"),
    )


class FileScene:
    def __init__(self, name, folder):
        self.folder = folder / "memory"
        self.folder.mkdir()
        self.file = self.folder / name
        self.file.write_bytes(self._text().encode())
        self.store = dk.open(self.file)
        more = self._archiving() if name.endswith(".md") else ()
        self.plan = plan_of(self.store, *_proposals(self.store), *more)
        self._original = self.file.read_bytes()

    def _text(self):
        rows = [{"id": f"m{n}", "memory": text, "user_id": "ana"} for n, text in enumerate(MEMORIES)]
        match self.file.suffix:
            case ".md":
                return "\ufeff# Notes\r\n\r\n" + "".join(f"- {text}\r\n" for text in MEMORIES)
            case ".json":
                return json.dumps({"results": rows}, indent=2)
            case ".jsonl":
                return "".join(json.dumps(row) + "\n" for row in rows)
        return pd.DataFrame(rows).to_csv(index=False)

    def _archiving(self):
        archive = Addition(str(self.folder / "MEMORY.archive.md"), "moved", "## Archived by dreamkit (2027-01-02)")
        moved = propose(self.store, "reclaim", ["Rui has a cat"], reason="budget", additions=(archive,))
        return moved, add("Prefers mornings", Addition(str(self.file), "entry", "## Habits"), requires=(moved.id,))

    def state(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir()}

    def visible(self):
        """Also shows that the file still loads."""
        archive = self.folder / "MEMORY.archive.md"
        return [*texts(self.store), archive.read_text() if archive.exists() else ""]

    def events(self):
        return None

    def reset(self):
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self.file.write_bytes(self._original)

    def agent_adds(self, text):
        """As agents do: the whole file is read, and written again in place."""
        old, row = self.file.read_bytes().decode(), {"id": "new", "memory": text, "user_id": "ana"}
        if self.file.suffix == ".json":
            new = json.dumps({"results": [*json.loads(old)["results"], row]}, indent=2)
        else:
            new = (
                old
                + {".md": f"- {text}\r\n", ".jsonl": json.dumps(row) + "\n", ".csv": f"new,{text},ana\n"}[
                    self.file.suffix
                ]
            )
        self.file.write_bytes(new.encode())

    def agent_rewords(self, start, text):
        old = self.file.read_bytes()
        self.file.write_bytes(old.replace(start.encode(), text.encode(), 1))
        return old != self.file.read_bytes()


class Mem0Scene:
    def __init__(self, agent):
        self.agent, self.ids = agent, agent.add(*MEMORIES)
        agent.link(Faro=self.ids[:1], Rui=self.ids[1:4:2], Heartbeat=self.ids[2:3])
        self.store = agent.open()
        self.plan = plan_of(self.store, *_proposals(self.store), *actions.pin(self.store, self.ids[3]))
        for proposal in self.plan:  # now, as the model cannot run in a forked process
            LocalEmbedder().embed(proposal.text or MEMORIES[0])

    def state(self):
        return self.agent.state()

    def visible(self):
        return [row.text for row in self.store.rows() if row.status == "live"]

    def events(self):
        """How many events each memory has had since it was added, or None where the history is out of sight."""
        if isinstance(self.agent, Hosted):
            return None
        return dict(self.agent.history(f"SELECT memory_id, count(*) FROM history WHERE {_LATER} GROUP BY 1"))

    def reset(self):
        if not isinstance(self.agent, Hosted):
            self.agent.history(f"DELETE FROM history WHERE {_LATER}")


_LATER = f"rowid > {len(MEMORIES)}"
