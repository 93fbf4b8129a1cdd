"""The costly gates' facts, which take a read of the store."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from dreamkit.runs.unattended.gates import Facts

if TYPE_CHECKING:
    from dreamkit.stores.base import Store


def store_facts(store: Store, now: datetime) -> Facts:
    live = [row for row in store.rows() if row.status == "live" and not (row.expires_at and row.expires_at <= now)]
    return Facts(len(live), min((row.created_at for row in live if row.created_at), default=None))
