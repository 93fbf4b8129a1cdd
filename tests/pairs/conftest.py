import pytest


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    return tmp_path_factory.mktemp("scores")


@pytest.fixture
def warm_cache(shared_home, monkeypatch):
    """Lets tests share the scores of the texts that they have in common."""
    monkeypatch.setenv("DREAMKIT_HOME", str(shared_home))
