"""From a `MemoryClient`, Pi's config, a name or a journalled address to a store on the Platform."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dreamkit.errors import DreamkitError
from dreamkit.plan import Address
from dreamkit.stores.mem0 import pi
from dreamkit.stores.mem0.credentials import server_name
from dreamkit.stores.mem0.platform import SCOPE_IDS, PlatformStore
from dreamkit.stores.mem0.platform_api import PlatformApi

Scope = str | Mapping[str, str] | None
_HOST = "https://api.mem0.ai"


def from_client(client: Any, scope: Scope) -> PlatformStore:
    is_async = hasattr(client, "async_client")
    ids = _ids(scope, os.environ.get("MEM0_USER_ID"))
    return PlatformStore(PlatformApi.connect(client.api_key, client.host) if is_async else PlatformApi(client), ids)


def from_environment(scope: Scope) -> PlatformStore:
    ids = _ids(scope, os.environ.get("MEM0_USER_ID"))
    return PlatformStore(_connect(os.environ.get("MEM0_API_KEY"), "Set MEM0_API_KEY."), ids)


def from_pi(file: Path, scope: Scope) -> PlatformStore:
    config = pi.read_config(file)
    ids = _ids(scope or str(config.get("defaultScope") or "project"), config["userId"])
    store = PlatformStore(_connect(config["apiKey"], f"Set MEM0_API_KEY, or apiKey in {file}."), ids)
    store.address["pi"] = str(file)
    return store


def from_address(address: Address) -> PlatformStore | None:
    """The key goes only to the host that the user has set, never to one that a plan names."""
    if not address["location"].startswith(f"{server_name(_host())}/"):
        return None
    scope = address.get("scope") or "all"
    if address.get("pi"):
        return from_pi(Path(address["pi"]), scope)
    return from_environment(scope) if os.environ.get("MEM0_API_KEY") else None


def _host() -> str:
    return os.environ.get("MEM0_BASE_URL") or _HOST


def _connect(key: object, remedy: str) -> PlatformApi:
    if not (isinstance(key, str) and key.strip()):
        raise DreamkitError(f"There is no API key for the mem0 Platform. {remedy}")
    return PlatformApi.connect(key.strip(), _host())


def _ids(scope: Scope, user: str | None) -> dict[str, str]:
    if scope is None:
        return {"user_id": user} if user else {}
    if scope == "all":
        return {}
    if isinstance(scope, str):
        if of_pi := pi.scope_ids(scope, user or pi.system_user()):
            return of_pi
        scope = {name.strip(): id.strip() for name, _, id in (pair.partition("=") for pair in scope.split(","))}
    if not scope or not all(name in SCOPE_IDS and isinstance(id, str) and id for name, id in scope.items()):
        raise DreamkitError(
            "That is not a scope. Use project[=FOLDER], session=FILE, global, all, or ids such as user_id=ana,app_id=x."
        )
    return dict(scope)
