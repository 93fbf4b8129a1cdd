"""Which of a record's field names play which part."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

Fields = dict[str, Any]
"""One memory as a mem0 payload, an export's row or a DataFrame's."""

# Names are compared without case or punctuation; the earlier name wins.
ROLES = {
    "id": ("id", "memoryid", "uuid"),
    "text": ("memory", "data", "text", "content", "memorytext", "fact", "note"),
    "user_id": ("userid", "user"),
    "agent_id": ("agentid", "agent"),
    "app_id": ("appid", "app"),
    "run_id": ("runid", "sessionid"),
    "project": ("project", "projectid"),
    "category": ("categories", "category", "type"),
    "created_at": ("createdat", "created", "date"),
    "updated_at": ("updatedat", "updated", "modified"),
    "last_used_at": ("lastusedat", "lastaccessedat", "lastaccessed", "lastused", "lastrecalledat"),
    "expires_at": ("expirationdate", "expiresat", "expires"),
    "pinned": ("pinned",),
    "actor": ("actorid", "attributedto", "actor", "role"),
    "state": ("lifecyclestate", "state"),
    "replaced_by": ("replacedby",),
    "locked": ("immutable",),
    "retired": ("dreamkitretired",),
    "metadata": ("metadata",),
    "hash": ("hash",),
}
_DERIVED = re.compile(r"|score|textlemmatized|structuredattributes|synthesized|embedding|vector|index|unnamed\d+")


class Schema:
    """Which of some field names play which part, and which are the user's own."""

    def __init__(self, names: Sequence[str], text_name: str | None = None) -> None:
        plain = {re.sub(r"[\W_]", "", name.lower()): name for name in reversed(names)}
        self.roles = {
            role: found for role, aliases in ROLES.items() if (found := [*filter(None, map(plain.get, aliases))])
        }
        if text_name:
            self.roles["text"] = [text_name]
        for role in self.roles.keys() & {"id", "text"}:
            del self.roles[role][1:]
        # A second name for a role still tells memories apart, so it also counts as the user's.
        taken = {found[0] for found in self.roles.values()} | {n for p, n in plain.items() if _DERIVED.fullmatch(p)}
        self.own = [name for name in names if name not in taken]

    def name(self, role: str) -> str | None:
        return self.roles[role][0] if role in self.roles else None


@lru_cache(maxsize=4096)
def schema(names: tuple[str, ...], text_name: str | None = None) -> Schema:
    return Schema(names, text_name)
