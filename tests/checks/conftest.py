import json
from datetime import UTC, datetime

import pytest

import dreamkit as dk


@pytest.fixture
def export(tmp_path):
    """Makes an export of texts, or of rows with more fields, whose ids are m0, m1 and so on."""

    def make(*memories):
        base = {"user_id": "ana", "created_at": datetime.now(UTC).isoformat()}
        rows = [row if isinstance(row, dict) else {"memory": row} for row in memories]
        path = tmp_path / "memories.json"
        path.write_text(json.dumps({"results": [{"id": f"m{n}", **base, **row} for n, row in enumerate(rows)]}))
        return dk.open(path)

    return make
