import os
import shutil
import socket
import sqlite3
import ssl
import subprocess
import sys
import time
import uuid
from functools import cache
from pathlib import Path

import pytest
from tenacity import wait_none

from dreamkit.stores.mem0 import platform_api
from dreamkit.stores.mem0.embedding import LocalEmbedder
from tests.deployments.agents import Hosted, SelfHosted
from tests.mem0_stores import config
from tests.platform_mock import MockPlatform

_embed_once = cache(lambda text: LocalEmbedder().embed_batch([text])[0])
_tls_once = cache(ssl.create_default_context)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """Each text is embedded once, which also keeps the model's threads out of forked processes."""
    monkeypatch.setattr(LocalEmbedder, "embed", lambda _, text, action=None: list(_embed_once(text)))
    monkeypatch.setattr(ssl, "create_default_context", _tls_once)
    monkeypatch.setattr(platform_api, "BACKOFF", wait_none())
    # What a killed process wrote is safe in the system's cache, so no test here gains by waiting for the disk.
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(sqlite3, "connect", _connect_unsynced)


def _connect_unsynced(*given, connect=sqlite3.connect, **named):
    connection = connect(*given, **named)
    connection.execute("PRAGMA synchronous = OFF")
    return connection


@pytest.fixture
def platform(monkeypatch):
    with MockPlatform() as mock:
        monkeypatch.setenv("MEM0_BASE_URL", mock.url)
        monkeypatch.setenv("MEM0_API_KEY", mock.key)
        yield mock
    assert 405 not in [status for _, status, _ in mock.exchanges]


@pytest.fixture(scope="session")
def postgres():
    if not os.environ.get("DREAMKIT_TEST_POSTGRES"):
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up("DREAMKIT_TEST_POSTGRES is not set. Run `source .ci/services` first.")
    return os.environ["DREAMKIT_TEST_POSTGRES"]


@pytest.fixture
def table(postgres):
    import psycopg

    name = f"memories_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(postgres, autocommit=True) as connection:
        with connection.transaction():  # test processes would race to create it
            connection.execute("SELECT pg_advisory_xact_lock(1); CREATE EXTENSION IF NOT EXISTS vector")
        yield name
        connection.execute(f"DROP TABLE IF EXISTS {name}, {name}_entities")


@pytest.fixture(scope="session")
def qdrant_server():
    """A real server if DREAMKIT_TEST_QDRANT names one."""
    from tests.deployments.qdrant_rest import QdrantRest

    with QdrantRest() as rest:
        yield {"url": os.environ.get("DREAMKIT_TEST_QDRANT") or rest.url, "api_key": rest.key}


@pytest.fixture(scope="session")
def chroma_server(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        shutil.which("chroma", path=Path(sys.executable).parent),
        "run",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("chroma"), stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _listens(port):
                time.sleep(0.05)
            yield {"host": "127.0.0.1", "port": port}
        finally:
            server.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def agent(request, tmp_path):
    """The parameter is a deployment and the way in which dreamkit opens it, such as `pgvector config`."""
    name, way = request.param.split()
    if name == "platform":
        found = Hosted(request.getfixturevalue("platform"), way)
    else:
        provider, options = _vector_store(name, tmp_path, request.getfixturevalue)
        settings = {**config(tmp_path), "vector_store": {"provider": provider, "config": options}}
        found = SelfHosted(name, settings, tmp_path, way)
    yield found
    found.stop()


def _vector_store(name, folder, fixture):
    size, path, own = {"embedding_model_dims": 384}, {"path": str(folder / name)}, f"memories_{uuid.uuid4().hex[:8]}"
    match name:
        case "qdrant" | "faiss":
            return name, {**path, **size}
        case "other":
            return "faiss", {**path, **size}
        case "qdrant-memory":
            return "qdrant", {"path": ":memory:", **size}
        case "qdrant-server":
            return "qdrant", {**fixture("qdrant_server"), "collection_name": own, **size}
        case "chroma":
            return name, path
        case "chroma-server":
            return "chroma", {**fixture("chroma_server"), "collection_name": own, "path": None}
    return name, {"connection_string": fixture("postgres"), "collection_name": fixture("table"), **size}
