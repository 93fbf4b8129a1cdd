import pytest

from tests.browser.lab import chromium, running_lab


@pytest.fixture(scope="session")
def _server(tmp_path_factory):
    if not chromium():
        pytest.skip("Chromium is not on PATH")
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def lab(_server):
    """`lab.open("consolidate", source)` runs that notebook in JupyterLab, in this test's made-up home."""
    yield _server
    _server.close_notebooks()
