import json

import pytest

FACTS = {
    "tea": "Drinks green tea",
    "tea2": "Drinks green tea every morning",
    "nuts": "Is allergic to peanuts",
    "job": "Works at Acme as a designer",
    "seat": "Prefers aisle seats <img src=x onerror=alert(1)>",
}


class Export:
    def __init__(self, path):
        self.path = path
        self.write(FACTS)

    def write(self, texts, owners=None):
        rows = [{"id": id, "memory": text, "user_id": (owners or {}).get(id, "ana")} for id, text in texts.items()]
        self.path.write_text(json.dumps(rows))

    def texts(self):
        return {row["id"]: row["memory"] for row in json.loads(self.path.read_text())}

    def drop(self, *ids):
        self.write({id: text for id, text in self.texts().items() if id not in ids})


@pytest.fixture
def export(tmp_path):
    return Export(tmp_path / "memories.json")
