"""Small stores for tests of the planner, with ids m0, m1, … in order of age."""

from datetime import UTC, datetime, timedelta

from dreamkit.consolidate.audit import audit
from dreamkit.settings import Settings
from dreamkit.stores.base import Store
from dreamkit.stores.memories import Row

NOW = datetime(2027, 3, 1, tzinfo=UTC)


class Listed(Store):
    def __init__(self, *memories, can_rewrite=True):
        """Each memory is a text, or a text with a dictionary of other fields."""
        self.address, self.can_rewrite = {"kind": "listed", "location": "test"}, can_rewrite
        self.listed = []
        for at, memory in enumerate(memories):
            text, fields = (memory, {}) if isinstance(memory, str) else memory
            written = NOW - timedelta(days=60) + timedelta(days=50 * at / len(memories))
            self.listed.append(Row(f"m{at}", text, "r", **{"user_id": "u", "created_at": written, **fields}))

    def rows(self):
        return self.listed

    def writing(self):
        raise AssertionError("Planning wrote to the store.")


def plan(*memories, can_rewrite=True, **settings):
    store = Listed(*memories, can_rewrite=can_rewrite)
    return audit(store, now=NOW).plan(Settings().change(consolidate=settings))


def only(found, kind):
    (proposal,) = [proposal for proposal in found if proposal.kind == kind]
    return proposal


def kinds(found):
    return sorted(proposal.kind for proposal in found)


def ago(days):
    return NOW - timedelta(days=days)
